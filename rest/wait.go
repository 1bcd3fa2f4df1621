package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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
	// With ".", the object's fields are in the operation itself, under the names that their tags give for create.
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
	if wait == nil {
		return nil
	}
	answer, err := plumb.Wait(ctx, func(ctx context.Context) (any, error) { return l.poll(ctx, wait, written, object) })
	if result, found := wire.Path(wait.Unwrap).Get(answer); found && wait.Unwrap != "" {
		object.TakeFromWrite(result, model.Create, l.api.identifiers())
		l.checkpoint(ctx, object)
	}
	if err != nil || wait.Route != byLocation || location(written) == "" || len(l.missingIdentifiers(object)) == 0 {
		return err
	}
	// An operation that has ended often redirects to the object.
	last, err := l.client.follow(ctx, written, location(written))
	if err == nil {
		object.FillParams(wire.Route(l.api.Read.Route).Match(last.finalPath))
	}
	return err
}

// isOperation reports whether an answer has the id of a write's Location, and that is not the object's address.
func (l *lifecycle) isOperation(answer any, written *Response) bool {
	at, err := url.Parse(location(written))
	if err != nil || written.Status != http.StatusAccepted || wire.Route(l.api.Read.Route).Match(at.EscapedPath()) != nil {
		return false
	}
	// In /servers/7/status, the id is the object's all the same.
	id, _ := wire.Path("id").Get(answer)
	before, _, found := strings.Cut(at.EscapedPath()+"/", "/"+url.PathEscape(wire.Text(id))+"/")
	return id != nil && found && wire.Route(l.api.Read.Route).Match(before+"/"+url.PathEscape(wire.Text(id))) == nil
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
	if wait.Route != "" {
		return l.client.pollOperation(ctx, *wait, written, object.Params())
	}
	answer, err := l.fetch(ctx, object)
	if err != nil {
		return nil, err
	}
	if _, found := wire.Path(wait.Status).Get(answer); !found {
		answer, _ = wire.Path(l.api.Read.Unwrap).Get(answer)
	}
	return answer, l.client.judgeStatus(*wait, answer)
}

// Await waits for the end of a write that you sent with [Client.Do], and returns the last answer.
// The wait needs a Route. params has the values of those placeholders that the write's answer lacks.
func (c *Client) Await(ctx context.Context, wait Wait, written *Response, params map[string]string) (any, error) {
	return plumb.Wait(ctx, func(ctx context.Context) (any, error) { return c.pollOperation(ctx, wait, written, params) })
}

func (c *Client) pollOperation(ctx context.Context, wait Wait, written *Response, params map[string]string) (answer any, err error) {
	var response *Response
	switch {
	case wait.Route != byLocation:
		response, err = c.Do(ctx, Request{Route: wait.Route, Params: operationParams(wait, written, params), Idempotent: true})
	case location(written) != "":
		response, err = c.follow(ctx, written, location(written))
	default:
		return nil, nil // the server has done this one at once
	}
	if err != nil {
		return nil, err
	}
	if wait.Status == "" && response.Status == http.StatusAccepted {
		return nil, fmt.Errorf("%w: the operation goes on", plumb.ErrNotReady)
	}
	if answer, err = c.decode(response); err != nil {
		return nil, err
	}
	return answer, c.judgeStatus(wait, answer)
}

func (c *Client) judgeStatus(wait Wait, answer any) error {
	found, _ := wire.Path(wait.Status).Get(answer)
	status := wire.Text(found)
	is := func(listed string) bool { return strings.EqualFold(listed, status) }
	switch {
	case wait.Status == "" || slices.ContainsFunc(wait.Done, is):
		return nil
	case slices.ContainsFunc(wait.Failed, is):
		return fmt.Errorf("the operation ended with the status %q%s", status, c.reason(answer, wait))
	}
	return fmt.Errorf("%w: the status is %q", plumb.ErrNotReady, status)
}

func operationParams(wait Wait, written *Response, fallback map[string]string) map[string]string {
	answer, _ := wire.Decode(written.Body)
	params := map[string]string{}
	for _, name := range wire.Route(wait.Route).Params() {
		v, _ := wire.Path(name).Get(answer)
		params[name] = cmp.Or(wire.Text(v), fallback[name])
	}
	return params
}

func location(r *Response) string {
	return cmp.Or(r.Header.Get("Operation-Location"), r.Header.Get("Location"))
}

// reason returns the message that stands beside a failed status, after a colon.
func (c *Client) reason(answer any, wait Wait) string {
	holder := wait.Status[:max(0, strings.LastIndex(wait.Status, "."))]
	operation, _ := wire.Path(holder).Get(answer)
	if len(messageParts(operation)) == 0 {
		return ""
	}
	return ": " + c.message([]byte(wire.JSON(operation)))
}
