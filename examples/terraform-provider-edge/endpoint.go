package main

import (
	"context"
	"errors"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-edge/api"
)

// Object is embedded in every model. Having an id is all that a resource needs to be importable.
type Object struct {
	ID string `json:"id" tf:",computed"`
}

// Describe documents the id of every resource.
func (o *Object) Describe(s *plumb.Schema) {
	plumb.String(s, &o.ID).Doc("Identifier that the service gave the object.")
}

func (o Object) id() string { return o.ID }

type model interface{ id() string }

// endpoint is the handler of all three resources, whose APIs are alike. It sends plain Go values and
// returns the answer as it comes: Plumb restores the configured order and the dropped empty lists.
type endpoint[M model] struct {
	client *api.Client
	kind   api.Kind
}

func endpointFor[M model](kind api.Kind) func(*api.Client) endpoint[M] {
	return func(client *api.Client) endpoint[M] { return endpoint[M]{client, kind} }
}

func (e endpoint[M]) Create(ctx context.Context, want M) (got M, err error) {
	err = e.client.Post(ctx, e.kind, want, &got)
	return got, err
}

func (e endpoint[M]) Read(ctx context.Context, have M) (got M, err error) {
	err = e.client.Get(ctx, e.kind, have.id(), &got)
	return got, translate(err)
}

func (e endpoint[M]) Update(ctx context.Context, have, want M) (got M, err error) {
	err = e.client.Put(ctx, e.kind, have.id(), want, &got)
	return got, err
}

func (e endpoint[M]) Delete(ctx context.Context, have M) error {
	return translate(e.client.Delete(ctx, e.kind, have.id()))
}

func translate(err error) error {
	if errors.Is(err, api.ErrNotFound) {
		return plumb.ErrNotFound
	}
	return err
}
