package diff

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Resource compares two values of a resource. Only the relevant places count as changed, and those
// to replace are flagged.
func Resource(body *schema.Object, before, after *tree.Node, replace, relevant *Paths) *Change {
	p := newPair(before, after).withoutNulls()
	p.replace, p.relevant = replace, relevant
	return compareBlock(p, body)
}

// isModern reports whether the legacy SDK could not have declared a field.
func isModern(f *schema.Field) bool {
	if f.Block {
		return f.Nesting == schema.Map || f.Nesting == schema.Group
	}
	return f.Nesting != schema.Leaf || f.Type.IsObjectType() || f.Type.IsTupleType() || f.Type.HasDynamicTypes()
}

func compareBlock(p pair, body *schema.Object) *Change {
	p.modern = p.modern || slices.ContainsFunc(body.Fields, isModern)
	c := guarded(p, func(p pair) *Change { return compareFields(p, body, block) })
	if c.shape == sensitive {
		c.shape = sensitiveBlock
	}
	return c
}

func compareFields(p pair, body *schema.Object, shape shape) *Change {
	c := p.container(shape)
	c.nested, c.members = true, make([]member, 0, len(body.Fields))
	var unstored []*Change
	for _, field := range body.Fields {
		child := p.member(field.Name).withoutNulls()
		switch {
		case field.Block:
			c.addBlocks(field, child)
		case field.WriteOnly:
			unstored = append(unstored, &Change{shape: writeOnly, replace: c.replace && shape == block})
			c.add(Name(field.Name), unstored[len(unstored)-1])
		default:
			child.unknown = child.unknown || p.attributesUnknown
			c.addAttribute(field.Name, child, compareAttribute(child, field))
		}
	}
	// A write-only attribute has no value to compare, so it comes and goes with its object.
	for _, attribute := range unstored {
		if c.Action != plan.Update {
			attribute.Action = c.Action
		}
	}
	for _, nested := range c.blocks {
		if nested.shape == unknown {
			nested.Action = c.Action
		}
	}
	return c
}

func compareAttribute(p pair, field *schema.Field) *Change {
	if field.Nesting == schema.Leaf {
		return compareTyped(p, field.Type)
	}
	fields := func(p pair) *Change { return compareFields(p, field.Object, object) }
	if field.Nesting == schema.Single {
		return guarded(p, fields)
	}
	return guarded(p, func(p pair) *Change {
		return compareNested(p, field.Nesting, func(p pair) *Change { return guarded(p, fields) })
	})
}

func compareNested(p pair, nesting schema.Nesting, element func(pair) *Change) (c *Change) {
	switch nesting {
	case schema.Map:
		c = compareMaps(p, element)
	case schema.Set:
		c = compareSets(p, element)
	default:
		c = compareByIndex(p, element)
	}
	c.nested = true
	return c
}

func (c *Change) addBlocks(field *schema.Field, p pair) {
	name := Name(field.Name)
	element := func(p pair) *Change { return compareBlock(p, field.Object) }
	if field.Nesting == schema.Single || field.Nesting == schema.Group {
		if only := element(p); only.Action != plan.NoOp || p.before != nil || p.after != nil {
			c.blocks = append(c.blocks, member{name: name, Change: only})
			c.absorb(only.Action)
		}
		return
	}
	all := compareNested(p, field.Nesting, element)
	if p.unknown {
		pending := &Change{shape: unknown, Action: actionOf(p.before != nil, true, false)}
		all.members = slices.Insert(all.members, 0, member{Change: pending})
		c.absorb(pending.Action)
	}
	c.absorb(all.Action)
	for _, each := range all.members {
		each.name, each.label = name, each.name
		if p.wasSensitive && each.Action != plan.Create || p.isSensitive && each.Action != plan.Delete {
			each.Change = conceal(each.Action, p)
			each.shape = sensitiveBlock
			c.absorb(each.Action)
		}
		each.replace = each.replace || all.replace
		c.blocks = append(c.blocks, each)
	}
}
