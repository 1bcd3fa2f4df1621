package plumb

import (
	"context"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/erased"
	"github.com/plumb-tf/plumb/internal/provider/server"
)

// ResourceHandler manages the remote objects that a Model describes. One handler serves all objects
// of its type, several at a time.
//
// Every configured value in want is known, with defaults applied. A computed field is zero where
// the plan says "known after apply". Each method returns the object as the API has it, in whatever
// order and spelling. With an error, the returned Model is ignored unless the error is [Partial].
//
// A handler may also be an [Updater] and an [Importer].
type ResourceHandler[Model any] interface {
	// Create makes the object.
	Create(ctx context.Context, want Model) (Model, error)
	// Read fetches the object, or returns [ErrNotFound]. After an import, have holds only the identifier or the identity.
	Read(ctx context.Context, have Model) (Model, error)
	// Delete removes the object. [ErrNotFound] counts as success.
	Delete(ctx context.Context, have Model) error
}

// Updater is a [ResourceHandler] that can change an object in place. Without it, every change replaces.
type Updater[Model any] interface {
	// Update is called only when want means something other than have. See [Changed].
	Update(ctx context.Context, have, want Model) (Model, error)
}

// Importer is a [ResourceHandler] that parses import identifiers itself. Without it, the identifier
// fills the fields named by [Schema.ImportBy], or else the id attribute, or else the identity.
// An import by identity goes straight to Read.
type Importer[Model any] interface {
	// Import returns enough of the object for Read to fetch the rest.
	Import(ctx context.Context, id string) (Model, error)
}

// DataSourceHandler looks objects up. A [ResourceHandler] is one.
type DataSourceHandler[Model any] interface {
	// Read is given the arguments, and returns the results. [ErrNotFound] is an error here.
	Read(ctx context.Context, query Model) (Model, error)
}

// Type is a resource type, data source, ephemeral resource, list resource or action of a provider
// with this type of client.
type Type[Client any] struct {
	definition *server.Definition
}

// Resource declares a resource type. newHandler is called once, when the handler is first needed.
// All type arguments are inferred.
func Resource[Client, Model any, Handler ResourceHandler[Model]](name string, newHandler func(Client) Handler, options ...Option) Type[Client] {
	return Type[Client]{define(attrtree.ForResource, name, reflect.TypeFor[Model](), newHandler, options)}
}

// DataSource declares a data source. All type arguments are inferred.
//
// If Model is also the model of one of the provider's resources, the data source takes that
// resource's identifier, or the arguments named by [Schema.LookupBy], and computes the rest. If that
// resource has an Import method, its Read may need more than the id: name the fields with LookupBy.
// Give both the same [Describe] option. The arguments keep their validators; see [Schema.IsResource].
func DataSource[Client, Model any, Handler DataSourceHandler[Model]](name string, newHandler func(Client) Handler, options ...Option) Type[Client] {
	return Type[Client]{define(attrtree.ForDataSource, name, reflect.TypeFor[Model](), newHandler, options)}
}

func define(purpose attrtree.Purpose, name string, model reflect.Type, newHandler any, options []Option) *server.Definition {
	return withOptions(server.Define(purpose, name, model, erased.Of(newHandler)), options)
}

func withOptions(d *server.Definition, options []Option) *server.Definition {
	for _, option := range options {
		if option.apply != nil {
			option.apply(d)
		}
	}
	return d
}

// Option adds to the declaration of a [Type].
type Option struct {
	apply func(*server.Definition)
}

// Describe describes a model from outside, after its own Describe method if it has one. It is for
// a struct of an API's SDK, or for what holds of only one of the types that share a model.
func Describe[Model any](describe func(s *Schema, model *Model)) Option { return describedBy(describe) }

func describedBy(describe any) Option {
	f := erased.Of(describe)
	describer := server.Describer{Model: f.Type().In(1).Elem()}
	if !f.IsNil() {
		describer.Run = func(s *attrtree.Scope, root any) { f.Call(&Schema{s}, root) }
	}
	return Option{func(d *server.Definition) { d.Describe = append(d.Describe, describer) }}
}

// Upgrade opens the states that were stored with schema version from. A resource's version is the
// highest from plus one, and every version below it needs an Upgrade.
//
// Old is the model of that version, or json.RawMessage. New is the current model, which ends the
// upgrade; or else it is passed to the next version's Upgrade, as its Old or as json.RawMessage.
// An earlier version with the current fields therefore needs a type of its own: type v1 Model.
// A [Describe] option does not apply to Old; where it renames fields, take json.RawMessage.
// Adding or removing an attribute needs no upgrade.
func Upgrade[Old, New any](from int64, upgrade func(context.Context, Old) (New, error)) Option {
	return Option{func(d *server.Definition) { d.Upgraders = append(d.Upgraders, upgrader(from, upgrade)) }}
}

// UpgradeIdentity is [Upgrade] for the stored identity, which has versions of its own. Old holds the
// attributes of that version's identity. Of the current model, only the identity fields count.
func UpgradeIdentity[Old, New any](from int64, upgrade func(context.Context, Old) (New, error)) Option {
	return Option{func(d *server.Definition) { d.IdentityUpgraders = append(d.IdentityUpgraders, upgrader(from, upgrade)) }}
}

// Source names the stored states that [MoveFrom] takes.
type Source struct {
	// Provider is namespace/name, on whatever registry. It is empty for this provider.
	Provider string
	// Type is the resource type.
	Type string
	// Version is the type's schema version.
	Version int64
}

// MoveFrom lets a moved block turn a resource of another type into this one. Old is a struct with
// the source's attributes that are needed, or json.RawMessage. move returns enough for Read to fetch
// the rest, and may have no client. A [PrivateKey] reads the source's private state, of which only
// what move sets is kept.
func MoveFrom[Old, Model any](source Source, move func(context.Context, Old) (Model, error)) Option {
	return Option{func(d *server.Definition) {
		d.Movers = append(d.Movers, server.Mover{Upgrader: upgrader(source.Version, move), Provider: source.Provider, Type: source.Type})
	}}
}

func upgrader(from int64, run any) server.Upgrader {
	f := erased.Of(run)
	u := server.Upgrader{From: from, In: f.Type().In(1), Out: f.Type().Out(0)}
	if !f.IsNil() {
		u.Run = func(ctx context.Context, old any) (any, error) { return f.Get(ctx, old) }
	}
	return u
}
