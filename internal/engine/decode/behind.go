package decode

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// TraversalsBehind returns the references from which the value at a path is made, as Terraform judges
// that for a plan's relevant attributes. It looks into single blocks, but not into a collection of
// blocks: the whole collection counts as all of the block around it, and an element as nothing.
func (b *Body) TraversalsBehind(path cty.Path) (found []hcl.Traversal) {
	if len(path) == 0 {
		return b.Traversals()
	}
	name, _ := schema.StepName(path[0])
	i, known := b.layout.index[name]
	if !known {
		return nil
	}
	switch field, w := b.layout.fields[i], b.written[i]; {
	case w.argument != nil:
		return w.argument.Expr.Variables()
	case field.Block && field.IsCollection() && len(path) == 1:
		return b.Traversals()
	case field.Block && !field.IsCollection():
		for _, nested := range w.blocks {
			if nested.dynamic != nil {
				found = append(found, nested.dynamic.forEach.Variables()...)
			}
			found = append(found, nested.body.TraversalsBehind(path[1:])...)
		}
	}
	return found
}

// OnlyWhenGenerated reports whether a place is in the content of a dynamic block, and so is evaluated
// only if that generates a block.
func (b *Body) OnlyWhenGenerated(at hcl.Range) bool { return b.holds(at, false) }

func (b *Body) holds(at hcl.Range, generated bool) bool {
	for _, w := range b.written {
		if generated && w.argument != nil && w.argument.Range.Overlaps(at) {
			return true
		}
		for _, nested := range w.blocks {
			if nested.body.holds(at, generated || nested.dynamic != nil) {
				return true
			}
		}
	}
	return false
}
