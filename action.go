package plumb

import (
	"context"
	"errors"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
)

// ActionHandler does something that leaves no state, such as a restart. It may also be an [ActionPlanner].
type ActionHandler[Model any] interface {
	// Invoke runs the action. It can report how far it is with [Progress].
	Invoke(ctx context.Context, arguments Model) error
}

// ActionPlanner is an [ActionHandler] that can tell at plan time that an action would fail.
type ActionPlanner[Model any] interface {
	// Plan is called if the arguments are known and the provider is configured. It must change nothing.
	Plan(ctx context.Context, arguments Model) error
}

// Action declares an action. Model holds its arguments; one tagged writeonly accepts an ephemeral
// value. All type arguments are inferred.
func Action[Client, Model any, Handler ActionHandler[Model]](name string, newHandler func(Client) Handler, options ...Option) Type[Client] {
	return Type[Client]{define(attrtree.ForAction, name, reflect.TypeFor[Model](), newHandler, options)}
}

// Progress, in Invoke, shows the user a message at once. Any goroutine may call it.
func Progress(ctx context.Context, message string) {
	switch c := call.From(ctx); {
	case c == nil:
	case c.Progress == nil:
		c.Misuse("Progress", errors.New("it works only in an action's Invoke"))
	default:
		c.Progress(message)
	}
}
