package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest/internal/model"
)

// timeToAppear is how long Read may take to find an object that the API says it has made.
const timeToAppear = 5 * time.Second

func (l *lifecycle) create(ctx context.Context, want any) error {
	object := objectAt(want)
	planned := object.Copy()
	if err := l.refuseToOverwrite(ctx, object); err != nil {
		return err
	}
	response, err := l.write(ctx, l.api.Create, model.Create, object, model.Object{})
	if err != nil {
		return err
	}
	l.takeAnswer(l.api.Create, response, object, model.Create)
	l.checkpoint(ctx, object)
	if err := l.await(ctx, l.api.Create, response, object); err != nil {
		return err
	}
	if missing := l.missingIdentifiers(object); len(missing) > 0 {
		return fmt.Errorf("%s succeeded, but its answer does not give the object's %s. The object may exist, and is not in the state", l.api.Create.Route, strings.Join(missing, " or "))
	}
	l.checkpoint(ctx, object)
	if err := l.readBack(ctx, response, object); err != nil {
		return err
	}
	if l.api.Update.Route == "" || !planned.NeedsUpdateAfterCreate() {
		return nil
	}
	l.checkpoint(ctx, object)
	made := object.Copy()
	object.Configure(planned)
	return l.change(ctx, made, object)
}

func (l *lifecycle) update(ctx context.Context, have, want any) error {
	prior, object := objectAt(have), objectAt(want)
	if l.api.Update.Route == "" {
		return errors.New("the API cannot change this object. Replace it with -replace; the provider's authors should tag each of its arguments replace")
	}
	if name := object.UnsendableChange(prior); name != "" {
		return fmt.Errorf("the API cannot change %s. Undo the change, or replace the object with -replace", name)
	}
	return l.change(ctx, prior, object)
}

func (l *lifecycle) change(ctx context.Context, prior, object model.Object) error {
	response, err := l.write(ctx, l.api.Update, model.Update, object, prior)
	if err != nil {
		return err
	}
	object.KeepComputed(prior)
	l.takeAnswer(l.api.Update, response, object, model.Update)
	if response.Status == http.StatusAccepted {
		object.Restore(prior, l.api.identifiers()) // an id in that answer may be the operation's
	}
	if err := l.await(ctx, l.api.Update, response, object); err != nil {
		return err
	}
	err = l.readBack(ctx, response, object)
	switch {
	case errors.Is(err, plumb.ErrNotFound):
		// The server may have ignored a new name. A state with that name would lose the object.
		return fmt.Errorf("%s succeeded, and then the object was not found: %s", l.api.Update.Route, err.Error())
	case err != nil:
		return plumb.Partial(err)
	}
	return nil
}

func (l *lifecycle) delete(ctx context.Context, have any) error {
	if l.api.Delete.Route == "" {
		plumb.Warn(ctx, "The object stays", "The API has no way to delete it, so it is only removed from the state.")
		return nil
	}
	object := objectAt(have)
	response, err := l.write(ctx, l.api.Delete, model.Delete, object, object)
	if err != nil {
		return l.confirmGone(ctx, object, err)
	}
	return l.awaitDeletion(ctx, response, object)
}

// confirmGone asks Read about a delete that failed. Some APIs refuse to delete what is gone with
// any status, and others answer 404 to a caller who may not delete.
func (l *lifecycle) confirmGone(ctx context.Context, object model.Object, failure error) error {
	_, err := l.fetch(ctx, object)
	switch {
	case errors.Is(err, plumb.ErrNotFound):
		return nil
	case err == nil && errors.Is(l.api.markGone(failure), plumb.ErrNotFound):
		return fmt.Errorf("%s, but the object can still be read", failure.Error())
	}
	return l.api.markGone(failure)
}

// write sends the object. The address is that of prior, if there is one, so that a rename works.
func (l *lifecycle) write(ctx context.Context, op Op, operation model.Operation, object, prior model.Object) (*Response, error) {
	fields, query := object.Encode(operation, prior)
	request := Request{Route: op.Route, Params: object.Params(), Query: query, ContentType: op.ContentType}
	if operation != model.Create {
		request.Params, request.Idempotent = prior.Params(), true
	}
	if operation != model.Delete || len(fields)+len(op.Fixed) > 0 {
		request.Body = wire.Envelope(fields, op.Wrap, op.Fixed)
	}
	return l.client.Do(ctx, request)
}

func (l *lifecycle) refuseToOverwrite(ctx context.Context, object model.Object) error {
	if l.api.Singleton || !l.api.createsInPlace() || len(l.missingIdentifiers(object)) > 0 {
		return nil
	}
	_, err := l.fetch(ctx, object)
	if err == nil {
		return errors.New("an object of that name already exists, and the create would overwrite it. Import it, or choose another name")
	}
	// Not every API answers 404 for an object that it does not have.
	refusal, refused := errors.AsType[*Error](err)
	if errors.Is(err, plumb.ErrNotFound) || refused && (refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity) {
		return nil
	}
	return fmt.Errorf("cannot tell whether the object exists: %w", err)
}

// takeAnswer keeps what only the answer to a write may have: identifiers, and secrets that are shown
// once. The write has happened, so an answer that cannot be used is no error.
func (l *lifecycle) takeAnswer(op Op, response *Response, object model.Object, operation model.Operation) {
	answer, _ := wire.Decode(response.Body)
	// An operation's id is not the object's. Taken for that, it might name somebody else's object.
	if op.Wait != nil && op.Wait.Unwrap != "" || l.isOperation(answer, response) {
		return
	}
	if inner, found := wire.Path(cmp.Or(op.Unwrap, l.api.Read.Unwrap)).Get(answer); found || op.Unwrap != "" {
		answer = inner
	}
	object.TakeFromWrite(answer, operation, l.api.identifiers())
	if location, err := response.url.Parse(response.Header.Get("Location")); err == nil && location.Path != response.url.Path {
		object.FillParams(wire.Route(l.api.Read.Route).Match(location.EscapedPath()))
	}
}

func (l *lifecycle) missingIdentifiers(object model.Object) []string {
	return slices.DeleteFunc(l.api.identifiers(), object.Has)
}

// checkpoint has Plumb save the object if a later step fails, provided that it can be found again.
func (l *lifecycle) checkpoint(ctx context.Context, object model.Object) {
	if len(l.missingIdentifiers(object)) == 0 {
		plumb.Checkpoint(ctx, object.Model())
	}
}

// readBack reads an object after a write, and gives the API some time to show it.
func (l *lifecycle) readBack(ctx context.Context, written *Response, object model.Object) error {
	giveUp := time.Now().Add(timeToAppear)
	var last error
	_, err := plumb.Wait(ctx, func(ctx context.Context) (struct{}, error) {
		last = l.refresh(ctx, object)
		if written.Status != http.StatusAccepted && time.Now().After(giveUp) {
			return struct{}{}, nil
		}
		return struct{}{}, last
	})
	return cmp.Or(err, last)
}
