// Package client is one interface to a provider, be it in this process or a binary on protocol 5 or 6.
package client

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Provider is one instance of a provider. It is safe for concurrent use. Values carry no marks and
// have the schema's type. A call that fails, even by a crash or a malformed answer, gives error
// diagnostics and a null value of that type.
type Provider interface {
	Schema(ctx context.Context) (Schema, Diagnostics)

	ValidateConfig(ctx context.Context, config cty.Value) Diagnostics
	ValidateResource(ctx context.Context, typeName string, config cty.Value) Diagnostics
	ValidateDataSource(ctx context.Context, typeName string, config cty.Value) Diagnostics
	Configure(ctx context.Context, config cty.Value) Diagnostics

	Upgrade(ctx context.Context, typeName string, stored Stored) (Object, Diagnostics)
	Move(ctx context.Context, typeName string, from MoveSource) (Object, Diagnostics)
	Read(ctx context.Context, typeName string, current Object) (Object, Diagnostics)
	Plan(ctx context.Context, typeName string, request PlanRequest) (Planned, Diagnostics)
	Apply(ctx context.Context, typeName string, request ApplyRequest) (Applied, Diagnostics)
	Import(ctx context.Context, typeName, id string) ([]Imported, Diagnostics)
	ImportByIdentity(ctx context.Context, typeName string, identity cty.Value) ([]Imported, Diagnostics)
	ReadDataSource(ctx context.Context, typeName string, config cty.Value) (cty.Value, Diagnostics)

	ValidateEphemeral(ctx context.Context, typeName string, config cty.Value) Diagnostics
	OpenEphemeral(ctx context.Context, typeName string, config cty.Value) (cty.Value, Lease, Diagnostics)
	RenewEphemeral(ctx context.Context, typeName string, lease Lease) (Lease, Diagnostics)
	CloseEphemeral(ctx context.Context, typeName string, lease Lease) Diagnostics

	// Function returns a function of the schema, bound to this instance.
	Function(ctx context.Context, name string) (function.Function, bool)

	// Stop asks the provider to end its calls early. They still answer.
	Stop(ctx context.Context) error
	// Close ends the provider, and its process if it has one.
	Close() error
}

// Factory starts a new, unconfigured instance of one provider. Its instances share one Schema.
type Factory func(ctx context.Context) (Provider, error)

// Schema describes a provider. A type's schema is decoded when it is first asked for.
type Schema interface {
	Config() *schema.Object
	// Resource and DataSource return nil for a type that the provider lacks.
	Resource(typeName string) *schema.Resource
	DataSource(typeName string) *schema.Resource
	// ResourceNames, DataSourceNames and FunctionNames are sorted.
	ResourceNames() []string
	DataSourceNames() []string
	FunctionNames() []string
	// PlansDestroy reports whether the provider wants a Plan call before a delete.
	PlansDestroy() bool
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

// PlanRequest asks what an apply would make of Prior.
type PlanRequest struct {
	Prior            Object
	Config, Proposed cty.Value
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

// Diagnostic is an error or warning of a provider, or about one.
type Diagnostic struct {
	Warning         bool
	Summary, Detail string
	Path            cty.Path
	Crashed         bool // the provider panicked or its process ended; Detail has what it printed
}

// Diagnostics is all that one call reported.
type Diagnostics []Diagnostic

// HasErrors reports whether any is not a warning.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning })
}
