package attrtree

import (
	"context"
	"errors"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file holds the declarations by which an answer is accepted although it is not what was asked.

// ErrNoClient is what an Equivalence that needs the client returns while there is none.
var ErrNoClient = errors.New("the provider has no client yet")

// Equivalence is an author's one-way test of whether what the API has satisfies what was asked.
type Equivalence struct {
	// Given is another field that the test reads, or nil.
	Given *Node
	Test  func(ctx context.Context, given, asked, got value.Value) (bool, error)
}

// Extras says which of the parts that the API adds to a value are ignored.
type Extras struct {
	All bool
	// Keys test the key of a map, or the path of a key in JSON.
	Keys []func(key string) bool
	// Elements test an element.
	Elements []func(value.Value) bool
}

// IgnoresKey reports whether an addition is ignored because of its key.
func (e *Extras) IgnoresKey(key string) bool {
	return slices.ContainsFunc(e.Keys, func(test func(string) bool) bool { return test(key) })
}

// IgnoresElement reports whether an addition is ignored because of its value.
func (e *Extras) IgnoresElement(elem value.Value) bool {
	return slices.ContainsFunc(e.Elements, func(test func(value.Value) bool) bool { return test(elem) })
}

// AddEquivalence records a test. Only a resource's answers are compared.
func (s *Scope) AddEquivalence(n *Node, e Equivalence) {
	if s.options.Purpose == ForResource {
		s.Note(n, "The API may store an equivalent value, which is not a change.")
		n.Equivalences = append(n.Equivalences, e)
	}
}

func (s *Scope) extras(n *Node, note string) *Extras {
	if s.options.Purpose != ForResource {
		return &Extras{}
	}
	s.Note(n, Sentence(note))
	if n.Extras == nil {
		n.Extras = &Extras{}
	}
	return n.Extras
}

// IgnoreExtra records that whatever the API adds to n is ignored.
func (s *Scope) IgnoreExtra(n *Node) {
	s.extras(n, "What the API adds to it is ignored").All = true
}

// IgnoreExtraKeys records which of the keys that the API adds to n are ignored. condition is plain text.
func (s *Scope) IgnoreExtraKeys(n *Node, condition string, test func(string) bool) {
	if s.Require(n, "IgnoreExtraKeys", test != nil) {
		e := s.extras(n, "A key that the API adds is ignored if "+EscapeMarkdown(condition))
		e.Keys = append(e.Keys, test)
	}
}

// IgnoreExtraElements records which of the elements that elem stands for are ignored if the API adds them.
func (s *Scope) IgnoreExtraElements(elem *Node, condition string, test func(value.Value) bool) {
	switch {
	case elem.IsMapKey():
		s.IgnoreExtraKeys(elem.Parent, condition, func(key string) bool { return test(value.NewString(key)) })
	case elem.Parent == nil || elem.isField():
		s.Failf(elem, "IgnoreExtraIf tests each element; declare it on plumb.Each, EachKey or EachValue of the collection, or use IgnoreExtraKeys")
	default:
		e := s.extras(elem.Parent, "An element that the API adds is ignored if "+EscapeMarkdown(condition))
		e.Elements = append(e.Elements, test)
	}
}

// ResetWhenRemoved makes n the server's to choose whenever the configuration stops setting it.
func (s *Scope) ResetWhenRemoved(n *Node) {
	n.traits |= Optional | Computed | ResetsWhenRemoved
	if s.options.Purpose == ForResource {
		s.Note(n, "When it is left out or removed, the server chooses it.")
	}
}

// DropNulls makes a null element of n no element.
func (s *Scope) DropNulls(n *Node) {
	n.traits |= DropsNulls
	s.Note(n, "Null elements are ignored.")
}

// MarkJSON records whether the string n holds JSON.
func (s *Scope) MarkJSON(n *Node, holds bool) { n.holdsJSON = n.holdsJSON || holds }

// HoldsJSON reports whether n is a string of JSON.
func (n *Node) HoldsJSON() bool {
	return n.holdsJSON || n.scalar != nil && n.scalar.format == JSONForm.Format
}

// NoReadKeys records which keys of the map, JSON text or dynamic value n the API withholds. condition is plain text.
func (s *Scope) NoReadKeys(n *Node, condition string, test func(string) bool) {
	switch {
	case !s.Require(n, "NoReadKeys", test != nil):
	case n.MapKey != nil:
		s.AddNoReadIf(n.Elem, &Condition{
			Given:  n.MapKey,
			Holds:  func(key value.Value) bool { return test(key.Text()) },
			Clause: func(func(string) string) string { return EscapeMarkdown(condition) },
		})
	case n.WithheldKeys != nil:
		s.Failf(n, "NoReadKeys is declared twice; join the tests in one")
	default:
		n.WithheldKeys = test
		s.Note(n, Sentence("A change of a key outside Terraform is not noticed if "+EscapeMarkdown(condition)))
	}
}

// AnswerMayOmitRequest reports whether an accepted answer may lack what was asked of n, rather than only add to it.
func (n *Node) AnswerMayOmitRequest() bool {
	return n.Is(Accepted) && (n.IsLeaf() || n.Is(HasNoReadIf|Conditional) || len(n.Equivalences) > 0 || n.mergedInto != nil)
}

// KeepsEquivalent reports whether a plan can keep a stored value of n that satisfies the configured
// one. The plan made at apply must come to the same, so nothing that may be unknown can have a say.
func (n *Node) KeepsEquivalent() bool {
	readsMore := slices.ContainsFunc(n.Equivalences, func(e Equivalence) bool { return e.Given != nil })
	pairedOrAccepted := func(above *Node) bool {
		return above.Kind == value.List || above.IsInSet() || len(above.Equivalences) > 0
	}
	return len(n.Equivalences) > 0 && n.Kind.IsScalar() && !n.Is(InPlainValue) && n.Extras == nil && !readsMore && !n.under(pairedOrAccepted)
}

// deriveAccepted runs once n's presence is settled.
func (s *Scope) deriveAccepted(n *Node) {
	if n.Is(InReadOnly) {
		// Nothing is asked of a result, so it is stored as the API has it.
		n.Extras, n.Equivalences = nil, nil
	}
	n.set(HasNoReadIf, len(n.NoReadIf) > 0)
	n.set(Conditional, len(n.OnlyIf) > 0)
	n.set(DependsOnOtherFields, n.Is(Conditional) || len(n.ExclusiveWith) > 0 && (n.Is(OptionalComputed) || n.goDefault.IsValid()))
	n.set(Remembered, n.Is(ResetsWhenRemoved) || len(n.Equivalences) > 0 || n.Extras != nil && (n.Is(OptionalComputed) || n.under(func(above *Node) bool { return above.Is(OptionalComputed) })))
	n.set(Accepted, n.Is(HasNoReadIf|Conditional|Variant) || len(n.Equivalences) > 0 || n.Extras != nil || n.WithheldKeys != nil ||
		n.Merges != nil || n.mergedInto != nil)
}

func wrongAccepted(n *Node) string {
	switch {
	case n.Extras == nil:
	case n.IsLeaf() && n.Kind != value.Dynamic && !n.HoldsJSON():
		return "IgnoreExtra applies to a map, slice, struct, dynamic value or JSON string; declare JSON too, or ResetWhenRemoved for a value that the API fills in"
	case len(n.Extras.Keys) > 0 && (n.Kind == value.List || n.Kind == value.Set || n.Kind == value.Object):
		return "IgnoreExtraKeys applies to a map, dynamic value or JSON string; for a slice, declare IgnoreExtraIf on plumb.Each of it"
	case n.Is(NoRead | WriteOnly):
		return "the API never returns this value, so it can add nothing to it; remove IgnoreExtra"
	}
	for _, e := range n.Equivalences {
		switch {
		case n.Parent == nil || n.IsMapKey():
			return "Equivalent applies to a field or an element; declare it on one, or for a map's keys use Canonical"
		case n.Is(WriteOnly):
			return "a write-only value is never compared; remove Equivalent"
		case e.Given != nil && wrongGiven(n, e.Given) != "":
			return wrongGiven(n, e.Given)
		}
	}
	switch {
	case n.WithheldKeys != nil && n.Kind != value.Dynamic && !n.HoldsJSON():
		return "NoReadKeys applies to a map, dynamic value or JSON string; declare JSON too, or use NoReadIf"
	case n.Is(WriteOnly) && n.Is(Locking):
		return "a write-only value is not there for Delete, so it cannot name a lock; declare SerializeWrites on another field"
	case n.Is(ResetsWhenRemoved) && n.Is(KeepPrior):
		return "the field both keeps its prior value and is reset when it is removed; keep one"
	case n.Is(DropsNulls) && (n.Elem == nil || n.Is(Block)):
		return "DropNulls applies to a slice or map that is no block; remove it"
	case n.Is(DropsNulls) && n.Elem.IsSpelledOut():
		return "Terraform cannot plan an element with a write-only field that may turn out null; remove DropNulls"
	}
	return ""
}
