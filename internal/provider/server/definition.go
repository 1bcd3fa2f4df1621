package server

import (
	"context"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// Provider is what an author declared, with its types erased. Each any is a value of the matching reflect.Type.
type Provider struct {
	Address     string
	Language    *schema.Language
	Config      reflect.Type
	Configure   func(ctx context.Context, config any) (client any, err error)
	Resources   []*Definition
	DataSources []*Definition
}

// Definition is a resource type or a data source.
type Definition struct {
	Name    string
	Model   reflect.Type
	Handler reflect.Type
	// Updater and Importer are the interfaces of the optional methods.
	Updater, Importer reflect.Type
	// New makes the handler from the provider's client.
	New       func(client any) Handler
	Describe  []Describer
	Upgraders []Upgrader
}

// Handler holds the author's functions. Those that it lacks are nil.
type Handler struct {
	Create func(ctx context.Context, want any) (any, error)
	Read   func(ctx context.Context, have any) (any, error)
	Update func(ctx context.Context, have, want any) (any, error)
	Delete func(ctx context.Context, have any) error
	Import func(ctx context.Context, id string) (any, error)
}

// Describer describes a model from outside.
type Describer struct {
	Model reflect.Type
	Run   func(s *schema.Scope, root any)
}

// Upgrader turns the state of one schema version into a later one's.
type Upgrader struct {
	From    int64
	In, Out reflect.Type
	Run     func(ctx context.Context, old any) (any, error)
}
