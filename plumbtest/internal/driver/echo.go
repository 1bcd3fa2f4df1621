package driver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

const echoFile = "plumbtest_echo.tf"

// Echo is a driver that finds out what the ephemeral resources of the root module give. It hands them
// to a provider of its own, with a resource to create so that plan and apply both configure it, and
// takes that resource out of the plans and states that it returns.
type Echo struct {
	Driver
	heard atomic.Pointer[cty.Value]
}

// Opened returns the values that the last plan or apply met, by the address of their block.
func (e *Echo) Opened() map[string]cty.Value {
	if heard := e.heard.Load(); heard != nil && heard.IsKnown() && !heard.IsNull() {
		return heard.AsValueMap()
	}
	return nil
}

// Plan implements [Driver].
func (e *Echo) Plan(ctx context.Context, job Job) (*Plan, workspace.Trace) {
	var members strings.Builder
	for at := range job.Config.Root.Resources {
		if at.Mode == addr.Ephemeral {
			fmt.Fprintf(&members, "    %q = %s\n", at.String(), at)
		}
	}
	if members.Len() == 0 || job.Mode != plan.Normal {
		return e.Driver.Plan(ctx, job)
	}
	echoing, err := job.amend(func(files map[string]string) {
		files[echoFile] = fmt.Sprintf("provider %q {\n  values = {\n%s  }\n}\nresource %q \"ephemerals\" {}\n", echoProvider, &members, echoType)
	})
	if err != nil {
		return nil, failure(cannotAmend, err)
	}
	whole, trace := e.echoing().Plan(ctx, echoing)
	if trace.Failed() {
		return nil, withoutEcho(trace)
	}
	shown := *whole.Plan
	shown.Changes = slices.DeleteFunc(slices.Clone(shown.Changes), func(c *plan.Change) bool { return c.Addr.Type == echoType })
	return &Plan{Plan: &shown, Job: job, saved: whole.saved, whole: whole}, withoutEcho(trace)
}

// Apply implements [Driver].
func (e *Echo) Apply(ctx context.Context, p *Plan) (*state.State, workspace.Trace) {
	if p.whole == nil {
		return e.Driver.Apply(ctx, p)
	}
	e.heard.Store(nil)
	applied, trace := e.echoing().Apply(ctx, p.whole)
	applied = applied.Clone()
	maps.DeleteFunc(applied.Objects, func(at addr.Object, _ *state.Object) bool { return at.Type == echoType })
	return applied, withoutEcho(trace)
}

func (e *Echo) echoing() Driver { return e.with(echoProvider, e.provider()) }

func (e *Echo) provider() *Provider {
	return Server6(echoProvider, func() tfprotov6.ProviderServer { return echoServer{heard: &e.heard} })
}

// withoutEcho drops warnings that the test did not cause, as of a deprecated attribute that is passed on.
func withoutEcho(trace workspace.Trace) workspace.Trace {
	trace.Diagnostics = slices.DeleteFunc(trace.Diagnostics, func(d *hcl.Diagnostic) bool {
		return d.Severity == hcl.DiagWarning && d.Subject != nil && d.Subject.Filename == echoFile
	})
	return trace
}
