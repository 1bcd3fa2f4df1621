package builtin

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
)

// The built-in provider has no identities and no ephemeral resources.

func (provider) ImportByIdentity(_ context.Context, typeName string, _ cty.Value) ([]client.Imported, client.Diagnostics) {
	return nil, unsupported(typeName)
}

func (provider) ValidateEphemeral(_ context.Context, typeName string, _ cty.Value) client.Diagnostics {
	return unsupported(typeName)
}

func (provider) OpenEphemeral(_ context.Context, typeName string, config cty.Value) (cty.Value, client.Lease, client.Diagnostics) {
	return cty.NullVal(config.Type()), client.Lease{}, unsupported(typeName)
}

func (provider) RenewEphemeral(_ context.Context, typeName string, _ client.Lease) (client.Lease, client.Diagnostics) {
	return client.Lease{}, unsupported(typeName)
}

func (provider) CloseEphemeral(_ context.Context, typeName string, _ client.Lease) client.Diagnostics {
	return unsupported(typeName)
}
