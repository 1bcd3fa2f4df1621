package rest

import (
	"context"
	"errors"
	"reflect"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/rest/internal/model"
)

// Go compiles generic code anew for each model. So this file only passes pointers on to code that is not generic.

// Resource declares a resource type that a table of operations serves.
func Resource[Model any](name string, api API, options ...plumb.Option) plumb.Type[*Client] {
	newHandler := func(c *Client) Handler[Model] { return NewHandler[Model](c, api) }
	return plumb.Resource[*Client, Model](name, newHandler, checked[Model](api, options)...)
}

// DataSource declares a data source that the table's Read serves. Its model may be a resource's.
func DataSource[Model any](name string, api API, options ...plumb.Option) plumb.Type[*Client] {
	newHandler := func(c *Client) Handler[Model] {
		return Handler[Model]{c, &lifecycle{client: c, api: api, lookup: true}}
	}
	return plumb.DataSource[*Client, Model](name, newHandler, checked[Model](api, options)...)
}

// ListDataSource declares a data source that gives all items of a list. They go into the model's
// field that is tagged api:",items". Its other fields fill the route's placeholders or, tagged like
// api:"?state", its query.
func ListDataSource[Model any](name string, list Op, options ...plumb.Option) plumb.Type[*Client] {
	return DataSource[Model](name, API{Read: list}, options...)
}

// Handler is the handler that [Resource] makes. Embed it in one of your own to replace some of its methods.
type Handler[Model any] struct {
	// Client is for the methods that you add.
	Client    *Client
	lifecycle *lifecycle
}

// NewHandler returns the handler for a table of operations.
//
//go:noinline
func NewHandler[Model any](c *Client, api API) Handler[Model] {
	return Handler[Model]{c, &lifecycle{client: c, api: api}}
}

// Create makes the object, saves it as soon as it has an identifier, and reads it.
//
//go:noinline
func (h Handler[Model]) Create(ctx context.Context, want Model) (Model, error) {
	err := h.lifecycle.create(ctx, &want)
	return want, err
}

// Read fetches the object.
//
//go:noinline
func (h Handler[Model]) Read(ctx context.Context, have Model) (Model, error) {
	err := h.lifecycle.read(ctx, &have)
	return have, err
}

// Update sends all of want to the address of have, and reads the object.
//
//go:noinline
func (h Handler[Model]) Update(ctx context.Context, have, want Model) (Model, error) {
	err := h.lifecycle.update(ctx, &have, &want)
	return want, err
}

// Delete removes the object.
//
//go:noinline
func (h Handler[Model]) Delete(ctx context.Context, have Model) error {
	return h.lifecycle.delete(ctx, &have)
}

// checked adds an option that reports a wrong table with the model's other wrong declarations.
func checked[Model any](api API, options []plumb.Option) []plumb.Option {
	check := plumb.Describe(func(_ *plumb.Schema, m *Model) { mustFit(api, m) })
	return append([]plumb.Option{check}, options...)
}

// mustFit panics, which Plumb reports as a wrong declaration.
func mustFit(api API, object any) {
	if err := api.check(reflect.TypeOf(object).Elem()); err != nil {
		panic(errors.Join(errors.New("the table of operations does not fit the model"), err))
	}
}

func objectAt(pointer any) model.Object { return model.Of(reflect.ValueOf(pointer).Elem()) }
