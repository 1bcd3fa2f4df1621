package planner

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
)

// managed plans a declared instance of a resource. importID is that of its import block, if any.
func (p *planner) managed(i *lifecycle.Instance, importID cty.Value) (diags hcl.Diagnostics) {
	prior := i.None()
	switch {
	case p.Stored.Objects[i.Addr] != nil:
		importID = cty.NilVal
		prior, diags = p.current(i, !p.SkipRefresh)
	case importID.Type() != cty.NilType:
		prior, diags = i.Import(importID)
	}
	if diags.HasErrors() {
		return diags
	}
	if p.Mode != plan.Normal {
		return slices.Concat(diags, p.remember(i, prior, false), p.unchanged(i, prior))
	}
	change, failures := p.change(i, prior)
	diags = slices.Concat(diags, failures, p.remember(i, prior, change != nil && change.Action == plan.NoOp))
	if change == nil {
		return diags
	}
	if importID.Type() != cty.NilType {
		if change.ImportID = lifecycle.ShownID(importID); importID.Type() != cty.String && !importID.ContainsMarked() {
			if change.ImportIdentity = prior.Identity.JSON; change.ImportIdentity == nil { // the provider's is complete
				change.ImportIdentity, _ = ctyjson.Marshal(importID, importID.Type())
			}
		}
	}
	p.decide(change)
	if diags = append(diags, p.protected(i, change)...); diags.HasErrors() {
		return diags
	}
	return append(diags, i.Conditions(eval.Postcondition)...)
}

func (p *planner) change(i *lifecycle.Instance, prior lifecycle.Object) (*plan.Change, hcl.Diagnostics) {
	triggered, diags := p.triggered(i)
	if diags = append(diags, i.Conditions(eval.Precondition)...); diags.HasErrors() {
		return nil, diags
	}
	var forced plan.Reason
	if triggered || p.replace[i.Addr.Instance] {
		forced = plan.ReplaceRequested
	}
	d, failures := i.Plan(prior, forced)
	if diags = append(diags, failures...); diags.HasErrors() {
		return nil, diags
	}
	if triggered {
		d.Reason = plan.ReplaceTriggered
	}
	i.Publish(d.After)
	return i.Change(d), diags
}

// unchanged takes an instance as it is, in a plan that only refreshes or destroys.
func (p *planner) unchanged(i *lifecycle.Instance, prior lifecycle.Object) hcl.Diagnostics {
	if prior.Exists() {
		i.Publish(prior)
	}
	if p.Mode == plan.RefreshOnly {
		return append(i.Conditions(eval.Precondition), i.Conditions(eval.Postcondition)...)
	}
	if !prior.Exists() || !p.doomed[i.Addr] {
		return nil
	}
	return p.delete(i, prior, "")
}

// current opens a stored object, refreshes it if asked, and notes any drift.
func (p *planner) current(i *lifecycle.Instance, refresh bool) (lifecycle.Object, hcl.Diagnostics) {
	previous, moved := p.Previous[i.Addr.Instance]
	opened, diags := i.Open(p.Stored.Objects[i.Addr], cmp.Or(previous, i.Addr.Instance))
	now := opened
	if refresh && !diags.HasErrors() {
		var failures hcl.Diagnostics
		now, failures = i.Refresh(opened)
		diags = append(diags, failures...)
	}
	if diags.HasErrors() || i.Addr.Deposed != "" {
		return now, diags
	}
	drift := lifecycle.Decision{Prior: opened, After: now}
	switch {
	case !now.Exists():
		drift.Action = plan.Delete
	case refresh && !contract.Same(opened.Value, now.Value):
		drift.Action = plan.Update
	case !moved || p.Mode != plan.RefreshOnly:
		return now, diags
	}
	change := i.Change(drift)
	if change.Private = nil; moved {
		change.Previous = previous
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan.Drift = append(p.plan.Drift, change)
	return now, diags
}

// remember puts an object in the prior state. Unless it is settled, it keeps its stored dependencies
// beside the configured ones: they order what happens to it, and are dropped when that is done.
func (p *planner) remember(i *lifecycle.Instance, o lifecycle.Object, settled bool) hcl.Diagnostics {
	object, diags := i.Store(o)
	if stored := p.Stored.Objects[i.Addr]; object != nil && stored != nil {
		object.Foreign = stored.Foreign
		switch {
		case i.Addr.Mode != addr.Managed:
		case i.Scope == nil:
			object.Dependencies, object.CreateBeforeDestroy = stored.Dependencies, stored.CreateBeforeDestroy
		case !settled && !slices.Equal(object.Dependencies, stored.Dependencies):
			merged := slices.Concat(object.Dependencies, stored.Dependencies)
			slices.SortFunc(merged, func(a, b addr.ConfigResource) int { return cmp.Compare(a.String(), b.String()) })
			object.Dependencies = slices.Compact(merged)
		}
	}
	p.keep(i.Addr, object)
	return diags
}

func (p *planner) delete(i *lifecycle.Instance, prior lifecycle.Object, reason plan.Reason) hcl.Diagnostics {
	if p.foreign(i).SkipDestroy {
		p.forget(i, prior, reason)
		return nil
	}
	d, diags := i.PlanDelete(prior)
	if diags.HasErrors() {
		return diags
	}
	d.Reason = reason
	change := i.Change(d)
	p.decide(change)
	return append(diags, p.protected(i, change)...)
}

func (p *planner) forget(i *lifecycle.Instance, prior lifecycle.Object, reason plan.Reason) {
	p.decide(i.Change(lifecycle.Decision{Action: plan.Forget, Reason: reason, Prior: prior, After: i.None()}))
}

func (p *planner) protected(i *lifecycle.Instance, c *plan.Change) hcl.Diagnostics {
	if i.Node == nil || !i.Node.Resource.PreventDestroy || i.Addr.Deposed != "" || !c.Action.Destroys() {
		return spared(c, p.foreign(i))
	}
	return providers.WithCause(client.Protected, problem.Error("Instance cannot be destroyed", &i.Node.Range,
		"The plan would destroy %s, which has prevent_destroy = true. Undo the change that causes it, leave the resource out with -target, or remove prevent_destroy.", i.Addr))
}
