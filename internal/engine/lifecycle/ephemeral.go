package lifecycle

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// A provider that asks for renewal in the past would otherwise be asked without a pause.
const shortestRenewal = 10 * time.Millisecond

// eachInstance does some work for each instance of a block that is not stored, and reports whether it succeeded.
func (r *Run) eachInstance(n *graph.Node, work func(*Instance) hcl.Diagnostics) bool {
	var instances []*Instance
	return r.Try(n, func() (diags hcl.Diagnostics) {
		if diags = n.SelfReferences(n.Count, n.ForEach, &graph.Expr{Uses: n.Body.Uses}); !diags.HasErrors() {
			instances, diags = r.Instances(n)
		}
		return diags
	}) && r.Each(len(instances), func(index int) bool {
		i := instances[index]
		return r.Try(&i.Addr, func() hcl.Diagnostics { return work(i) })
	})
}

// open opens an ephemeral resource until the end of the walk. It leaves the value unknown if the configuration is.
func (i *Instance) open() hcl.Diagnostics {
	i.Publish(Object{Object: client.Object{Value: unknownObject(i.schema.Object).Mark(marks.Ephemeral)}})
	if targets := i.run.Targets; i.Node.IsTarget(targets) && !addr.Targeted(targets, i.Addr.Instance) {
		return nil // the targets name other instances of its module
	}
	diags := i.Conditions(eval.Precondition)
	if diags.HasErrors() {
		return diags
	}
	config, failures := i.Configuration()
	if diags = append(diags, failures...); diags.HasErrors() || !config.Value.IsWhollyKnown() {
		return diags
	}
	done := i.announce(plan.Event{Phase: plan.Leasing, Action: plan.Open}, i.None())
	v, lease, reported := i.client.OpenEphemeral(i.context(), i.Addr.Type, config.Value)
	i.noteOpened(v)
	diags = append(diags, i.place(reported, config.Value, config.all())...)
	if done(i.None(), diags); diags.HasErrors() {
		return diags
	}
	i.hold(lease, config)
	if v.IsNull() {
		return append(diags, i.fault("Provider produced invalid ephemeral resource instance", "opened null without an error. This is a bug in the provider.")...)
	}
	breaches := slices.Concat(contract.JudgeKnown(i.schema.Object, v), contract.JudgePlan(i.schema.Object, i.None().Value, config.Value, v))
	if len(breaches) > 0 {
		return append(diags, i.blame("Provider produced invalid ephemeral resource instance", "opened something that its configuration does not allow", breaches, wholly)...)
	}
	i.Publish(Object{Object: client.Object{Value: v.Mark(marks.Ephemeral)}, Sensitive: config.sensitive})
	return append(diags, i.Conditions(eval.Postcondition)...)
}

// hold renews a lease whenever it is due, and has the walk close it.
func (i *Instance) hold(lease client.Lease, config Configuration) {
	r := i.run
	call := func(action plan.Action, rpc func() client.Diagnostics) bool {
		return r.Try(&i.Addr, func() hcl.Diagnostics {
			done := i.announce(plan.Event{Phase: plan.Leasing, Action: action}, i.None())
			diags := i.place(rpc(), config.Value, config.all())
			done(i.None(), diags)
			return diags
		})
	}
	renew := func() (reported client.Diagnostics) {
		renewed, reported := i.client.RenewEphemeral(i.context(), i.Addr.Type, lease)
		if !reported.HasErrors() {
			lease = renewed
		}
		return reported
	}
	held, release := context.WithCancel(context.Background())
	idle := make(chan struct{})
	go func() {
		defer close(idle)
		for renewing := true; renewing && !lease.RenewAt.IsZero(); {
			select {
			case <-held.Done():
				return
			case <-time.After(max(time.Until(lease.RenewAt), shortestRenewal)):
				renewing = call(plan.Renew, renew)
			}
		}
	}()
	r.observing.Lock()
	defer r.observing.Unlock()
	r.closers = append(r.closers, func() {
		release()
		<-idle
		call(plan.Close, func() client.Diagnostics { return i.client.CloseEphemeral(i.context(), i.Addr.Type, lease) })
	})
}

// CloseEphemerals closes all that is open, each before what it was made from.
func (r *Run) CloseEphemerals() {
	for _, closeOne := range slices.Backward(r.closers) {
		closeOne()
	}
	r.closers = nil
}
