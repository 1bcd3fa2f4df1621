package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Address is an address whose keys are expressions, such as a.b[each.key].id.
type Address []AddressStep

// AddressStep is either a fixed step or a key to evaluate.
type AddressStep struct {
	Fixed hcl.Traverser
	Key   *Expr
}

// address reads an expression that the loader has found to be an address.
func (s site) address(e hcl.Expression) Address {
	fixed := func(traversal hcl.Traversal) (steps Address) {
		for _, step := range traversal {
			steps = append(steps, AddressStep{Fixed: step})
		}
		return steps
	}
	switch e := e.(type) {
	case *hclsyntax.IndexExpr:
		return append(s.address(e.Collection), AddressStep{Key: s.expr(e.Key)})
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(s.address(e.Source), fixed(e.Traversal))
	}
	traversal, _ := hcl.AbsTraversalForExpr(e)
	return fixed(traversal)
}

// trigger links an element of replace_triggered_by. An attribute that the resource lacks never changes.
func (s site) trigger(e hcl.Expression) Trigger {
	t := Trigger{Address: s.address(e), Range: e.Range()}
	for _, traversal := range e.Variables() {
		if ref, diags := addr.ParseRef(traversal); !diags.HasErrors() && ref.Kind == addr.ResourceRef {
			t.Problems = s.uses([]hcl.Traversal{traversal[:len(traversal)-len(ref.Rest)]}, DependsOn).Problems
		}
	}
	return t
}

func (g *Graph) linkImports() {
	for _, block := range g.Config.Root.Imports {
		n := g.resources[block.Resource]
		if n == nil {
			continue // only a plan refuses it
		}
		ownEdges := len(n.SelfEdges)
		root := site{graph: g, node: n, module: g.Config.Root}
		forEach := root.expr(block.ForEach)
		if forEach != nil {
			root.keys = addr.Named
		}
		n.Imports = append(n.Imports, Import{root.address(block.To), root.expr(block.ID), forEach, block.ByIdentity, block.Range})
		n.SelfEdges = n.SelfEdges[:ownEdges] // what an import block says of its target orders nothing
	}
}
