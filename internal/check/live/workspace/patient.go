package workspace

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/client"
)

// How long a call may take, in multiples of the limit for a validation.
const (
	applyPatience = 60
	otherPatience = 6
)

// Unanswered is the summary of the error for a call that was given up.
const Unanswered = "The provider did not answer"

// Start starts a provider whose calls end in bounded time. When interrupt ends, a call that is under
// way has some time to finish, because a create that is cut short can lose its object.
func Start(interrupt context.Context, j job.Job) (client.Provider, error) {
	started, err := j.Start(context.WithoutCancel(interrupt))
	if err != nil {
		return nil, err
	}
	return &patient{started, interrupt, j.Timeout}, nil
}

type patient struct {
	client.Provider
	interrupt context.Context
	unit      time.Duration
}

// wait makes a call. One that is late is asked to stop, which lets it return what it has made, and then given up.
func wait[T any](p *patient, what string, units time.Duration, call func(context.Context) (T, client.Diagnostics)) (T, client.Diagnostics) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(p.interrupt))
	defer cancel()
	var late atomic.Bool
	timer := time.AfterFunc(units*p.unit, func() {
		late.Store(true)
		time.AfterFunc(p.unit, cancel)
		_ = p.Provider.Stop(ctx)
	})
	defer timer.Stop()
	if p.interrupt.Err() == nil { // otherwise this call cleans up, and gets its full time
		defer context.AfterFunc(p.interrupt, func() { timer.Reset(p.unit) })()
	}
	result, diags := call(ctx)
	switch {
	case !late.Load() || !diags.HasErrors():
	case p.interrupt.Err() != nil:
		diags = client.Diagnostics{{Summary: Unanswered, Detail: what + " was cut short by the interrupt."}}
	default:
		diags = client.Diagnostics{{Summary: Unanswered, Detail: fmt.Sprintf("%s took over %v. If it needs longer, raise -timeout.", what, units*p.unit)}}
	}
	return result, diags
}

func (p *patient) check(what string, call func(context.Context) client.Diagnostics) client.Diagnostics {
	_, diags := wait(p, what, otherPatience, func(ctx context.Context) (struct{}, client.Diagnostics) { return struct{}{}, call(ctx) })
	return diags
}

// Stop does nothing: wait decides when to ask.
func (*patient) Stop(context.Context) error { return nil }

func (p *patient) ValidateConfig(_ context.Context, config cty.Value) client.Diagnostics {
	return p.check("Validation", func(ctx context.Context) client.Diagnostics { return p.Provider.ValidateConfig(ctx, config) })
}

func (p *patient) ValidateResource(_ context.Context, typeName string, config cty.Value) client.Diagnostics {
	return p.check("Validation", func(ctx context.Context) client.Diagnostics {
		return p.Provider.ValidateResource(ctx, typeName, config)
	})
}

func (p *patient) ValidateDataSource(_ context.Context, typeName string, config cty.Value) client.Diagnostics {
	return p.check("Validation", func(ctx context.Context) client.Diagnostics {
		return p.Provider.ValidateDataSource(ctx, typeName, config)
	})
}

func (p *patient) Configure(_ context.Context, config cty.Value) client.Diagnostics {
	return p.check("Configure", func(ctx context.Context) client.Diagnostics { return p.Provider.Configure(ctx, config) })
}

func (p *patient) Upgrade(_ context.Context, typeName string, stored client.Stored) (client.Object, client.Diagnostics) {
	return wait(p, "An upgrade", otherPatience, func(ctx context.Context) (client.Object, client.Diagnostics) {
		return p.Provider.Upgrade(ctx, typeName, stored)
	})
}

func (p *patient) Read(_ context.Context, typeName string, current client.Object) (client.Object, client.Diagnostics) {
	return wait(p, "A read", otherPatience, func(ctx context.Context) (client.Object, client.Diagnostics) {
		return p.Provider.Read(ctx, typeName, current)
	})
}

func (p *patient) Plan(_ context.Context, typeName string, request client.PlanRequest) (client.Planned, client.Diagnostics) {
	return wait(p, "A plan", otherPatience, func(ctx context.Context) (client.Planned, client.Diagnostics) {
		return p.Provider.Plan(ctx, typeName, request)
	})
}

func (p *patient) Apply(_ context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	return wait(p, "An apply", applyPatience, func(ctx context.Context) (client.Applied, client.Diagnostics) {
		return p.Provider.Apply(ctx, typeName, request)
	})
}

func (p *patient) Import(_ context.Context, typeName, id string) ([]client.Imported, client.Diagnostics) {
	return wait(p, "An import", otherPatience, func(ctx context.Context) ([]client.Imported, client.Diagnostics) {
		return p.Provider.Import(ctx, typeName, id)
	})
}

func (p *patient) ReadDataSource(_ context.Context, typeName string, config cty.Value) (cty.Value, client.Diagnostics) {
	return wait(p, "A data source", otherPatience, func(ctx context.Context) (cty.Value, client.Diagnostics) {
		return p.Provider.ReadDataSource(ctx, typeName, config)
	})
}

func (p *patient) ImportByIdentity(_ context.Context, typeName string, identity cty.Value) ([]client.Imported, client.Diagnostics) {
	return wait(p, "An import", otherPatience, func(ctx context.Context) ([]client.Imported, client.Diagnostics) {
		return p.Provider.ImportByIdentity(ctx, typeName, identity)
	})
}

func (p *patient) Move(_ context.Context, typeName string, from client.MoveSource) (client.Object, client.Diagnostics) {
	return wait(p, "A move", otherPatience, func(ctx context.Context) (client.Object, client.Diagnostics) {
		return p.Provider.Move(ctx, typeName, from)
	})
}

func (p *patient) ValidateEphemeral(_ context.Context, typeName string, config cty.Value) client.Diagnostics {
	return p.check("Validation", func(ctx context.Context) client.Diagnostics {
		return p.Provider.ValidateEphemeral(ctx, typeName, config)
	})
}

func (p *patient) OpenEphemeral(_ context.Context, typeName string, config cty.Value) (result cty.Value, lease client.Lease, diags client.Diagnostics) {
	diags = p.check("Open", func(ctx context.Context) (diags client.Diagnostics) {
		result, lease, diags = p.Provider.OpenEphemeral(ctx, typeName, config)
		return diags
	})
	return result, lease, diags
}

func (p *patient) RenewEphemeral(_ context.Context, typeName string, lease client.Lease) (client.Lease, client.Diagnostics) {
	return wait(p, "Renew", otherPatience, func(ctx context.Context) (client.Lease, client.Diagnostics) {
		return p.Provider.RenewEphemeral(ctx, typeName, lease)
	})
}

func (p *patient) CloseEphemeral(_ context.Context, typeName string, lease client.Lease) client.Diagnostics {
	return p.check("Close", func(ctx context.Context) client.Diagnostics { return p.Provider.CloseEphemeral(ctx, typeName, lease) })
}
