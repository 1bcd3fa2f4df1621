package client

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// Lease is what a provider keeps of an open ephemeral resource.
type Lease struct {
	Private []byte
	RenewAt time.Time // zero if it needs no renewal
}

func (p *instance) beginEphemeral(ctx context.Context, typeName string) *exchange {
	x := p.begin(ctx)
	x.about("ephemeral resource", typeName, x.schema.Ephemeral(typeName))
	return x
}

func (p *instance) ValidateEphemeral(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	x := p.beginEphemeral(ctx, typeName)
	x.call(validateEphemeral, fields{"type_name": typeName, "config": x.encode(config)})
	return x.diags
}

func (p *instance) OpenEphemeral(ctx context.Context, typeName string, config cty.Value) (cty.Value, Lease, Diagnostics) {
	x := p.beginEphemeral(ctx, typeName)
	response := x.call(openEphemeral, fields{"type_name": typeName, "config": x.encode(config), "client_capabilities": clientCapabilities})
	opened := x.orNull(Object{Value: x.decode(response, "result")})
	return opened.Value, leaseOf(response), x.diags
}

func (p *instance) RenewEphemeral(ctx context.Context, typeName string, lease Lease) (Lease, Diagnostics) {
	x := p.beginEphemeral(ctx, typeName)
	response := x.call(renewEphemeral, fields{"type_name": typeName, "private": lease.Private})
	return leaseOf(response), x.diags
}

func (p *instance) CloseEphemeral(ctx context.Context, typeName string, lease Lease) Diagnostics {
	x := p.beginEphemeral(ctx, typeName)
	x.call(closeEphemeral, fields{"type_name": typeName, "private": lease.Private})
	return x.diags
}

func leaseOf(response message) Lease {
	lease := Lease{Private: response.bytes("private")}
	if at := response.child("renew_at"); response.has("renew_at") {
		lease.RenewAt = time.Unix(at.number("seconds"), at.number("nanos"))
	}
	return lease
}
