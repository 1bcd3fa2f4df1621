package trial

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// call is a call of the provider, with the questions that trials ask of one.
type call struct{ client.Call }

// unpack returns the calls of a command, and the engine's diagnostics, which hide secrets.
func unpack(trace workspace.Trace) ([]call, hcl.Diagnostics) {
	calls := make([]call, len(trace.Calls))
	for i, c := range trace.Calls {
		calls[i] = call{c.Call}
	}
	return calls, trace.Diagnostics
}

// planFiles plans a configuration, and unpacks the trace.
func planFiles(ctx context.Context, w *workspace.Workspace, files map[string]string) (*plan.Plan, []call, hcl.Diagnostics) {
	p, trace := w.PlanFiles(ctx, files)
	calls, diags := unpack(trace)
	return p, calls, diags
}

// cutShort reports whether the provider did not finish the call, so that nobody knows what it did.
func (c call) cutShort() bool {
	return slices.ContainsFunc(c.Diagnostics, isCrash) || c.Diagnostics.Has(client.TimedOut)
}

// refused reports whether the provider chose to answer with an error.
func (c call) refused() bool {
	return !c.cutShort() && slices.ContainsFunc(c.Diagnostics, func(d client.Diagnostic) bool {
		return !d.Warning && d.Cause != client.InvalidResult && d.Summary != summaries.DifferentValue
	})
}

// withheld reports whether the error is the ledger's, and not the provider's.
func (c call) withheld() bool { return c.Diagnostics.Has(client.Withheld) }

// said returns the provider's first error that begins with one of the texts. SDKv2 puts a whole text in a summary.
func (c call) said(starts ...string) (client.Diagnostic, bool) {
	for _, d := range c.Diagnostics {
		if !d.Warning && slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(d.Summary, start) }) {
			return d, true
		}
	}
	return client.Diagnostic{}, false
}

// last returns the last call of a method that was not about a delete.
func last(calls []call, m client.Method) (call, bool) {
	for _, c := range slices.Backward(calls) {
		if c.Method == m && (m != client.Plan && m != client.Apply || !c.Config.IsNull()) {
			return c, true
		}
	}
	return call{}, false
}
