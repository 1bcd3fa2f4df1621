package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Address evaluates the keys of an address. summary is that of the error for a key that is not one.
func (s *Scope) Address(address graph.Address, b Bindings, summary string) (hcl.Traversal, hcl.Diagnostics) {
	traversal := make(hcl.Traversal, len(address))
	for i, step := range address {
		if traversal[i] = step.Fixed; step.Key == nil {
			continue
		}
		key, diags := s.Expr(step.Key, b)
		if diags.HasErrors() {
			return nil, diags
		}
		if !key.IsKnown() && s.evaluator.Phase == Validating {
			return nil, nil
		}
		if _, err := addr.KeyOf(key); err != nil {
			return nil, problem.Error(summary, step.Key.Range().Ptr(), "This key must be known before apply, and neither null nor sensitive: %s.", err)
		}
		traversal[i] = hcl.TraverseIndex{Key: key, SrcRange: step.Key.Range()}
	}
	return traversal, nil
}
