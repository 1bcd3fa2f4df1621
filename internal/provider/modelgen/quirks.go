package modelgen

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file has what the API does to a value beyond order and spelling, and the declarations for it.
const (
	addsExtra   = "IgnoreExtra()"
	completes   = `Equivalent(func(asked, got string) bool { return strings.HasPrefix(got, asked+".") })`
	chooses     = "ResetWhenRemoved()"
	withholds   = "NoReadIf"
	onlyIf      = "OnlyIf"
	optionalKey = "OptionalKey()"
	dropsNulls  = "DropNulls()"
	rival       = "ConflictsWith"
)

var (
	plainText = leaves[0]
	version   = &leaf{reflect.TypeFor[string](), value.String, [][]string{{"7"}, {"8"}, {"70"}}, nil}
)

func (s *shape) does(quirk string) bool { return slices.Contains(s.declares, quirk) }

func (s *shape) doing(quirk string) *shape {
	s.declares = append(s.declares, quirk)
	return s
}

// switchName is the bool that the conditions in a struct read, and rivalName the string that excludes others.
const switchName, rivalName = "on", "other"

// addQuirks gives a struct some fields that have one.
func (s *shape) addQuirks(t *rapid.T, inList bool) {
	if !oneIn(t, 3) {
		return
	}
	text := func() *shape { return (&shape{kind: value.String, leaf: plainText}).with("optional") }
	pointer := func() *shape { f := scalar(t); f.pointer = true; return f }
	beside := func(f *shape, name string) { s.fields = append(s.fields, f.named(name)) }
	withSwitch := func() { beside((&shape{kind: value.Bool, leaf: leaves[2]}).doing("default"), switchName) }
	var f *shape
	switch quirk := pick(t, addsExtra, completes, chooses, withholds, onlyIf, optionalKey, dropsNulls, rival); quirk {
	case addsExtra, dropsNulls:
		f = &shape{kind: pick(t, value.List, value.Map), elem: &shape{kind: value.String, leaf: plainText}}
		if f.kind == value.List && oneIn(t, 2) {
			f.with(pick(t, "set", "unordered"))
		}
		f.with("optional").doing(quirk)
	case completes:
		f = (&shape{kind: value.String, leaf: version, pointer: true}).doing(quirk)
	case chooses:
		f = pointer().doing(quirk)
	case withholds:
		f = text().doing(quirk)
		withSwitch()
	case onlyIf:
		f = pointer().doing(quirk).doing(pick(t, "default", ""))
		withSwitch()
	case rival:
		f = pointer().with("optional", "computed").doing(quirk)
		beside(text(), rivalName)
	case optionalKey:
		f = text()
		if inList && !slices.ContainsFunc(s.fields, func(f *shape) bool { return f.has("key") }) {
			f.doing(quirk)
		}
	}
	beside(f, "quirk")
}

func isTrue(v value.Value) bool { return v.Text() == "true" }

func declareQuirk(quirk string, scope *attrtree.Scope, n *attrtree.Node) {
	whileOn := func() *attrtree.Condition {
		return &attrtree.Condition{Given: n.Parent.Field(switchName), Holds: isTrue, Clause: func(func(string) string) string { return "it is on" }}
	}
	switch quirk {
	case addsExtra:
		scope.IgnoreExtra(n)
	case completes:
		scope.AddEquivalence(n, attrtree.Equivalence{Test: func(_ context.Context, _, asked, got value.Value) (bool, error) {
			return asked.IsPresent() && strings.HasPrefix(got.Text(), asked.Text()+"."), nil
		}})
	case chooses:
		scope.ResetWhenRemoved(n)
	case withholds:
		scope.AddNoReadIf(n, whileOn())
	case onlyIf:
		scope.AddOnlyIf(n, whileOn())
	case optionalKey:
		scope.Mark(n, attrtree.OptionalKey)
	case dropsNulls:
		scope.DropNulls(n)
	case rival:
		scope.AddExclusiveWith(n, []*attrtree.Node{n.Parent.Field(rivalName)})
	}
}

// valid returns a configured struct without the fields that the others rule out.
func (s *shape) valid(object value.Value) value.Value {
	return object.Rebuild(func(i int, part value.Value) value.Value {
		beside := func(name string) value.Value { return object.At(s.node.Field(name).Index) }
		if f := s.fields[i]; f.does(onlyIf) && beside(switchName).Text() == "false" || f.does(rival) && !beside(rivalName).IsBlank() {
			return value.Value{}
		}
		return part
	})
}

// alter does to the answer v what the quirks of its shape say.
func (s *shape) alter(v reflect.Value) {
	const extra = "extra"
	switch {
	case s.does(completes):
		v.SetString(strings.TrimSuffix(v.String(), ".2") + ".2")
	case s.does(addsExtra) && s.kind == value.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(s.goType))
		}
		v.SetMapIndex(reflect.ValueOf(extra), reflect.ValueOf(extra))
	case s.does(addsExtra) && !slices.Contains(v.Interface().([]string), extra):
		v.Set(reflect.Append(v, reflect.ValueOf(extra)))
	}
	for i, f := range s.fields {
		if !f.does(withholds) && !f.does(onlyIf) {
			continue
		}
		switch on := v.FieldByName(strings.ToUpper(switchName)).Bool(); {
		case f.does(withholds) && on:
			v.Field(i).SetString("****")
		case f.does(onlyIf) && !on:
			v.Field(i).Set(f.sample(f.node, func(n int) int { return n - 1 }))
		}
	}
}

// Undeclared returns the model as an author would first write it, who does not know one behaviour of
// its API, and who has since pasted the advised lines into Describe. The second result is false if the API has none.
func (m *Model) Undeclared(advice []string) (*Model, bool) {
	naive := *m
	naive.unknownTo, naive.advice = m.root.firstQuirk(), advice
	return &naive, naive.unknownTo != nil
}

func (s *shape) firstQuirk() *shape {
	if s == nil || s.node.Is(attrtree.InReadOnly|attrtree.NoRead|attrtree.WriteOnly) {
		return nil
	}
	if slices.ContainsFunc([]string{addsExtra, completes, chooses, withholds}, s.does) || s.leaf != nil && s.leaf.form != nil {
		return s
	}
	for _, part := range append(slices.Clone(s.fields), s.elem) {
		if found := part.firstQuirk(); found != nil {
			return found
		}
	}
	return nil
}

// follow does to n what the advised lines that name it would. A line that it cannot read fails the model.
func follow(advice []string, scope *attrtree.Scope, n *attrtree.Node) {
	for _, line := range advice {
		_, rest, _ := strings.Cut(line, "(s, ")
		method, names := strings.CutPrefix(rest, n.GoExpression()+").")
		name, condition, isConditional := strings.Cut(method, "(plumb.Is(s, ")
		switch {
		case !names:
		case method == "IgnoreCase()":
			scope.AddCanonical(n, attrtree.CaseForm.Canonical)
		case strings.HasPrefix(method, "Tag("):
			scope.Tag(n, strings.Split(method, `"`)[1])
		case slices.Contains([]string{addsExtra, completes, chooses}, method):
			declareQuirk(method, scope, n)
		case isConditional && strings.HasPrefix(condition, n.GoExpression()+", "):
			mask := strings.Split(condition, `"`)[1]
			scope.AddNoReadIf(n, &attrtree.Condition{Given: n, Holds: func(v value.Value) bool { return v.Text() == mask }, Clause: func(func(string) string) string { return "it is masked" }})
		case isConditional && condition == n.Parent.Field(switchName).GoExpression()+", true))":
			declareQuirk(name, scope, n)
		default:
			scope.Failf(n, "the advice %s does not fit the API", line)
		}
	}
}
