// Package diff compares two values, and prints the result as Terraform's plans do.
package diff

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

// pair is one place in the value before and the value after. A nil side does not exist, which is
// not the same as null: an element may be null, while a null attribute counts as absent.
type pair struct {
	before, after             *tree.Node
	wasSensitive, isSensitive bool
	unknown                   bool // the value after is, and after is nil
	replace                   *Paths
	relevant                  *Paths // changes elsewhere are ignored

	isAttribute       bool
	attributesUnknown bool // this is the old value of an object that becomes unknown
	concealed         bool // it lies in a sensitive value, so only its content counts
	untyped           bool // it is compared without a schema
	modern            bool // its schema is not one of the legacy SDK
}

func newPair(before, after *tree.Node) pair {
	p := pair{before: before, after: after, wasSensitive: before.IsSensitive(), isSensitive: after.IsSensitive(), relevant: Everything}
	if after.Is(tree.Unknown) {
		p.after, p.unknown = nil, true
	}
	return p
}

func (p pair) child(before, after *tree.Node) pair {
	child := newPair(before, after)
	if p.concealed {
		child.wasSensitive, child.isSensitive, child.concealed = false, false, true
	}
	return child
}

func (p pair) member(name string) pair {
	child := p.child(p.before.Get(name), p.after.Get(name))
	child.modern, child.replace = p.modern, p.replace.child(step{name, -1})
	if !p.relevant.here() {
		if child.relevant = p.relevant.child(step{name, -1}); child.relevant == nil {
			child.after, child.isSensitive, child.unknown = child.before, child.wasSensitive, false
		}
	}
	return child
}

// element takes -1 for the side that lacks the element. All of a relevant array is relevant.
func (p pair) element(before, after int) pair {
	child := p.child(p.before.At(before), p.after.At(after))
	if before < 0 {
		before = after
	}
	child.replace = p.replace.child(step{"", before})
	return child
}

func (p pair) withoutNulls() pair {
	p.isAttribute = true
	if !p.before.HasValue() {
		p.before = nil
	}
	if !p.after.HasValue() {
		p.after = nil
	}
	return p
}

// blanksAsNull takes "" for null, as the legacy SDK cannot tell them apart. Inside a list, a set or a
// sensitive value, and for what becomes unknown, Terraform does so for every provider.
func (p pair) blanksAsNull() pair {
	for _, side := range []**tree.Node{&p.before, &p.after} {
		if !p.modern && !p.untyped && (*side).Is(tree.String) && (*side).Text == "" {
			if *side = nil; !p.isAttribute {
				*side = &tree.Node{}
			}
		}
	}
	return p
}

func (p pair) deleted() pair {
	p.after, p.isSensitive, p.unknown = nil, false, false
	return p
}

func (p pair) created() pair {
	p.before, p.wasSensitive = nil, false
	return p
}

// containerAction is the action of a container before its members are compared.
func (p pair) containerAction() plan.Action {
	return actionOf(p.before.HasValue(), p.after.HasValue(), true)
}

func actionOf(existed, exists, same bool) plan.Action {
	switch {
	case exists && !existed:
		return plan.Create
	case existed && !exists:
		return plan.Delete
	case same:
		return plan.NoOp
	}
	return plan.Update
}

// Paths is a set of places in a value. Nil is the empty set.
type Paths struct {
	whole    bool
	children map[step]*Paths
}

type step struct {
	name  string
	index int
}

// Everything holds the whole value.
var Everything = &Paths{whole: true}

// NewPaths returns the set of these paths. One that leads into a set stands for the set.
func NewPaths(paths []cty.Path) *Paths {
	if len(paths) == 0 {
		return nil
	}
	root := new(Paths)
	for _, path := range paths {
		at := root
		for _, next := range path {
			name, index, ok := tree.Step(next)
			if !ok {
				break
			}
			if at.children == nil {
				at.children = map[step]*Paths{}
			}
			key := step{name, index}
			if at.children[key] == nil {
				at.children[key] = new(Paths)
			}
			at = at.children[key]
		}
		at.whole = true
	}
	return root
}

func (p *Paths) here() bool { return p != nil && p.whole }

func (p *Paths) child(key step) *Paths {
	if p == nil {
		return nil
	}
	return p.children[key]
}
