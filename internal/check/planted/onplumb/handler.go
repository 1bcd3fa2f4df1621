package onplumb

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// twist changes what one operation sends, or what it got back.
type twist func(context.Context, *service.Object)

// twists are where a handler departs from the plain one. Any may be nil.
type twists struct {
	beforeWrite, afterCreate, afterRead, beforeUpdate, beforeDelete twist
}

// handler serves a model whose fields have the names of the service's.
type handler[Model any] struct {
	twists
	api  service.Client
	kind string
}

func twisted(ctx context.Context, o service.Object, all ...twist) service.Object {
	for _, change := range all {
		if change != nil {
			change(ctx, &o)
		}
	}
	return o
}

func recast[To any](from any) (to To) {
	text, _ := json.Marshal(from)
	_ = json.Unmarshal(text, &to)
	return to
}

func translated(err error) error {
	if errors.Is(err, service.ErrNotFound) {
		return plumb.ErrNotFound
	}
	return err
}

func (h handler[Model]) Create(ctx context.Context, want Model) (Model, error) {
	o := recast[service.Object](want)
	o.Kind = h.kind
	o, err := h.api.Create(twisted(ctx, o, h.beforeWrite))
	return recast[Model](twisted(ctx, o, h.afterCreate)), err
}

func (h handler[Model]) Read(ctx context.Context, have Model) (Model, error) {
	o, err := h.api.Get(recast[service.Object](have).ID)
	return recast[Model](twisted(ctx, o, h.afterRead)), translated(err)
}

func (h handler[Model]) Update(ctx context.Context, _, want Model) (Model, error) {
	o, err := h.api.Update(twisted(ctx, recast[service.Object](want), h.beforeWrite, h.beforeUpdate))
	return recast[Model](o), translated(err)
}

func (h handler[Model]) Delete(ctx context.Context, have Model) error {
	return translated(h.api.Delete(twisted(ctx, recast[service.Object](have), h.beforeDelete).ID))
}
