package driver

import (
	"bytes"
	"context"
	"fmt"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Visit is a few calls of the harness's own about an object, which need not be in any state.
type Visit struct {
	Type   string
	Object *state.Object
	Do     func(configured client.Provider, object client.Object)
}

// Visit makes the visits, several at once, with each provider configured as the job has it. It leaves
// out those whose provider fails. No CLI has a command for this, so it serves under every driver.
//
// Each object becomes an orphan in a plan that destroys only those. That plan configures their
// providers, reads nothing, and is cut short where it opens the object.
func (e Engine) Visit(ctx context.Context, job Job, visits []Visit) Diagnostics {
	given, diags := e.inputs(job)
	if diags.HasErrors() {
		return FromHCL(diags)
	}
	stored, byAttributes := job.State.Clone(), map[*byte]Visit{}
	options := engine.PlanOptions{Mode: plan.Destroy, Inputs: given, SkipRefresh: true, Validated: true}
	for i, visit := range visits {
		orphan := *visit.Object
		orphan.Attributes, orphan.Dependencies = bytes.Clone(orphan.Attributes), nil
		at := addr.AbsResource{Module: addr.Root, Resource: addr.Resource{Mode: addr.Managed, Type: visit.Type, Name: fmt.Sprint("plumbtest_", i)}}.Instance(addr.NoKey)
		stored.Objects[at.Current()], byAttributes[&orphan.Attributes[0]] = &orphan, visit
		options.Targets = append(options.Targets, addr.TargetOf(at))
	}
	_, diags = e.open(ctx, job, func(p client.Provider) client.Provider { return visited{p, byAttributes} }).Plan(ctx, stored, options)
	var failures Diagnostics
	for _, d := range FromHCL(diags).Errors() {
		if d.Summary != visitOver {
			failures = append(failures, d)
		}
	}
	return failures
}

const visitOver = "plumbtest has made its calls"

// visited knows the objects to visit by where their attributes lie in memory, as two may be alike.
type visited struct {
	client.Provider
	visits map[*byte]Visit
}

func (v visited) Upgrade(ctx context.Context, typeName string, stored client.Stored) (client.Object, client.Diagnostics) {
	object, diags := v.Provider.Upgrade(ctx, typeName, stored)
	if diags.HasErrors() || len(stored.JSON) == 0 {
		return object, diags
	}
	if visit, found := v.visits[&stored.JSON[0]]; found {
		visit.Do(v.Provider, object)
		diags = client.Diagnostics{{Summary: visitOver}}
	}
	return object, diags
}
