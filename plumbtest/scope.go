package plumbtest

import (
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// scopeOf returns what expressions see of a state, with the ephemeral values of the last apply.
func (w *Workspace) scopeOf(s *state.State) (inspect.Scope, error) {
	scope, err := inspect.OfState(w.schemas, s, w.applied.Config)
	scope.AddEphemeral(w.schemas, w.applied.Config, w.opened)
	scope.Host = expressionHost{w}
	return scope, err
}

func (w *Workspace) eval(expr hcl.Expression) (cty.Value, error) {
	scope, err := w.scopeOf(w.state)
	if err != nil {
		return cty.NilVal, err
	}
	return scope.Eval(expr)
}

// expressionHost is a workspace as a [inspect.Host].
type expressionHost struct{ w *Workspace }

func (h expressionHost) Function(name string) (function.Function, func() error, error) {
	provider, short := splitFunction(name)
	return h.w.providers.Function(context.Background(), addr.ImpliedProvider(provider), short)
}

func (h expressionHost) Identities() error {
	if release, lacks := driver.WithoutIdentities(h.w.driver); lacks {
		return unsupported(release + " has no resource identities, which came with 1.12")
	}
	return nil
}

// splitFunction takes provider::edge::parse_id apart.
func splitFunction(name string) (provider, short string) {
	provider, short, _ = strings.Cut(strings.TrimPrefix(name, "provider::"), "::")
	return provider, short
}
