package plumbtest

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// scopeOf returns what expressions see of a state, with the ephemeral values of the last apply.
func (w *Workspace) scopeOf(s *state.State) (inspect.Scope, error) {
	scope, err := inspect.OfState(w.providers.Schema, s, w.applied.Config)
	scope.AddEphemeral(w.providers.Schema, w.applied.Config, w.opened)
	scope.Host = w.driver
	return scope, err
}

func (w *Workspace) eval(expr hcl.Expression) (cty.Value, error) {
	scope, err := w.scopeOf(w.state)
	if err != nil {
		return cty.NilVal, err
	}
	return scope.Eval(expr)
}
