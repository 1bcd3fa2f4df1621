package engine

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/explain"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// GraphOptions says what to draw.
type GraphOptions struct {
	Full       bool // variables, locals, outputs, modules and providers too
	DrawCycles bool // a cycle is then a warning
}

// Graph returns the dependencies in Graphviz's DOT language.
func (e *Engine) Graph(ctx context.Context, options GraphOptions) (string, hcl.Diagnostics) {
	g, diags := e.build(ctx, graph.Options{Planning: true})
	if g == nil || diags.HasErrors() && !options.DrawCycles {
		return "", diags
	}
	if options.Full || options.DrawCycles {
		return g.FullDOT(options.DrawCycles), problem.Soften(diags)
	}
	return g.ResourceDOT(), diags
}

// Explain plans, and traces why the value at an address is unknown or why its object is replaced.
func (e *Engine) Explain(ctx context.Context, stored *state.State, options PlanOptions, address string) (string, hcl.Diagnostics) {
	defer e.endCommand()
	asked, diags := explain.ParseAddress(address)
	if diags.HasErrors() {
		return "", diags
	}
	p, values, diags := e.plan(ctx, stored, options)
	if p == nil || ctx.Err() != nil {
		return "", diags
	}
	var text string
	diags = problem.Guard(asked, func() (left hcl.Diagnostics) {
		text, left = explain.Trace(p, values, diags, asked)
		return left
	})
	return text, diags
}
