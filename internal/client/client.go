// Package client is one interface to a provider, be it in this process or a binary on protocol 5 or 6.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Provider is one instance of a provider. It is safe for concurrent use. Values carry no marks and
// have the schema's type. A call that fails, even by a crash or a malformed answer, gives error
// diagnostics and a null value of that type.
type Provider interface {
	Schema(ctx context.Context) (*Schema, Diagnostics)

	ValidateConfig(ctx context.Context, config cty.Value) Diagnostics
	ValidateResource(ctx context.Context, typeName string, config cty.Value) Diagnostics
	ValidateDataSource(ctx context.Context, typeName string, config cty.Value) Diagnostics
	Configure(ctx context.Context, config cty.Value) Diagnostics

	Upgrade(ctx context.Context, typeName string, stored Stored) (Object, Diagnostics)
	Move(ctx context.Context, typeName string, from MoveSource) (Object, Diagnostics)
	Read(ctx context.Context, typeName string, request ReadRequest) (Object, Diagnostics)
	Plan(ctx context.Context, typeName string, request PlanRequest) (Planned, Diagnostics)
	Apply(ctx context.Context, typeName string, request ApplyRequest) (Applied, Diagnostics)
	Import(ctx context.Context, typeName, id string) ([]Imported, Diagnostics)
	ImportByIdentity(ctx context.Context, typeName string, identity cty.Value) ([]Imported, Diagnostics)
	ReadDataSource(ctx context.Context, typeName string, request DataSourceRequest) (cty.Value, Diagnostics)

	ValidateEphemeral(ctx context.Context, typeName string, config cty.Value) Diagnostics
	OpenEphemeral(ctx context.Context, typeName string, config cty.Value) (cty.Value, Lease, Diagnostics)
	RenewEphemeral(ctx context.Context, typeName string, lease Lease) (Lease, Diagnostics)
	CloseEphemeral(ctx context.Context, typeName string, lease Lease) Diagnostics

	// Function returns a function of the schema, bound to this instance.
	Function(ctx context.Context, name string) (function.Function, bool)

	// Stop asks the provider to end its calls early. They still answer.
	Stop(ctx context.Context) error
	// Close ends the provider, and its process if it has one. It may be called again, and concurrently.
	Close() error
}

// Factory starts a new, unconfigured instance of one provider. Its instances share one Schema.
type Factory func(ctx context.Context, options StartOptions) (Provider, error)

// Schema starts an instance, asks it for its schema and for nothing else, and ends it.
func (start Factory) Schema(ctx context.Context) (*Schema, error) {
	provider, err := start(ctx, StartOptions{})
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	found, diags := provider.Schema(ctx)
	var errs []error
	for _, d := range diags {
		if !d.Warning {
			errs = append(errs, d)
		}
	}
	if errs != nil {
		return nil, fmt.Errorf("the provider gave no schema: %w", errors.Join(errs...))
	}
	return found, nil
}

// StartOptions is what may differ between the instances of one provider.
type StartOptions struct {
	// TraceLog, if it is set, has a binary log at its fullest, and its SDK not at all. Each line that it
	// prints is one Write, in place of any other log.
	TraceLog io.Writer
}

// Object is a resource's value, and what the provider keeps beside it.
type Object struct {
	Value    cty.Value
	Private  []byte
	Identity Identity
}

// Identity is a resource's identity in the form that state holds. It is zero if there is none.
type Identity struct {
	Version int64
	JSON    []byte
	// A planned identity may hold unknowns, which JSON cannot. It goes from Plan to Apply as msgpack.
	planned []byte
}

// Stored is an object as an earlier version of the provider may have written it.
type Stored struct {
	Version  int64
	JSON     []byte
	Flat     map[string]string
	Private  []byte
	Identity Identity
}

// MoveSource is an object of another resource type.
type MoveSource struct {
	Provider, TypeName string
	Stored
}

// ReadRequest asks what has become of Prior.
type ReadRequest struct {
	Prior Object
	Meta  cty.Value // the module's provider_meta block; cty.NilVal if it has none
}

// DataSourceRequest asks what a data source gives for Config.
type DataSourceRequest struct {
	Config cty.Value
	Meta   cty.Value // as in ReadRequest
}

// PlanRequest asks what an apply would make of Prior.
type PlanRequest struct {
	Prior            Object
	Config, Proposed cty.Value
	Meta             cty.Value // as in ReadRequest
}

// Planned is a provider's plan.
type Planned struct {
	Object
	RequiresReplace []cty.Path
	Legacy          bool // the provider is on the legacy SDK, whose breaches are tolerated
}

// ApplyRequest asks to make Planned of Prior. A null Planned.Value deletes.
type ApplyRequest struct {
	Prior, Config cty.Value
	Planned       Object
	Meta          cty.Value // as in ReadRequest
}

// Applied is what an apply left. With errors, it may still be an object that exists.
type Applied struct {
	Object
	Legacy bool
}

// Imported is the stub of an object, for Read to complete.
type Imported struct {
	TypeName string
	Object
}
