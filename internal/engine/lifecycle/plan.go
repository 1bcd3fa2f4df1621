package lifecycle

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

const invalidPlan = "Provider produced invalid plan"

// Decision is what should become of an instance.
type Decision struct {
	Action       plan.Action
	Reason       plan.Reason
	ReplacePaths []cty.Path
	Prior, After Object
	Config       Configuration
}

// Change returns the decision as a plan holds it.
func (i *Instance) Change(d Decision) *plan.Change {
	return &plan.Change{
		Addr: i.Addr, Previous: i.Addr.Instance, Provider: i.Provider,
		Diff:   plan.Diff{Action: d.Action, Before: d.Prior.Value, After: d.After.Value, BeforeSensitive: d.Prior.Sensitive, AfterSensitive: d.After.Sensitive},
		Reason: d.Reason, ReplacePaths: d.ReplacePaths, Private: d.After.Private,
		AfterIdentity: d.After.Identity.JSON, IdentityVersion: d.After.Identity.Version,
		FromImportID: i.fromImportID(d.Prior.Value),
	}
}

// Plan decides how to bring an object, or the lack of one, to its configuration. A reason in forced
// replaces the object whatever has changed.
func (i *Instance) Plan(prior Object, forced plan.Reason) (Decision, hcl.Diagnostics) {
	config, diags := i.Configuration()
	if diags.HasErrors() {
		return Decision{}, diags
	}
	d := Decision{Prior: prior, Config: config}
	if prior.Tainted {
		prior = i.None()
	}
	planned, sensitive, failures := i.propose(prior, config)
	if diags = append(diags, failures...); diags.HasErrors() {
		return d, diags
	}
	d.After = i.object(planned.Object, sensitive)
	if !prior.Exists() {
		if d.Action = plan.Create; d.Prior.Tainted {
			d.Action, d.Reason = i.replacement(), plan.ReplaceTainted
		}
		return d, diags
	}
	if d.ReplacePaths, failures = i.changedAmong(planned.RequiresReplace, prior.Value, planned.Value); failures.HasErrors() {
		return d, append(diags, failures...)
	}
	switch {
	case forced != "" || len(d.ReplacePaths) > 0:
		d.Action, d.Reason = i.replacement(), cmp.Or(forced, plan.ReplaceCannotUpdate)
		fresh := i.None()
		fresh.Private, fresh.Identity = planned.Private, planned.Identity // as Terraform does, though the object is null
		planned, _, failures = i.propose(fresh, config)
		d.After = i.object(planned.Object, slices.Concat(sensitive, config.sensitive))
		if failures.HasErrors() { // the warnings would be repeats
			diags = append(diags, failures...)
		}
	case !contract.Same(prior.Value, planned.Value) || !slices.EqualFunc(prior.Sensitive, d.After.Sensitive, cty.Path.Equals):
		d.Action = plan.Update
	}
	return d, diags
}

func (i *Instance) replacement() plan.Action {
	if i.CreatesFirst {
		return plan.CreateThenDelete
	}
	return plan.DeleteThenCreate
}

// propose makes one Plan call and judges its answer. It also returns where the configuration is sensitive.
func (i *Instance) propose(prior Object, c Configuration) (client.Planned, []cty.Path, hcl.Diagnostics) {
	block, o := i.Node.Resource, i.schema.Object
	config, secret := c.Value, c.secrets
	ignores := prior.Exists() && (block.IgnoreAll || len(block.IgnoreChanges) > 0)
	switch {
	case ignores && block.IgnoreAll:
		config, secret.sensitive = configurable(o, prior.Value), prior.Sensitive
	case ignores:
		config, secret = unmark(i.ignoring(prior.marked(), c.marked))
	}
	planned, reported := i.client.Plan(i.context(), i.Addr.Type, client.PlanRequest{
		Prior: prior.Object, Config: config, Proposed: contract.Propose(o, prior.Value, config), Meta: i.meta(),
	})
	diags := i.place(reported, planned.Value, secret.sensitive)
	switch {
	case diags.HasErrors():
	case planned.Value.IsNull() || !planned.Value.IsKnown():
		diags = append(diags, i.fault(invalidPlan, "planned no object where one is configured. This is a bug in the provider.")...)
	case !planned.Legacy:
		if breaches := contract.JudgePlan(o, prior.Value, config, planned.Value); len(breaches) > 0 {
			diags = append(diags, i.blame(invalidPlan, "planned what the configuration does not allow", breaches,
				prior.Sensitive, sensitivePaths(o, config, secret.all()), o.SensitivePaths(planned.Value))...)
		}
	case ignores && block.IgnoreAll:
		planned.Value = prior.Value
	case ignores:
		// The legacy SDK may plan a value of its own for an argument, such as a default.
		planned.Value = i.ignoring(prior.Value, planned.Value)
	}
	if planned.Legacy && !diags.HasErrors() {
		planned.Value = o.NullWriteOnly(planned.Value)
	}
	return planned, secret.sensitive, diags
}

// changedAmong returns the paths at which a provider asks for replacement and the value may differ.
func (i *Instance) changedAmong(paths []cty.Path, prior, planned cty.Value) ([]cty.Path, hcl.Diagnostics) {
	var changed []cty.Path
	for _, path := range paths {
		before, notBefore := hcl.ApplyPath(prior, path, nil)
		after, notAfter := hcl.ApplyPath(planned, path, nil)
		switch {
		case notBefore.HasErrors() && notAfter.HasErrors():
			return nil, i.fault(invalidPlan, "asked for replacement because of %s, which is in neither the stored nor the planned object. This is a bug in the provider.", i.run.Secrets.Hide(schema.FormatPath(path)))
		case notBefore.HasErrors():
			before = cty.NullVal(after.Type())
		case notAfter.HasErrors():
			after = cty.NullVal(before.Type())
		}
		if !contract.Same(before, after) || i.schema.WriteOnlyAt(path) {
			changed = append(changed, path)
		}
	}
	slices.SortFunc(changed, func(a, b cty.Path) int { return cmp.Compare(schema.FormatPath(a), schema.FormatPath(b)) })
	return slices.CompactFunc(changed, cty.Path.Equals), nil
}

// PlanDelete decides to delete an object, which its provider may refuse.
func (i *Instance) PlanDelete(prior Object) (Decision, hcl.Diagnostics) {
	d := Decision{Action: plan.Delete, Prior: prior, After: i.None()}
	d.After.Private = prior.Private
	if !i.run.Graph.Provider(i.Provider).ProviderSchema.PlansDestroy {
		return d, nil
	}
	planned, reported := i.client.Plan(i.context(), i.Addr.Type, client.PlanRequest{Prior: prior.Object, Config: d.After.Value, Proposed: d.After.Value, Meta: i.meta()})
	diags := i.place(reported, prior.Value, prior.Sensitive)
	if !planned.Value.IsNull() {
		diags = append(diags, i.fault(invalidPlan, "planned an object where the plan is to destroy it. This is a bug in the provider.")...)
	}
	d.After.Private, d.After.Identity = planned.Private, planned.Identity
	return d, diags
}
