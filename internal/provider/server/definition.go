package server

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// Provider is what an author declared, with its types erased. Each any is a value of the matching reflect.Type.
type Provider struct {
	Address     string
	Language    *attrtree.Language
	Config      reflect.Type
	Configure   func(ctx context.Context, config any) (client any, err error)
	Resources   []*Definition
	DataSources []*Definition
	Ephemerals  []*Definition
	Lists       []*Definition
	Actions     []*Definition
	Functions   []*Function
	// Meta is the model of the provider_meta block, or nil.
	Meta reflect.Type
	// SharedConfigServer is the server, beside this one in a mux, whose provider block this one serves; or nil.
	SharedConfigServer tfprotov6.ProviderServer
	// Faults holds what was declared wrongly of the provider as a whole.
	Faults []error
}

// Add adds a type to the list for its purpose.
func (p *Provider) Add(d *Definition) {
	list := map[attrtree.Purpose]*[]*Definition{
		attrtree.ForResource: &p.Resources, attrtree.ForDataSource: &p.DataSources, attrtree.ForEphemeral: &p.Ephemerals,
		attrtree.ForList: &p.Lists, attrtree.ForAction: &p.Actions,
	}[d.purpose]
	*list = append(*list, d)
}

// Definition is a resource type, a data source, an ephemeral resource, a list resource or an action.
type Definition struct {
	purpose attrtree.Purpose
	Name    string
	Model   reflect.Type
	Handler reflect.Type
	// Listed is the model of what a list resource finds.
	Listed reflect.Type
	// Updates says that New gives an Update, though the type Handler has no such method. Generated models need it.
	Updates bool
	// New makes the handler from the provider's client.
	New       func(client any) Handler
	Describe  []Describer
	Upgraders []Upgrader
	// IdentityUpgraders have the versions of the identity, which are not the schema's.
	IdentityUpgraders []Upgrader
	Movers            []Mover
}

// Describer describes a model from outside.
type Describer struct {
	Model reflect.Type
	Run   func(s *attrtree.Scope, root any)
}

// Upgrader turns the state of one schema version into a later one's.
type Upgrader struct {
	From    int64
	In, Out reflect.Type
	Run     func(ctx context.Context, old any) (any, error)
}

// Mover turns the state of another resource type, at the Upgrader's version, into this one's.
type Mover struct {
	Upgrader
	Provider, Type string // Provider is empty for this one
}

// Function is a provider-defined function.
type Function struct {
	Name, Summary, Doc, Deprecation string
	Parameters                      []Parameter
	Go                              reflect.Value
}

// Parameter names and describes a parameter of a Function.
type Parameter struct{ Name, Doc string }
