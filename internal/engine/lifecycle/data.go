package lifecycle

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// PlanRead decides to read a data source during the apply.
func (i *Instance) PlanRead(config Configuration, reason plan.Reason) Decision {
	expected := client.Object{Value: contract.ProposeRead(i.schema.Object, config.Value)}
	return Decision{Action: plan.Read, Reason: reason, Prior: i.None(), After: i.object(expected, config.sensitive)}
}

// Read reads a data source whose configuration is known.
func (i *Instance) Read(config Configuration) (o Object, diags hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Applying, Action: plan.Read}, i.None())
	defer func() { done(o, diags) }()
	v, reported := i.client.ReadDataSource(i.context(), i.Addr.Type, client.DataSourceRequest{Config: config.Value, Meta: i.meta()})
	if diags = i.place(reported, v, config.sensitive); diags.HasErrors() {
		return i.None(), diags
	}
	if v.IsNull() {
		return i.None(), append(diags, i.fault("Provider produced null object", "read null without an error. This is a bug in the provider.")...)
	}
	o = i.object(client.Object{Value: v}, config.sensitive)
	return o, append(diags, i.blame("Provider produced invalid object", "read an object that cannot be stored", contract.JudgeKnown(i.schema.Object, v), o.Sensitive)...)
}
