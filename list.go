package plumb

import (
	"context"
	"iter"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// ListHandler finds existing objects of a resource type, for terraform query.
type ListHandler[Query, Model any] interface {
	// List yields the objects that match, with at least their identity fields. It is stopped at an
	// error and at Terraform's limit; a nil sequence is an empty one. When Terraform wants whole
	// objects, each identity goes to the resource's Read afterwards. An object is shown by its name
	// attribute if it has one, or else by its identity.
	List(ctx context.Context, query Query) iter.Seq2[Model, error]
}

// ListResource declares the list resource of the resource type of this name, which needs an identity.
// Query is the model of the list block's config; use struct{} for none. All type arguments are inferred.
func ListResource[Client, Query, Model any, Handler ListHandler[Query, Model]](name string, newHandler func(Client) Handler, options ...Option) Type[Client] {
	d := define(attrtree.ForList, name, reflect.TypeFor[Query](), newHandler, options)
	d.Listed = reflect.TypeFor[Model]()
	return Type[Client]{d}
}
