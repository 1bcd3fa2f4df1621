package mismatch

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// declaration is a line that the author could add to Describe.
type declaration struct {
	node *attrtree.Node
	line string
	// declare does what the line would, to the node of another model that stands for node.
	declare   func(*attrtree.Scope, *attrtree.Node)
	why, cost string
	// forSecret says that the API is never expected to show the value, so that an old one in its answer means nothing.
	forSecret bool
}

// call spells a call of a builder's method on n.
func call(n *attrtree.Node, method string) string {
	builder := "Attr"
	if n.Base.Kind() == reflect.String {
		builder = "String"
	}
	return "plumb." + builder + "(s, " + n.GoExpression() + ")." + method
}

// declaration returns the one that the suspect's values point to, if any does.
func (s suspect) declaration() (declaration, bool) {
	for _, try := range []func() (declaration, bool){s.changedByUpdates, s.filledIn, s.addedTo, s.switchedOff, s.withheld, s.respelled} {
		if d, fits := try(); fits {
			d.node = s.node
			return d, true
		}
	}
	return declaration{}, false
}

func unordered(n *attrtree.Node) declaration {
	return declaration{node: n, line: call(n, `Tag(",unordered")`), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.Mark(n, attrtree.Unordered) },
		why: "The API returns the elements in another order.", cost: "A change of order is then never sent, so do not declare it if the order has a meaning."}
}

func (s suspect) isField() bool { return s.node.Parent.Kind == value.Object }

// isLeftOut reports whether some of the node's places are not configured.
func (s suspect) isLeftOut() bool {
	configured := valuesAt(s.node, s.Config)
	return len(configured) < len(valuesAt(s.node, s.Planned)) || slices.ContainsFunc(configured, value.Value.IsNull)
}

var identifierName = regexp.MustCompile(`(^|_)(ids?|uuid|guid|arn)$`)

// changedByUpdates is for a value that the server chose, and has changed. An identifier that
// changes, or a value that is gone, more likely shows that the update did not send it.
func (s suspect) changedByUpdates() (declaration, bool) {
	n := s.node
	names := func(n *attrtree.Node) bool {
		return identifierName.MatchString(n.Name) || n.Is(attrtree.Identity|attrtree.Key)
	}
	fits := s.Prior.IsPresent() && n.Is(attrtree.Computed) && !n.Is(attrtree.ChangesInUpdates) && s.isLeftOut() && len(s.missing) > 0 &&
		!slices.Contains(s.Model.Identifier, n) && !names(n) && !slices.ContainsFunc(s.surplus, n.IsEmpty) && (n.IsLeaf() || !n.Is(attrtree.OptionalComputed) && !holdsAny(n, names))
	return declaration{line: call(n, `Tag(",volatile")`), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.Mark(n, attrtree.Volatile) },
		why:  "The update has changed a value that was left to the API.",
		cost: "Every update then shows it as known after apply, and Update is given it empty. If only certain fields change it, name those with ChangesWith instead."}, fits
}

func holdsAny(n *attrtree.Node, test func(*attrtree.Node) bool) bool {
	return test(n) || n.Elem != nil && holdsAny(n.Elem, test) || slices.ContainsFunc(n.Fields, func(field *attrtree.Node) bool { return holdsAny(field, test) })
}

// filledIn is for a value that was left out and has come back.
func (s suspect) filledIn() (declaration, bool) {
	n := s.node
	if !s.isField() || n.Is(attrtree.Computed|attrtree.InReadOnly) || len(s.missing) == 0 || slices.ContainsFunc(s.missing, value.Value.IsPresent) {
		return declaration{}, false
	}
	if n.Is(attrtree.Block) {
		return ignoreExtra(n), true
	}
	return declaration{line: call(n, "ResetWhenRemoved()"), declare: (*attrtree.Scope).ResetWhenRemoved,
		why:  "The API fills the value in when it is left out.",
		cost: "While it is left out, a change made outside Terraform is then not undone. Update must make the API choose again when it is given none."}, true
}

func ignoreExtra(n *attrtree.Node) declaration {
	return declaration{line: call(n, "IgnoreExtra()"), declare: (*attrtree.Scope).IgnoreExtra,
		why:  "The API adds to what it was sent.",
		cost: "Whatever anyone adds outside Terraform is then not noticed either. To ignore only the API's own additions, use IgnoreExtraIf or IgnoreExtraKeys."}
}

// addedTo is for a collection that has come back with more elements.
func (s suspect) addedTo() (declaration, bool) {
	n := s.node
	if n.Elem == nil || n.Is(attrtree.InReadOnly) {
		return declaration{}, false
	}
	planned, received := valuesAt(n.Elem, s.Planned), valuesAt(n.Elem, s.Received)
	// An element that comes back twice was more likely appended twice.
	_, added := unmatched(n.Elem, planned, received)
	_, distinct := unmatched(n.Elem, planned, added)
	return ignoreExtra(n), len(received) > len(planned) && (n.Kind == value.Map || len(distinct) == len(added))
}

// siblingBools returns the bools beside the node.
func (s suspect) siblingBools() []*attrtree.Node {
	return slices.DeleteFunc(slices.Clone(s.node.Parent.Fields), func(field *attrtree.Node) bool {
		return field == s.node || field.Kind != value.Bool || field.Is(match.Unstored|attrtree.NoRead)
	})
}

// isHidden reports whether a received value is none, or only a mask.
func (s suspect) isHidden(v value.Value) bool {
	return s.node.IsEmpty(v) && v.Kind() != value.Bool || v.Kind() == value.String && masked.MatchString(v.Text())
}

var (
	masked      = regexp.MustCompile(`(?i)\*{3}|•{3}|^\W*(redacted|hidden|masked)\W*$`)
	secrecyName = regexp.MustCompile(`secret|sensitive|hidden|masked|private|encrypted|secure`)
)

func condition(given *attrtree.Node, on bool) (text string, build func(*attrtree.Scope) *attrtree.Condition) {
	return "plumb.Is(s, " + given.GoExpression() + ", " + strconv.FormatBool(on) + ")", func(s *attrtree.Scope) *attrtree.Condition {
		return &attrtree.Condition{Given: s.Counterpart(given), Holds: func(v value.Value) bool { return v.Text() == strconv.FormatBool(on) }}
	}
}

// switchedOff is for a default that the API has dropped, beside the one bool that the configuration turns off.
func (s suspect) switchedOff() (declaration, bool) {
	n := s.node
	isDefault := func(v value.Value) bool { return match.Matches(n, n.Default, v, 0) }
	if !n.HasDefault() || !s.isLeftOut() || len(s.missing) == 0 || !all(s.missing, isDefault) || !all(s.surplus, n.IsEmpty) {
		return declaration{}, false
	}
	off := slices.DeleteFunc(s.siblingBools(), func(field *attrtree.Node) bool {
		return !slices.ContainsFunc(valuesAt(field, s.Config), func(v value.Value) bool { return v.Text() == "false" })
	})
	if len(off) != 1 {
		return declaration{}, false
	}
	text, build := condition(off[0], true)
	return declaration{line: call(n, "OnlyIf("+text+")"), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.AddOnlyIf(n, build(s)) },
		why:  "The API has dropped the default, and " + off[0].Name + " is false. Declare this only if that is the cause.",
		cost: "While it is false, the field can then not be set, and is not read."}, true
}

const lacksIt = "The answer lacks the value. Declare this only if the handler does send it, and the API's own response lacks it too."

// withheld is for a value that was sent, and has come back empty or masked.
func (s suspect) withheld() (declaration, bool) {
	n := s.node
	if !s.isField() || n.Is(attrtree.Computed|attrtree.InReadOnly|attrtree.Key) || len(s.missing) == 0 || len(s.surplus) == 0 ||
		slices.ContainsFunc(s.missing, n.IsEmpty) || !all(s.surplus, s.isHidden) {
		return declaration{}, false
	}
	secret := n.Is(attrtree.Secret) || !all(s.surplus, n.IsEmpty)
	isShown := func(v value.Value) bool { return !s.isHidden(v) }
	shown := slices.ContainsFunc(valuesAt(n, s.Received), isShown)
	for _, given := range s.siblingBools() {
		for _, on := range []bool{true, false} {
			if (shown || on && secrecyName.MatchString(given.Name)) && s.isHiddenExactlyWhile(given, on) {
				text, build := condition(given, on)
				return declaration{line: call(n, "NoReadIf("+text+")"), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.AddNoReadIf(n, build(s)) }, forSecret: true,
					why: "The API hides the value in just that case.", cost: "A change made outside Terraform is then not noticed in that case."}, true
			}
		}
	}
	// A value that the API has shown, in this answer or an earlier one, is one that it can return.
	fits := !shown && !slices.ContainsFunc(valuesAt(n, s.Prior), isShown) && (secret || !n.HasDefault() || !s.isLeftOut())
	// One answer does not show that the API never returns the value. This hides no more than was seen.
	if text := s.surplus[0].Text(); !n.Is(attrtree.Secret) && n.Base.Kind() == reflect.String && !n.IsPointer() {
		declare := func(s *attrtree.Scope, n *attrtree.Node) {
			s.AddNoReadIf(n, &attrtree.Condition{Given: n, Holds: func(v value.Value) bool { return v.Text() == text }})
		}
		return declaration{line: call(n, "NoReadIf(plumb.Is(s, "+n.GoExpression()+", "+strconv.Quote(text)+"))"), declare: declare, forSecret: secret, why: lacksIt,
			cost: "While the API answers so, a change made outside Terraform is not noticed. If it never returns the value, tag the field noread instead."}, fits
	}
	return declaration{line: call(n, `Tag(",noread")`), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.Mark(n, attrtree.NoRead) }, forSecret: secret,
		why:  lacksIt,
		cost: "A change made outside Terraform is then never noticed, nor is a write that has no effect."}, fits
}

func (s suspect) isHiddenExactlyWhile(given *attrtree.Node, on bool) bool {
	return all(valuesAt(s.node.Parent, s.Received), func(object value.Value) bool {
		holds, v := object.At(given.Index).Text() == strconv.FormatBool(on), object.At(s.node.Index)
		return holds == s.isHidden(v) || !holds && v.IsNull()
	})
}

func all(values []value.Value, test func(value.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v value.Value) bool { return !test(v) })
}

// maxCompared bounds the values of one node that are each compared with each other.
const maxCompared = 200

// isExplainedBy reports whether each missing value has a received one that it passes the test with.
// It is no explanation if the value from before the update passes too, and says more.
func (s suspect) isExplainedBy(test func(asked, got value.Value) bool) bool {
	outdated := s.outdated()
	outdated = outdated[:min(len(outdated), maxCompared)]
	return len(s.missing) > 0 && all(s.missing[:min(len(s.missing), maxCompared)], func(asked value.Value) bool {
		return asked.IsPresent() && slices.ContainsFunc(s.surplus, func(got value.Value) bool {
			return got.IsPresent() && test(asked, got) && !slices.ContainsFunc(outdated, func(old value.Value) bool {
				return old.IsPresent() && test(old, got) && !test(old, asked)
			})
		})
	})
}

var forms = []struct {
	method string
	form   attrtree.Form
}{{"Time", attrtree.TimeForm}, {"Duration", attrtree.DurationForm}, {"IP", attrtree.IPForm}, {"CIDR", attrtree.CIDRForm}, {"JSON", attrtree.JSONForm}}

// respelled is for a text that has come back in another form, or with more in it.
func (s suspect) respelled() (declaration, bool) {
	n := s.node
	if n.Is(attrtree.InReadOnly) || !n.IsLeaf() {
		return declaration{}, false
	}
	isString := n.Base.Kind() == reflect.String && n.Kind == value.String
	// A text that looks like JSON may be any YAML, and JSON() would refuse the rest.
	if isString && n != n.Parent.MapKey && s.isExplainedBy(func(asked, got value.Value) bool { return textTests[0].passes(asked.Text(), got.Text()) }) {
		return s.equivalent()
	}
	for _, f := range forms {
		sameMeaning := func(asked, got value.Value) bool {
			a, askedErr := f.form.Parse(asked.Text())
			b, gotErr := f.form.Parse(got.Text())
			return askedErr == nil && gotErr == nil && a == b && (f.method != "JSON" || isDocument(asked))
		}
		if isString && s.isExplainedBy(sameMeaning) {
			return declaration{line: call(n, f.method+"()"), declare: func(s *attrtree.Scope, n *attrtree.Node) { validate.Form(s, n, f.form) },
				why: "Both are spellings of one value.", cost: "It must then be " + f.form.Format + "."}, true
		}
	}
	if isString && s.isExplainedBy(func(asked, got value.Value) bool { return strings.EqualFold(asked.Text(), got.Text()) }) {
		return declaration{line: call(n, "IgnoreCase()"), declare: func(s *attrtree.Scope, n *attrtree.Node) { s.AddCanonical(n, attrtree.CaseForm.Canonical) },
			why: "They differ only in case.", cost: "An edit of case alone is then never sent."}, true
	}
	if (isString || n.HoldsJSON() || n.Kind == value.Dynamic) && s.isExplainedBy(hasMoreKeys) {
		d := ignoreExtra(n)
		if isString && !n.HoldsJSON() {
			d.line = call(n, "JSON().IgnoreExtra()")
			d.declare = func(s *attrtree.Scope, n *attrtree.Node) { validate.Form(s, n, attrtree.JSONForm); s.IgnoreExtra(n) }
		}
		return d, true
	}
	if isString && n != n.Parent.MapKey {
		return s.equivalent()
	}
	return declaration{}, false
}

func isDocument(text value.Value) bool { return strings.ContainsAny(text.Text(), "{[") }

// hasMoreKeys reports whether got is asked with keys added, both being JSON text or dynamic values.
func hasMoreKeys(asked, got value.Value) bool {
	asked = document(asked)
	return (asked.Kind() == value.Map || asked.Kind() == value.List) && isWithin(asked, document(got))
}

func isWithin(asked, got value.Value) bool {
	if asked.Kind() != value.Map {
		return asked.Text() == got.Text() && slices.EqualFunc(asked.Elems(), got.Elems(), isWithin)
	}
	for i, key := range asked.Keys() {
		if j := got.Find(key); j < 0 || !isWithin(asked.At(i), got.At(j)) {
			return false
		}
	}
	return got.Kind() == value.Map
}
