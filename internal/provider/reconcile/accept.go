package reconcile

import (
	"context"
	"errors"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Some declarations accept an answer that does not mean what was asked: it has more, withholds a
// part, or merely satisfies the request. That is not symmetric, so it cannot be part of match.
// Instead, the answer is first rewritten to say what was asked wherever it is accepted, and all that
// follows compares as usual. A stored object is rewritten in the same way before it is planned.

// Acceptor rewrites the values of one request.
type Acceptor struct {
	// Context returns the context for the author's functions.
	Context func() context.Context
	// Argument returns the provider's argument of a field that has one.
	Argument func(*attrtree.Node) value.Value

	// Held is what the latest Accept found the API to have, where it accepted an equivalent.
	Held Held

	verdicts map[equivalenceCall]bool
}

// equivalenceCall identifies one call of an author's test, which may be a call of the API.
type equivalenceCall struct {
	test              *attrtree.Equivalence
	given, asked, got uint64
}

// Reconcile returns the state for an answer of the API, given the planned or stored object. stub says
// that the object has never been read, so that a null in it does not mean "left out". After an
// error, the state is the answer with nothing accepted.
func (a *Acceptor) Reconcile(n *attrtree.Node, reference, answer value.Value, stub bool) (value.Value, error) {
	accepted, err := a.Accept(n, reference, answer, stub)
	return n.WithBlocks(Merge(n, reference, accepted)), err
}

// Accept is the first half of Reconcile: it returns the answer, rewritten.
func (a *Acceptor) Accept(n *attrtree.Node, asked, got value.Value, stub bool) (value.Value, error) {
	a.Held = Held{}
	return (&walk{Acceptor: a, stub: stub}).run(n, asked, got)
}

// walk is one pass over a pair of values.
type walk struct {
	*Acceptor
	stub     bool
	baseline *baseline // set while a stored object is rewritten
	trial    bool      // the pair is only being tried, and may not belong together
}

// place is one part of the two values.
type place struct {
	node       *attrtree.Node
	asked, got value.Value
	parent     *place
	index      int    // in the parent's asked value; negative for an element that was not asked for
	key        string // of an element of a map
	// unasked says that nothing was asked here, not even null: the place is new, or the server's to choose.
	unasked bool
	knownID uint64 // see id; zero until it is asked for
}

func (w *walk) run(n *attrtree.Node, asked, got value.Value) (accepted value.Value, err error) {
	if !n.Holds(attrtree.Accepted | attrtree.Remembered) {
		return got, nil
	}
	accepted = got
	err = diag.Guard(func() error {
		accepted = w.visit(&place{node: n, asked: asked, got: got, unasked: !asked.IsPresent()})
		return nil
	})
	return accepted, err
}

func (w *walk) part(p *place, n *attrtree.Node, i int, got value.Value) *place {
	asked := p.asked.At(i)
	unasked := p.unasked || !p.asked.IsPresent() || i < 0 || asked.IsUnknown() || w.stub && asked.IsNull()
	return &place{node: n, asked: asked, got: got, parent: p, index: i, unasked: unasked}
}

// visit returns what was got at the place, rewritten.
func (w *walk) visit(p *place) value.Value {
	n := p.node
	if !n.Holds(attrtree.Accepted | attrtree.Remembered) {
		return p.got
	}
	if w.baseline != nil {
		return w.visitStored(p)
	}
	switch {
	case p.isWithheld() && p.asked.IsUnknown() && n.Is(attrtree.Computed|attrtree.InReadOnly):
		return p.got
	case p.isWithheld():
		return n.WithBlocks(Overlay(n, p.asked, value.Value{}))
	case p.isBlankVariant():
		return n.WithBlocks(value.Value{})
	}
	got := w.parts(p, n.Extras)
	if w.satisfies(p, got) {
		if !w.trial {
			w.Held.add(n, p.asked, got)
		}
		return withResults(n, p.asked, got)
	}
	return got
}

// read returns what was asked and got for another field that belongs with the place.
func (p *place) read(other *attrtree.Node) (asked, got value.Value) {
	for from := p; ; from = from.parent {
		switch {
		case from.node == other:
			return from.asked, from.got
		case from.node.Parent != nil && from.node.Parent.MapKey == other:
			return value.NewString(from.key), value.NewString(from.key)
		case from.node.Contains(other):
			asked, got = from.read(other.Parent)
			return asked.At(other.Index), got.At(other.Index)
		}
	}
}

// holds judges a condition by the answer, which is what the API went by.
func (p *place) holds(c *attrtree.Condition) bool {
	asked, got := p.read(c.Given)
	if c.Given.Is(unanswered) && !asked.HasUnknown() {
		got = asked
	}
	return c.Holds(got)
}

// isWithheld reports whether the answer says nothing about the place.
func (p *place) isWithheld() bool {
	// An import does not know a noread value that a condition reads. Nothing is stored that may be a mask, and all that may apply.
	isUnread := func(c *attrtree.Condition) bool {
		asked, _ := p.read(c.Given)
		return p.unasked && c.Given.Is(attrtree.NoRead) && asked.IsNull()
	}
	hides := func(c *attrtree.Condition) bool { return p.holds(c) || isUnread(c) }
	fails := func(c *attrtree.Condition) bool { return !p.holds(c) && !isUnread(c) }
	return slices.ContainsFunc(p.node.NoReadIf, hides) || !p.node.Is(attrtree.Computed) && slices.ContainsFunc(p.node.OnlyIf, fails)
}

// isBlankVariant reports whether the answer has only an empty shell for a variant, beside another that is in use.
func (p *place) isBlankVariant() bool {
	n := p.node
	if !n.Is(attrtree.Variant) || !p.got.IsPresent() || p.asked.IsPresent() && !p.asked.IsBlank() || !n.IsEmpty(p.got) {
		return false
	}
	return slices.ContainsFunc(n.ExclusiveWith, func(exclusive *attrtree.Node) bool {
		asked, got := p.read(exclusive)
		set, _ := exclusive.IsSet(asked)
		return set || !exclusive.IsEmpty(got)
	})
}

// satisfies reports whether an author's test accepts got for what was asked.
func (w *walk) satisfies(p *place, got value.Value) bool {
	n := p.node
	if len(n.Equivalences) == 0 || p.unasked || match.Matches(n, p.asked, got, 0) {
		return false
	}
	if n.IsLeaf() && p.asked.HasUnknown() || slices.ContainsFunc(p.asked.Elems(), value.Value.IsUnknown) && n.Elem != nil || match.HasUnknown(n, p.asked, attrtree.Computed) && !n.Is(attrtree.Computed) {
		return false
	}
	for i := range n.Equivalences {
		if w.passes(p, &n.Equivalences[i], got) {
			return true
		}
	}
	return false
}

func (w *walk) passes(p *place, e *attrtree.Equivalence, got value.Value) bool {
	n := p.node
	var given value.Value
	q := equivalenceCall{test: e, asked: n.Fingerprint(p.asked, 0), got: n.Fingerprint(got, 0)}
	if e.Given != nil {
		// What is not known yet is taken to stay. If it does not, the apply fails, and nothing is replaced on a guess.
		askedGiven, gotGiven := p.read(e.Given)
		given = Overlay(e.Given, askedGiven, gotGiven)
		q.given = e.Given.Fingerprint(given, 0)
	}
	verdict, asked := w.verdicts[q]
	if asked {
		return verdict
	}
	err := diag.Guard(func() (err error) {
		verdict, err = e.Test(w.Context(), given, p.asked, got)
		return err
	})
	// Without a client, a value that the user has edited is a change. One that was imported may be none.
	if errors.Is(err, attrtree.ErrNoClient) && w.baseline != nil && w.baseline.isEdited(p) {
		return false
	}
	if err != nil {
		panic(&value.Error{Path: n.Path(), Err: err})
	}
	if w.verdicts == nil {
		w.verdicts = map[equivalenceCall]bool{}
	}
	w.verdicts[q] = verdict
	return verdict
}

// withResults returns what was asked, with the computed parts of what was got.
func withResults(n *attrtree.Node, asked, got value.Value) value.Value {
	if n.Kind != value.Object || !asked.IsPresent() || !got.IsPresent() {
		return Overlay(n, asked, got)
	}
	return asked.Rebuild(func(i int, part value.Value) value.Value {
		if n.Fields[i].Is(attrtree.ReadOnly) {
			return got.At(i)
		}
		return withResults(n.Fields[i], part, got.At(i))
	})
}
