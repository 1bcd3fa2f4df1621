package plumb

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
)

// EphemeralHandler opens objects, such as tokens and tunnels, that last for one Terraform command
// and are never stored. Their computed and private fields are hidden in messages and logs, as sensitive ones are.
//
// A handler may also be a [Renewer] and a [Closer].
type EphemeralHandler[Model any] interface {
	// Open is given the arguments, and returns the results.
	Open(ctx context.Context, want Model) (Model, error)
}

// Renewer is an [EphemeralHandler] whose objects expire. See [RenewAt].
type Renewer[Model any] interface {
	// Renew extends the life of the object that Open or the last Renew returned. Terraform goes on
	// using the results of Open; the returned object is for the next Renew and for Close.
	Renew(ctx context.Context, have Model) (Model, error)
}

// Closer is an [EphemeralHandler] that releases its objects.
type Closer[Model any] interface {
	// Close is given the latest object, with its private fields. [ErrNotFound] counts as success.
	Close(ctx context.Context, have Model) error
}

// Ephemeral declares an ephemeral resource. All type arguments are inferred.
func Ephemeral[Client, Model any, Handler EphemeralHandler[Model]](name string, newHandler func(Client) Handler, options ...Option) Type[Client] {
	return Type[Client]{define(attrtree.ForEphemeral, name, reflect.TypeFor[Model](), newHandler, options)}
}

// RenewAt, in Open or Renew, asks Terraform to call Renew at this time if it still needs the object.
func RenewAt(ctx context.Context, at time.Time) {
	switch c := call.From(ctx); {
	case c == nil:
	case c.RenewAt == nil:
		c.Misuse("RenewAt", errors.New("it works only in Open and Renew, of a handler that has both"))
	default:
		c.RenewAt(at)
	}
}
