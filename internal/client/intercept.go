package client

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Interceptor stands between a provider and its caller. It answers a call by itself, or passes it on
// with call.Send(ctx, next), and may look at it or change it before and after.
type Interceptor func(ctx context.Context, call *Call, next Provider)

// Intercept returns a provider whose every [Method] goes through an interceptor. Schema, Function, Stop
// and Close go straight to next.
func Intercept(next Provider, intercept Interceptor) Provider {
	return &intercepted{func(ctx context.Context, call *Call) { intercept(ctx, call, next) }, next}
}

type intercepted struct {
	Handler
	next Provider
}

func (p *intercepted) Schema(ctx context.Context) (*Schema, Diagnostics) { return p.next.Schema(ctx) }
func (p *intercepted) Stop(ctx context.Context) error                    { return p.next.Stop(ctx) }
func (p *intercepted) Close() error                                      { return p.next.Close() }

func (p *intercepted) Function(ctx context.Context, name string) (function.Function, bool) {
	return p.next.Function(ctx, name)
}

// Handler answers calls. It has each [Method] of [Provider], which it is given as a [Call].
type Handler func(ctx context.Context, call *Call)

// Do returns a call with its answer.
func (h Handler) Do(ctx context.Context, call Call) *Call {
	h(ctx, &call)
	return &call
}

func (h Handler) ValidateConfig(ctx context.Context, config cty.Value) Diagnostics {
	return h.Do(ctx, Call{Method: ValidateConfig, Config: config}).Diagnostics
}

func (h Handler) ValidateResource(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	return h.Do(ctx, Call{Method: ValidateResource, TypeName: typeName, Config: config}).Diagnostics
}

func (h Handler) ValidateDataSource(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	return h.Do(ctx, Call{Method: ValidateDataSource, TypeName: typeName, Config: config}).Diagnostics
}

func (h Handler) ValidateEphemeral(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	return h.Do(ctx, Call{Method: ValidateEphemeral, TypeName: typeName, Config: config}).Diagnostics
}

func (h Handler) Configure(ctx context.Context, config cty.Value) Diagnostics {
	return h.Do(ctx, Call{Method: Configure, Config: config}).Diagnostics
}

func (h Handler) Upgrade(ctx context.Context, typeName string, stored Stored) (Object, Diagnostics) {
	c := h.Do(ctx, Call{Method: Upgrade, TypeName: typeName, Source: MoveSource{Stored: stored}})
	return c.Result, c.Diagnostics
}

func (h Handler) Move(ctx context.Context, typeName string, from MoveSource) (Object, Diagnostics) {
	c := h.Do(ctx, Call{Method: Move, TypeName: typeName, Source: from})
	return c.Result, c.Diagnostics
}

func (h Handler) Read(ctx context.Context, typeName string, r ReadRequest) (Object, Diagnostics) {
	c := h.Do(ctx, Call{Method: Read, TypeName: typeName, Prior: r.Prior, Meta: r.Meta})
	return c.Result, c.Diagnostics
}

func (h Handler) Plan(ctx context.Context, typeName string, r PlanRequest) (Planned, Diagnostics) {
	c := h.Do(ctx, Call{Method: Plan, TypeName: typeName, Prior: r.Prior, Config: r.Config, Proposed: r.Proposed, Meta: r.Meta})
	return Planned{Object: c.Result, RequiresReplace: c.RequiresReplace, Legacy: c.Legacy}, c.Diagnostics
}

func (h Handler) Apply(ctx context.Context, typeName string, r ApplyRequest) (Applied, Diagnostics) {
	c := h.Do(ctx, Call{Method: Apply, TypeName: typeName, Prior: Object{Value: r.Prior}, Config: r.Config, Planned: r.Planned, Meta: r.Meta})
	return Applied{Object: c.Result, Legacy: c.Legacy}, c.Diagnostics
}

func (h Handler) Import(ctx context.Context, typeName, id string) ([]Imported, Diagnostics) {
	c := h.Do(ctx, Call{Method: Import, TypeName: typeName, ImportID: id})
	return c.Imported, c.Diagnostics
}

func (h Handler) ImportByIdentity(ctx context.Context, typeName string, identity cty.Value) ([]Imported, Diagnostics) {
	c := h.Do(ctx, Call{Method: ImportByIdentity, TypeName: typeName, ImportIdentity: identity})
	return c.Imported, c.Diagnostics
}

func (h Handler) ReadDataSource(ctx context.Context, typeName string, r DataSourceRequest) (cty.Value, Diagnostics) {
	c := h.Do(ctx, Call{Method: ReadDataSource, TypeName: typeName, Config: r.Config, Meta: r.Meta})
	return c.Result.Value, c.Diagnostics
}

func (h Handler) OpenEphemeral(ctx context.Context, typeName string, config cty.Value) (cty.Value, Lease, Diagnostics) {
	c := h.Do(ctx, Call{Method: OpenEphemeral, TypeName: typeName, Config: config})
	return c.Result.Value, c.NewLease, c.Diagnostics
}

func (h Handler) RenewEphemeral(ctx context.Context, typeName string, lease Lease) (Lease, Diagnostics) {
	c := h.Do(ctx, Call{Method: RenewEphemeral, TypeName: typeName, Lease: lease})
	return c.NewLease, c.Diagnostics
}

func (h Handler) CloseEphemeral(ctx context.Context, typeName string, lease Lease) Diagnostics {
	return h.Do(ctx, Call{Method: CloseEphemeral, TypeName: typeName, Lease: lease}).Diagnostics
}
