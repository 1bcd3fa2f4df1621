package mismatch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// A wrong declaration turns a loud error into a silent bug. So the diagnosis names only declarations
// that the values suggest, and only after a model that has them has accepted the very same answer.

const (
	noEffect = "the update did not take effect, as the answer still has what was there before. No declaration is the fix for that. Check that Update sends the field, " +
		"also when it is empty: encoding/json writes a nil slice or map as null, and omitempty leaves out a zero. " +
		"If the API shows the new value only some time later, the read was stale: see Schema.EventuallyConsistent."
	nothingFits = "no declaration fits these values. Check what the handler sends, and how it copies the answer."
	// maxOrders bounds the lists of one attribute that are tried as unordered.
	maxOrders = 8
)

// diagnose says why a top-level attribute differs.
func (e *Evidence) diagnose(attribute *attrtree.Node) string {
	if e.Reread != nil && (Outcome{e.Root, e.Planned, e.Reread()}).agreesOn(attribute.Index) && e.Reread().IsPresent() {
		return e.advise([]declaration{{line: "s.EventuallyConsistent(time.Minute)",
			why:  "The answer of the write differs, and a Read right after it agrees with the plan. Return the object as Read does, or declare this.",
			cost: "Each write then waits until reads agree with it, and a write that has no effect fails only after that time."}})
	}
	var found, orders []declaration
	for _, s := range e.suspects(attribute) {
		d, fits := s.declaration()
		switch {
		case s.isAsBefore() && !d.forSecret:
			return noEffect
		case fits:
			found = append(found, d)
		}
		if s.node.Kind == value.List && !s.node.Is(attrtree.Unordered) && len(orders) < maxOrders {
			orders = append(orders, unordered(s.node))
		}
	}
	all := slices.Concat(found, orders)
	if len(all) == 0 || !e.isAcceptedWith(all, attribute) {
		return nothingFits
	}
	// What differs only because something else does needs no declaration of its own.
	for i := len(all) - 1; i >= 0 && len(all) > 1; i-- {
		if fewer := slices.Delete(slices.Clone(all), i, i+1); e.isAcceptedWith(fewer, attribute) {
			all = fewer
		}
	}
	return e.advise(all)
}

func (e *Evidence) isAcceptedWith(declarations []declaration, attribute *attrtree.Node) bool {
	replayed, err := e.Replay(func(s *attrtree.Scope) {
		for _, d := range declarations {
			d.declare(s, s.Counterpart(d.node))
		}
	})
	return err == nil && replayed.agreesOn(attribute.Index)
}

func (e *Evidence) advise(declarations []declaration) string {
	var text strings.Builder
	fmt.Fprintf(&text, "in func (m *%s) Describe(s *plumb.Schema), this makes the two agree.", e.Root.GoName())
	for _, d := range declarations {
		fmt.Fprintf(&text, "\n\n  %s\n\n%s %s", d.line, d.why, d.cost)
	}
	return text.String()
}

// suspect is a node whose planned and received values differ, wherever in the attribute they stand.
// Taking them together needs no pairing of the elements around them, which is what has failed.
type suspect struct {
	*Evidence
	node *attrtree.Node
	// missing holds the planned values that were not received, and surplus the received ones that were not planned.
	missing, surplus []value.Value
}

// suspects returns those at and under n, the outer ones first.
func (e *Evidence) suspects(n *attrtree.Node) (all []suspect) {
	planned, received := valuesAt(n, e.Planned), valuesAt(n, e.Received)
	s := suspect{Evidence: e, node: n}
	s.missing, s.surplus = unmatched(n, planned, received)
	if len(s.missing)+len(s.surplus) == 0 {
		return nil
	}
	all = append(all, s)
	for _, part := range slices.Concat([]*attrtree.Node{n.MapKey, n.Elem}, n.Fields) {
		if part != nil {
			all = append(all, e.suspects(part)...)
		}
	}
	return all
}

// valuesAt returns every value of n in an object of its model.
func valuesAt(n *attrtree.Node, object value.Value) (all []value.Value) {
	if n.Parent == nil {
		return []value.Value{object}
	}
	for _, around := range valuesAt(n.Parent, object) {
		switch {
		case !around.IsPresent():
		case n == n.Parent.MapKey:
			for _, key := range n.Parent.WithoutNullElements(around).Keys() {
				all = append(all, value.NewString(key))
			}
		case n == n.Parent.Elem:
			all = append(all, n.Parent.WithoutNullElements(around).Elems()...)
		default:
			all = append(all, around.At(n.Index))
		}
	}
	return all
}

// unmatched returns the values on each side that mean none on the other.
func unmatched(n *attrtree.Node, want, have []value.Value) (onlyWant, onlyHave []value.Value) {
	wants, haves := match.PairingOf(n, want, have).ByContent(match.Unstored).Leftovers()
	for _, i := range wants {
		onlyWant = append(onlyWant, want[i])
	}
	for _, j := range haves {
		onlyHave = append(onlyHave, have[j])
	}
	return onlyWant, onlyHave
}

// outdated returns the values that the update was to change or remove.
func (s suspect) outdated() []value.Value {
	_, outdated := unmatched(s.node, valuesAt(s.node, s.Planned), valuesAt(s.node, s.Prior))
	return outdated
}

// isAsBefore reports whether the answer still has a value that the update was to change or remove.
func (s suspect) isAsBefore() bool {
	outdated := s.outdated()
	if len(s.missing) == 1 && len(s.surplus) == 1 && len(outdated) == 1 && keepsRemovedKey(document(outdated[0]), document(s.missing[0]), document(s.surplus[0])) {
		return true
	}
	others, _ := unmatched(s.node, s.surplus, outdated)
	if len(others) == len(s.surplus) {
		return false
	}
	// A leaf of an added element may equal that of a removed one by chance. The element itself would then differ.
	return len(s.missing) > 0 || s.node.Parent.Kind != value.Object
}

// document returns what a JSON text holds, or null if it is none, and any other value as it is.
func document(v value.Value) value.Value {
	if v.Kind() == value.String {
		v, _ = value.ParseUntypedJSON([]byte(v.Text()))
	}
	return v
}

// keepsRemovedKey reports whether got has a key, at any depth, as old has it and asked does not.
func keepsRemovedKey(old, asked, got value.Value) bool {
	for i, was := range old.Elems() {
		inAsked, inGot := i, i
		if old.Kind() == value.Map {
			inAsked, inGot = asked.Find(old.Keys()[i]), got.Find(old.Keys()[i])
		}
		if inAsked < 0 && inGot >= 0 && got.At(inGot).Identical(was) || keepsRemovedKey(was, asked.At(inAsked), got.At(inGot)) && inAsked >= 0 {
			return true
		}
	}
	return false
}
