package rest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest/internal/model"
)

// lifecycle serves a table of operations. Its methods change the model that they are given a pointer to.
type lifecycle struct {
	client *Client
	api    API
	lookup bool // for a data source
}

func (l *lifecycle) read(ctx context.Context, have any) error {
	object := objectAt(have)
	if !object.IsList() {
		return l.refresh(ctx, object)
	}
	_, query := object.Encode(model.Read, model.Object{})
	items, err := l.client.List(ctx, l.api.Read, object.Params(), query)
	if err != nil {
		return err
	}
	return object.SetItems(items)
}

// refresh makes the object what the API has.
func (l *lifecycle) refresh(ctx context.Context, object model.Object) error {
	answer, err := l.fetch(ctx, object)
	if err != nil {
		return err
	}
	if l.api.Read.Match == nil {
		if answer, err = unwrap(l.api.Read, answer); err != nil {
			return err
		}
	}
	if answer == nil {
		return nil // it only says that the object exists, as for a membership
	}
	address := object.Params()
	if err := object.Decode(answer, l.lookup); err != nil {
		return fmt.Errorf("cannot use the answer to %s: %w", l.api.Read.Route, err)
	}
	// An answer need not repeat what it was asked by, and the object would be lost without that.
	maps.DeleteFunc(address, func(name, _ string) bool { return !slices.Contains(l.api.identifiers(), name) })
	object.FillParams(address)
	return nil
}

// fetch returns the whole answer to Read, or the matching item of its list.
func (l *lifecycle) fetch(ctx context.Context, object model.Object) (any, error) {
	read := l.api.Read
	_, query := object.Encode(model.Read, model.Object{})
	if read.Match == nil {
		response, err := l.client.Do(ctx, Request{Route: read.Route, Params: object.Params(), Query: query, Idempotent: true})
		if err != nil {
			return nil, l.api.markGone(err)
		}
		answer, err := l.client.decode(response)
		if err == nil && answer == nil && slices.Contains(l.api.Gone, Gone{Status: response.Status}) {
			return nil, fmt.Errorf("%w: %s answers %d, with no body", plumb.ErrNotFound, read.Route, response.Status)
		}
		return answer, err
	}
	items, err := l.client.List(ctx, read, object.Params(), query)
	if err != nil {
		return nil, l.api.markGone(err)
	}
	items = slices.DeleteFunc(items, func(item any) bool { return !object.Matches(item, read.Match) })
	switch len(items) {
	case 0:
		return nil, fmt.Errorf("%w: %s does not list it", plumb.ErrNotFound, read.Route)
	case 1:
		if _, isObject := items[0].(map[string]any); !isObject {
			return nil, nil
		}
		return items[0], nil
	}
	return nil, fmt.Errorf("%s lists %d objects that agree in %q, so that does not identify one", read.Route, len(items), read.Match)
}

func unwrap(op Op, answer any) (any, error) {
	inner, found := wire.Path(op.Unwrap).Get(answer)
	if op.Unwrap != "" && (!found || inner == nil) {
		return nil, fmt.Errorf("the answer to %s has no %q, where the object should be", op.Route, op.Unwrap)
	}
	return inner, nil
}
