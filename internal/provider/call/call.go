// Package call carries what belongs to one request to the functions that authors call with a context.
package call

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// ErrNotFound says that the remote object does not exist.
var ErrNotFound = errors.New("the object does not exist")

// PartialError marks an error after which the returned object exists.
type PartialError struct{ Err error }

func (e *PartialError) Error() string { return e.Err.Error() }
func (e *PartialError) Unwrap() error { return e.Err }

// ArgumentError places an error at an argument of a function.
type ArgumentError struct {
	Position int
	Err      error
}

func (e *ArgumentError) Error() string { return e.Err.Error() }
func (e *ArgumentError) Unwrap() error { return e.Err }

// Call is one request.
type Call struct {
	Report           *diag.Report
	Private          *private.State // nil outside a resource's handlers and modifiers
	Client           any
	HasClient        bool
	TerraformVersion string
	// Root is the object that the handler was given; nil outside handlers.
	Root *cursor.Cursor
	// Meta returns the module's provider_meta block, or nil; it is nil itself in calls that have none.
	Meta func() any
	// Progress is set while an action runs, and RenewAt while an ephemeral resource is opened or renewed.
	Progress func(message string)
	RenewAt  func(time.Time)
	// MissPrivate is called when the author asks for private state that is lost.
	MissPrivate func()
	// MissedClient says that the author has asked for the client, and that there was none.
	MissedClient atomic.Bool
	// Direct says that a unit test has made the call, and reads no Report.
	Direct bool
	// MayDefer says that the client can come back later; Deferred, that the author asked it to.
	MayDefer bool
	Deferred atomic.Bool

	mu         sync.Mutex
	places     map[any]*cursor.Cursor
	checkpoint *reflect.Value
}

type contextKey struct{}

// With returns a context that carries c.
func With(ctx context.Context, c *Call) context.Context {
	return context.WithValue(ctx, contextKey{}, c)
}

// From returns the request of ctx, or nil when Plumb did not make the call, as in a unit test.
func From(ctx context.Context) *Call {
	c, _ := ctx.Value(contextKey{}).(*Call)
	return c
}

// Required is From for a function that would otherwise give a wrong answer in silence.
func Required(ctx context.Context, function string) *Call {
	c := From(ctx)
	if c == nil {
		panic("plumb." + function + " was given a context that does not come from Plumb. In a handler, pass on the context that it is given; in a unit test, make one with plumb.TestContext")
	}
	return c
}

// Misuse reports a mistake of the provider's author.
func (c *Call) Misuse(function string, err error) {
	if c.Direct {
		panic(fmt.Sprintf("wrong use of plumb.%s: %v", function, err))
	}
	c.Report.Errorf(nil, summaries.WrongUseOf+function, "%v.\n\nThis is a bug in the provider; please report it to its authors.", err)
}

// Inspect calls see with the place of a field of the handler's object.
func (c *Call) Inspect(function string, object, field any, see func(*cursor.Cursor)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	whole := reflect.ValueOf(object)
	err := c.checkModel(whole.Type().Elem())
	if err == nil && whole.IsNil() {
		err = errors.New("it was given nil; pass the address of the handler's argument")
	}
	if err != nil {
		c.Misuse(function, err)
		return
	}
	if c.places[object] == nil || c.places[field] == nil {
		c.places = c.Root.Addresses(whole.Elem())
	}
	place := c.places[field]
	if place == nil {
		c.Misuse(function, fmt.Errorf("the %T does not point to an attribute of the %s; pass the address of the field, as in &want.Name", field, whole.Type().Elem()))
		return
	}
	see(place)
}

func (c *Call) checkModel(t reflect.Type) error {
	switch {
	case c.Root == nil:
		return errors.New("it works only in a handler")
	case t != c.Root.Node.Go && t != c.Root.Node.Base:
		return fmt.Errorf("it was given a %s, and the handler's model is %s", t, c.Root.Node.Go)
	}
	return nil
}

// SetCheckpoint records the object to save if the handler fails later.
func (c *Call) SetCheckpoint(object any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := reflect.ValueOf(object)
	if err := c.checkModel(reflect.TypeOf(object)); err != nil {
		c.Misuse("Checkpoint", err)
		return
	}
	c.checkpoint = &v
}

// Checkpoint returns the latest object that the handler recorded.
func (c *Call) Checkpoint() (reflect.Value, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.checkpoint == nil {
		return reflect.Value{}, false
	}
	return *c.checkpoint, true
}

// At returns err placed at a field of the handler's object.
func (c *Call) At(object, field any, err error) error {
	c.Inspect("FieldError", object, field, func(place *cursor.Cursor) { err = &value.Error{Path: place.Path(), Err: err} })
	return err
}

// Client returns the provider's client, if there is one yet.
func Client[C any](ctx context.Context) (client C, ok bool) {
	c := From(ctx)
	if c == nil {
		return client, false
	}
	if !c.HasClient {
		c.MissedClient.Store(true)
		return client, false
	}
	client, ok = c.Client.(C)
	if !ok && c.Client != nil {
		c.Misuse("Client", fmt.Errorf("it was asked for a %s, and the provider's client is a %T", reflect.TypeFor[C](), c.Client))
	}
	return client, ok
}

// Meta returns the provider_meta block of the module that the request is for, if it has one.
func Meta[M any](ctx context.Context) (meta M, ok bool) {
	c := From(ctx)
	if c == nil || c.Meta == nil {
		return meta, false
	}
	given := c.Meta()
	meta, ok = given.(M)
	if !ok && given != nil {
		c.Misuse("Meta", fmt.Errorf("it was asked for a %s, and plumb.ProviderMeta declares a %T", reflect.TypeFor[M](), given))
	}
	return meta, ok
}

// UsePrivate calls use with the request's private state, and reports its error.
func UsePrivate(ctx context.Context, use func(*private.State) error) {
	switch c := Required(ctx, "PrivateKey"); {
	case c.Private == nil:
		c.Misuse("PrivateKey", errors.New("only the handlers and plan modifiers of resources, ephemeral ones too, have private state"))
	case c.Private.Lost():
		c.MissPrivate()
	default:
		if err := use(c.Private); err != nil {
			c.Misuse("PrivateKey", err)
		}
	}
}
