package plumb

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/private"
)

// PrivateKey names a value of type T in a resource's private state, which is stored as JSON beside
// its attributes and never shown. The name may not start with a full stop. A top-level field
// tagged private is the key of its own name.
//
// Keys work in a resource's handlers and plan modifiers. What a modifier sets is seen by later
// modifiers and by Create or Update, and is stored if the apply succeeds. A new object starts with none.
// In a unit test, the context must come from [TestContext].
type PrivateKey[T any] string

// Get returns the value, and whether there is one.
func (k PrivateKey[T]) Get(ctx context.Context) (v T, found bool) {
	call.UsePrivate(ctx, func(state *private.State) (err error) {
		found, err = state.Get(string(k), &v)
		return err
	})
	return v, found
}

// Set stores the value.
func (k PrivateKey[T]) Set(ctx context.Context, v T) {
	call.UsePrivate(ctx, func(state *private.State) error { return state.Set(string(k), v) })
}

// Delete removes the value.
func (k PrivateKey[T]) Delete(ctx context.Context) {
	call.UsePrivate(ctx, func(state *private.State) error { return state.Delete(string(k)) })
}
