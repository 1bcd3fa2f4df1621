package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest/internal/model"
)

// Wait says how to tell that an asynchronous write has ended. It waits as [plumb.Wait] does.
//
// An answer of 202 is waited for without it too: until its Location answers otherwise, and then
// until Read finds the object or, after a delete, finds it gone.
type Wait struct {
	// Route is what to ask. If it is empty, that is Read. "Location" stands for the header
	// Operation-Location or Location. In any other, such as "GET /actions/{action.id}", a
	// placeholder is a path in the write's answer, or else an attribute.
	Route string
	// Status is the path of the status in that answer. Without it, the write has ended when the answer is not 202.
	Status string
	// Done and Failed list the statuses that end the wait, in any case.
	Done, Failed []string
	// Unwrap is the path of the object in the last answer, for a write whose own answer has only the operation.
	Unwrap string
}

const byLocation = "Location"

func (w *Wait) check() error {
	switch {
	case w == nil:
		return nil
	case w.Status != "" && len(w.Done) == 0:
		return errors.New("a Wait with a Status needs Done, or it would never end")
	case w.Route == "" || w.Route == byLocation:
		return nil
	}
	return wire.Route(w.Route).Check()
}

// await waits for a write to end.
func (l *lifecycle) await(ctx context.Context, op Op, written *Response, object model.Object) error {
	wait := op.Wait
	if wait == nil && written.Status == http.StatusAccepted {
		wait = &Wait{Route: byLocation}
	}
	if wait == nil || wait.Route == byLocation && location(written) == "" {
		return nil
	}
	answer, err := plumb.Wait(ctx, func(ctx context.Context) (any, error) { return l.poll(ctx, wait, written, object) })
	if result, found := wire.Path(wait.Unwrap).Get(answer); found && wait.Unwrap != "" {
		object.TakeFromWrite(result, model.Create, l.api.identifiers())
		l.checkpoint(ctx, object)
	}
	return err
}

func (l *lifecycle) awaitDeletion(ctx context.Context, written *Response, object model.Object) error {
	wait := l.api.Delete.Wait
	if wait == nil && written.Status != http.StatusAccepted {
		return nil
	}
	if wait == nil || wait.Route == byLocation && location(written) == "" {
		wait = &Wait{}
	}
	_, err := plumb.Wait(ctx, func(ctx context.Context) (any, error) {
		_, err := l.poll(ctx, wait, written, object)
		if err == nil && wait.Route == "" && wait.Status == "" {
			err = fmt.Errorf("%w: the object still exists", plumb.ErrNotReady)
		}
		return nil, err
	}, plumb.StopIfGone())
	if errors.Is(err, plumb.ErrNotFound) {
		// It may be only the operation that is gone.
		return l.confirmGone(ctx, object, err)
	}
	return err
}

// poll asks once, and returns [plumb.ErrNotReady] while the write goes on.
func (l *lifecycle) poll(ctx context.Context, wait *Wait, written *Response, object model.Object) (any, error) {
	answer, err := l.askStatus(ctx, wait, written, object)
	if err != nil || wait.Status == "" {
		return answer, err
	}
	found, ok := wire.Path(wait.Status).Get(answer)
	if !ok && wait.Route == "" {
		inner, _ := wire.Path(l.api.Read.Unwrap).Get(answer)
		found, _ = wire.Path(wait.Status).Get(inner)
	}
	status := wire.Text(found)
	is := func(listed string) bool { return strings.EqualFold(listed, status) }
	switch {
	case slices.ContainsFunc(wait.Done, is):
		return answer, nil
	case slices.ContainsFunc(wait.Failed, is):
		return answer, fmt.Errorf("the operation ended with the status %q%s", status, l.reason(answer, wait))
	}
	return answer, fmt.Errorf("%w: the status is %q", plumb.ErrNotReady, status)
}

func (l *lifecycle) askStatus(ctx context.Context, wait *Wait, written *Response, object model.Object) (answer any, err error) {
	var response *Response
	switch wait.Route {
	case "":
		return l.fetch(ctx, object)
	case byLocation:
		response, err = l.client.follow(ctx, written, location(written))
	default:
		response, err = l.client.Do(ctx, Request{Route: wait.Route, Params: operationParams(wait, written, object), Idempotent: true})
	}
	if err != nil {
		return nil, err
	}
	if wait.Status == "" && response.Status == http.StatusAccepted {
		return nil, fmt.Errorf("%w: the operation goes on", plumb.ErrNotReady)
	}
	return l.client.decode(response)
}

func operationParams(wait *Wait, written *Response, object model.Object) map[string]string {
	answer, _ := wire.Decode(written.Body)
	params := object.Params()
	for _, name := range wire.Route(wait.Route).Params() {
		if v, found := wire.Path(name).Get(answer); found {
			params[name] = wire.Text(v)
		}
	}
	return params
}

func location(r *Response) string {
	return cmp.Or(r.Header.Get("Operation-Location"), r.Header.Get("Location"))
}

// reason returns the message that stands beside a failed status, after a colon.
func (l *lifecycle) reason(answer any, wait *Wait) string {
	holder := wait.Status[:max(0, strings.LastIndex(wait.Status, "."))]
	operation, _ := wire.Path(holder).Get(answer)
	if len(messageParts(operation)) == 0 {
		return ""
	}
	return ": " + l.client.message([]byte(wire.JSON(operation)))
}
