package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// longestCall bounds one request, and the wait for its operation.
const longestCall = 10 * time.Minute

// turnedAway are the statuses for wrong credentials or a wrong path.
var turnedAway = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed}

// server sends the operations of the mapping, and no others. An interrupt never cancels a request, as its
// answer may name a new object.
type server struct {
	ctx    context.Context
	client *rest.Client
	// broken is why no more is tried: the server cannot be reached.
	broken error
	// understood says that some write got further than a refusal of the caller or of the path.
	understood   bool
	firstRefusal error
	lastRead     func()
	// listed has the items of the lists of scopes, by route.
	listed map[string][]any
}

// halted returns the reason to start nothing more, if there is one.
func (s *server) halted() error { return cmp.Or(context.Cause(s.ctx), s.broken) }

// reply is the answer to a write.
type reply struct {
	body     any
	location string
	// result is the last answer about an asynchronous operation.
	result any
	// pending says that the write may show only later.
	pending bool
}

// write sends fields by their paths. With an error and a reply, the write was accepted and its operation failed.
func (s *server) write(op rest.Op, params map[string]string, fields map[string]any, idempotent bool) (*reply, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), longestCall)
	defer cancel()
	request := rest.Request{Route: op.Route, Params: params, Query: url.Values{}, ContentType: op.ContentType, Idempotent: idempotent}
	body := map[string]any{}
	for place, v := range fields {
		if parameter, inQuery := strings.CutPrefix(place, "?"); inQuery {
			request.Query.Set(strings.Join(wire.Path(parameter).Keys(), "."), wire.AsString(v))
		} else {
			wire.Path(place).Set(body, v)
		}
	}
	if fields != nil || op.Fixed != nil {
		request.Body = wire.Envelope(body, op.Wrap, op.Fixed)
	}
	response, err := s.client.Do(ctx, request)
	s.understood = s.understood || err == nil || status(err) > 0 && !slices.Contains(turnedAway, status(err))
	if err != nil {
		s.firstRefusal = cmp.Or(s.firstRefusal, err)
		// A create is never sent twice, so one broken connection ends it. A read tells whether the server has gone.
		if !idempotent && isNetworkError(err) && ctx.Err() == nil && s.lastRead != nil {
			s.lastRead()
			return nil, err
		}
		return nil, s.note(err)
	}
	r := &reply{location: response.Header.Get("Location"), pending: op.Wait != nil || response.Status == http.StatusAccepted}
	r.body, _ = wire.Decode(response.Body)
	if op.Wait != nil && op.Wait.Route != "" {
		r.result, err = s.client.Await(ctx, *op.Wait, response, params)
	}
	return r, err
}

// errNoBody is an answer to a read that has nothing in it.
type errNoBody struct{ status int }

func (e errNoBody) Error() string { return fmt.Sprintf("the answer is %d, with no body", e.status) }

// read returns the whole answer, or the item of a list that matches.
func (s *server) read(r *resource, params map[string]string) (any, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), longestCall)
	defer cancel()
	s.lastRead = func() { _, _ = s.read(r, params) }
	op := r.api.Read
	if op.Match != nil {
		items, err := s.client.List(ctx, op, params, nil)
		if err != nil {
			return nil, s.note(err)
		}
		if i := slices.IndexFunc(items, func(item any) bool { return r.matches(item, params) }); i >= 0 {
			return items[i], nil
		}
		return nil, fmt.Errorf("%w: %s does not list it", plumb.ErrNotFound, op.Route)
	}
	response, err := s.client.Do(ctx, rest.Request{Route: op.Route, Params: params, Idempotent: true})
	if err != nil {
		return nil, s.note(err)
	}
	answer, err := wire.Decode(response.Body)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the answer to %s is not JSON", op.Route)
	case answer == nil:
		return nil, errNoBody{response.Status}
	}
	return answer, nil
}

func (r *resource) matches(item any, params map[string]string) bool {
	_, isObject := item.(map[string]any)
	return !slices.ContainsFunc(r.api.Read.Match, func(name string) bool {
		got := item
		if isObject {
			got, _ = wire.Path(r.Attributes.Named(name).Read).Get(item)
		}
		return wire.Text(got) != params[name]
	})
}

// note remembers a failure after which other requests would fail too, so that it is taken for no fact.
func (s *server) note(err error) error {
	if isNetworkError(err) {
		s.broken = cmp.Or(s.broken, err)
	}
	return err
}

func isNetworkError(err error) bool {
	_, timedOut := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	return timedOut || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// wasNeverSent reports whether no connection was made.
func wasNeverSent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// status returns the status of a refusal, or 0 for any other error.
func status(err error) int {
	if refusal, ok := errors.AsType[*rest.Error](err); ok {
		return refusal.Status
	}
	return 0
}

// complaint returns the server's own words in an error.
func complaint(err error) string {
	if refusal, ok := errors.AsType[*rest.Error](err); ok {
		return refusal.Message
	}
	return ""
}
