package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

// shape says how a Change is printed.
type shape uint8

const (
	primitive shape = iota
	unknown
	sensitive
	writeOnly
	retyped
	object
	mapping
	list
	set
	block
	sensitiveBlock
)

// Change is the comparison of two values.
type Change struct {
	Action  plan.Action // NoOp, Create, Update or Delete
	shape   shape
	replace bool // it forces replacement
	nested  bool // it is a nested attribute, which is printed a little otherwise than a plain one

	before, after             *tree.Node // of a primitive
	wasSensitive, isSensitive bool
	hidden                    plan.Action // of what a sensitive value hides
	from, to                  *Change     // both sides of what is retyped; what an unknown was
	members                   []member    // attributes or elements
	blocks                    []member
}

type member struct {
	name  string // as printed; empty in a list or set
	label string // of a block in a map, as printed
	*Change
}

func (p pair) container(shape shape) *Change {
	return &Change{shape: shape, Action: p.containerAction(), replace: p.replace.here()}
}

func (c *Change) add(name string, child *Change) {
	c.members = append(c.members, member{name: name, Change: child})
	c.absorb(child.Action)
}

func (c *Change) absorb(child plan.Action) {
	if child != plan.NoOp && child != c.Action {
		c.Action = plan.Update
	}
}

// Output compares the values of an output, by their content alone. Null is absent.
func Output(before, after *tree.Node) *Change {
	p := newPair(before, after).withoutNulls()
	p.modern = true
	return guarded(p, compareUntyped)
}

// Value is a value that does not change.
func Value(value *tree.Node, ty cty.Type) *Change { return compareTyped(newPair(value, value), ty) }

// guarded deals with a sensitive or unknown pair, and leaves any other to compare.
func guarded(p pair, compare func(pair) *Change) *Change {
	p = p.blanksAsNull()
	if p.wasSensitive || p.isSensitive {
		inner := p
		inner.wasSensitive, inner.isSensitive, inner.modern, inner.concealed = false, false, false, true
		return conceal(guarded(inner, compare).Action, p)
	}
	if !p.unknown {
		return compare(p)
	}
	c := &Change{shape: unknown, Action: actionOf(p.before != nil, true, !p.before.HasValue()), replace: p.replace.here()}
	if p.before.HasValue() {
		old := p.deleted()
		old.attributesUnknown, old.modern = true, false
		c.from = compare(old.blanksAsNull())
	}
	return c
}

func conceal(action plan.Action, p pair) *Change {
	c := &Change{shape: sensitive, Action: action, hidden: action, replace: p.replace.here(), wasSensitive: p.wasSensitive, isSensitive: p.isSensitive}
	if action == plan.NoOp && p.wasSensitive != p.isSensitive && (p.before != nil || p.after != nil) {
		c.Action = plan.Update
	}
	return c
}

func compareTyped(p pair, ty cty.Type) *Change {
	return guarded(p, func(p pair) *Change {
		switch {
		case ty.IsPrimitiveType():
			return comparePrimitives(p)
		case ty.IsObjectType():
			c := p.container(object)
			types := ty.AttributeTypes()
			for _, name := range p.keys() {
				child := p.member(name).withoutNulls()
				c.addAttribute(name, child, compareTyped(child, types[name]))
			}
			return c
		case ty.IsTupleType():
			c := p.container(list)
			for i, element := range ty.TupleElementTypes() {
				c.add("", compareTyped(p.element(i, i), element))
			}
			return c
		case !ty.IsCollectionType():
			return compareUntyped(p)
		}
		element := func(p pair) *Change { return compareTyped(p, ty.ElementType()) }
		switch {
		case ty.IsMapType():
			return compareMaps(p, element)
		case ty.IsSetType():
			return compareSets(p, element)
		}
		return compareLists(p, element, func(*tree.Node) bool { return ty.ElementType().IsObjectType() })
	})
}

// addAttribute leaves out an attribute that is null on both sides.
func (c *Change) addAttribute(name string, p pair, child *Change) {
	if child.Action != plan.NoOp || p.before != nil || p.after != nil {
		c.add(Name(name), child)
	}
}

func comparePrimitives(p pair) *Change {
	before, after := p.before, p.after
	same := before == after || before != nil && after != nil && before.Kind == after.Kind && before.Text == after.Text
	return &Change{Action: actionOf(before != nil, after != nil, same), replace: p.replace.here(), before: before, after: after}
}

// compareUntyped compares outputs, dynamic attributes and JSON documents, in which an object and a
// map, or a list and a set, are alike.
func compareUntyped(p pair) *Change {
	p.untyped = true
	return guarded(p, func(p pair) *Change {
		p.replace = nil
		if p.before == nil || p.after == nil || p.before.Kind == p.after.Kind {
			return compareAlike(p)
		}
		return &Change{shape: retyped, Action: plan.Update, from: compareAlike(p.deleted()), to: compareAlike(p.created())}
	})
}

func compareAlike(p pair) *Change {
	switch {
	case p.before.Is(tree.Array) || p.after.Is(tree.Array):
		return compareLists(p, compareUntyped, func(n *tree.Node) bool { return n.Kind == tree.Object })
	case p.before.Is(tree.Object) || p.after.Is(tree.Object):
		c := p.container(object)
		for _, name := range p.keys() {
			c.add(Name(name), compareUntyped(p.member(name)))
		}
		return c
	}
	return comparePrimitives(p)
}

// keys returns the keys of both sides, sorted.
func (p pair) keys() []string {
	switch {
	case !p.before.HasValue() && !p.after.HasValue():
		return nil
	case !p.before.HasValue():
		return p.after.Keys
	case !p.after.HasValue() || slices.Equal(p.before.Keys, p.after.Keys):
		return p.before.Keys
	}
	keys := slices.Concat(p.before.Keys, p.after.Keys)
	slices.Sort(keys)
	return slices.Compact(keys)
}
