package lifecycle

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

const (
	inconsistentPlan   = "Provider produced inconsistent final plan"
	inconsistentResult = "Provider produced inconsistent result after apply"
	invalidResult      = "Provider returned invalid result object after apply"
)

// Replan plans a create or update again, now that the configuration is known, and holds the
// provider to the saved change. prior does not exist for a create, or for the create of a replacement.
func (i *Instance) Replan(prior Object, saved *plan.Change) (Decision, hcl.Diagnostics) {
	d, diags := i.Plan(prior, "")
	switch {
	case diags.HasErrors():
	case !d.Config.Value.IsWhollyKnown():
		diags = append(diags, i.stillUnknown()...)
	case d.Action.IsReplace():
		diags = append(diags, i.fault(inconsistentPlan,
			"planned an update, and now that the values are known it asks for a replacement. This is a bug in the provider: it must ask already while the value is unknown.")...)
	default:
		diags = append(diags, i.blame(inconsistentPlan, "changed its plan once the values were known",
			contract.JudgeFinalPlan(i.schema.Object, saved.After, d.After.Value), saved.AfterSensitive, d.After.Sensitive)...)
	}
	return d, diags
}

func (i *Instance) stillUnknown() hcl.Diagnostics {
	cause := "a value that this run does not compute. `plumb explain` shows where it comes from."
	if i.run.Targeted {
		cause = "an object that this run leaves out. Plan without -target, or target that object too."
	}
	return problem.Error("Configuration contains unknown value", i.block(), "%s still has an unknown argument, because it refers to %s", i.Addr, cause)
}

// ReadNow reads a data source that the plan put off.
func (i *Instance) ReadNow() (Object, hcl.Diagnostics) {
	config, diags := i.Configuration()
	if !diags.HasErrors() && !config.Value.IsWhollyKnown() {
		diags = append(diags, i.stillUnknown()...)
	}
	if diags.HasErrors() {
		return i.None(), diags
	}
	o, more := i.Read(config)
	return o, append(diags, more...)
}

// Save records what exists at an instance's address. failed says that the operation did not succeed.
type Save func(o Object, failed bool) hcl.Diagnostics

// Apply creates or updates an object, and runs a new one's provisioners. Whatever exists afterwards
// goes to save before anything else happens.
func (i *Instance) Apply(d Decision, save Save) (o Object, diags hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Applying, Action: d.Action}, d.Prior)
	defer func() { done(o, diags) }()
	if d.Action == plan.Update && contract.Same(d.Prior.Value, d.After.Value) {
		o = d.Prior
		o.Sensitive = d.After.Sensitive // all that changes
		return o, save(o, false)
	}
	o, diags = i.send(d)
	if !o.Exists() {
		return o, diags
	}
	provision := d.Action == plan.Create && !diags.HasErrors() && hasProvisioners(i.Node.Provisioners, false)
	// An object stays tainted until it is provisioned, in case this process dies meanwhile.
	o.Tainted = d.Action == plan.Create && (diags.HasErrors() || provision)
	if diags = append(diags, save(o, diags.HasErrors())...); diags.HasErrors() || !provision {
		return o, diags
	}
	i.Publish(o)
	if diags = append(diags, i.provision(i.Node.Provisioners, false)...); diags.HasErrors() {
		return o, diags
	}
	o.Tainted = false
	return o, append(diags, save(o, false)...)
}

// send makes the Apply call of a create or update, and judges its answer.
func (i *Instance) send(d Decision) (Object, hcl.Diagnostics) {
	applied, reported := i.client.Apply(i.context(), i.Addr.Type, client.ApplyRequest{Prior: d.Prior.Value, Config: d.Config.Value, Planned: d.After.Object, Meta: i.meta()})
	diags := i.place(reported, applied.Value, d.After.Sensitive)
	if applied.Value.IsNull() || !applied.Value.IsKnown() {
		if !diags.HasErrors() {
			diags = append(diags, i.fault(inconsistentResult, "returned no object and no error. This is a bug in the provider: an object that it made is not in the state.")...)
		}
		return i.None(), diags
	}
	if applied.Legacy {
		applied.Value = i.schema.NullWriteOnly(applied.Value)
	}
	o := i.object(applied.Object, d.After.Sensitive)
	if breaches := contract.JudgeKnown(i.schema.Object, o.Value); len(breaches) > 0 {
		diags = append(diags, i.blame(invalidResult, "returned values that cannot be stored, which are stored as null", breaches, o.Sensitive, d.Config.all())...)
		o.Value = i.schema.NullWriteOnly(cty.UnknownAsNull(o.Value))
	}
	if !diags.HasErrors() && !applied.Legacy {
		diags = append(diags, i.blame(inconsistentResult, "returned something other than it planned",
			contract.JudgeResult(i.schema.Object, d.After.Value, o.Value), o.Sensitive, d.After.Sensitive)...)
	}
	return o, diags
}

// Delete runs an object's destroy-time provisioners and deletes it. What is left of it goes to save, if that has changed.
func (i *Instance) Delete(prior Object, private []byte, save Save) (diags hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Applying, Action: plan.Delete}, prior)
	defer func() { done(i.None(), diags) }()
	if diags = i.provisionAtDestroy(prior); diags.HasErrors() {
		return diags
	}
	none := i.None().Value
	applied, reported := i.client.Apply(i.context(), i.Addr.Type, client.ApplyRequest{
		Prior: prior.Value, Config: none, Planned: client.Object{Value: none, Private: private, Identity: prior.Identity}, Meta: i.meta(),
	})
	diags = append(diags, i.place(reported, prior.Value, prior.Sensitive)...)
	if applied.Value.IsNull() || !applied.Value.IsKnown() {
		if diags.HasErrors() {
			return diags
		}
		return append(diags, save(i.None(), false)...)
	}
	if !diags.HasErrors() {
		diags = append(diags, i.fault(invalidResult, "returned an object from a delete, so it is kept in the state. This is a bug in the provider.")...)
	}
	applied.Value = i.schema.NullWriteOnly(cty.UnknownAsNull(applied.Value))
	left := i.object(applied.Object, prior.Sensitive)
	left.Tainted = prior.Tainted
	return append(diags, save(left, true)...)
}
