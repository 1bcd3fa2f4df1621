package planner

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// data reads a data source now if it can, and otherwise plans to.
func (p *planner) data(i *lifecycle.Instance, awaited []addr.ConfigResource) hcl.Diagnostics {
	if p.Mode == plan.Destroy {
		i.Recall(p.Stored)
		return nil
	}
	diags := i.Conditions(eval.Precondition)
	if diags.HasErrors() {
		return diags
	}
	config, failures := i.Configuration()
	if diags = append(diags, failures...); diags.HasErrors() {
		return diags
	}
	reason := p.whyLater(i, config, awaited)
	switch {
	case reason != "" && p.Mode == plan.RefreshOnly:
		i.Recall(p.Stored)
		return diags
	case reason != "":
		d := i.PlanRead(config, reason)
		p.keep(i.Addr, nil)
		p.decide(i.Change(d))
		i.Publish(d.After)
		return append(diags, i.Conditions(eval.Postcondition)...)
	}
	read, failures := i.Read(config)
	if i.Node.Resource.Check != nil && p.Mode == plan.Normal {
		d := i.PlanRead(config, plan.ReadInCheck)
		if !failures.HasErrors() {
			d.After = read
		}
		p.decide(i.Change(d))
	}
	if diags = append(diags, failures...); diags.HasErrors() {
		return diags
	}
	i.Publish(read)
	return slices.Concat(diags, p.remember(i, read, true), i.Conditions(eval.Postcondition))
}

// whyLater returns why a data source cannot be read during the plan, or nothing if it can.
func (p *planner) whyLater(i *lifecycle.Instance, config lifecycle.Configuration, awaited []addr.ConfigResource) plan.Reason {
	if !config.Value.IsWhollyKnown() {
		return plan.ReadConfigUnknown
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, block := range awaited {
		// A change in another instance of the same module is no reason to wait.
		if changing := p.pending[block]; changing[i.Addr.Module] || len(changing) > 0 && block.Module != i.Node.Module.Path {
			return plan.ReadDependencyChange
		}
	}
	return ""
}
