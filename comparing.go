package plumb

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
)

// IgnoreExtra ignores what the API adds to the value: keys of a map, elements of a slice, keys at any
// depth of JSON or of a dynamic value, or the fields of a struct that were left out. The state holds
// only what the user set, so drift in that still shows, and [Removed] tells Update what the user took out.
//
//go:noinline
func (b *Builder[T, B]) IgnoreExtra() B {
	b.d.scope.IgnoreExtra(b.d.field)
	return b.self
}

// IgnoreExtraKeys is [Builder.IgnoreExtra] for the keys that pass the test; other additions are drift.
// In JSON or a dynamic value, test is given the keys from the top joined by dots, such as
// spec.containers.name, with nothing for an array's index. condition completes "ignored if".
//
//go:noinline
func (b *Builder[T, B]) IgnoreExtraKeys(condition string, test func(key string) bool) B {
	b.d.scope.IgnoreExtraKeys(b.d.field, condition, test)
	return b.self
}

// IgnoreExtraIf is [Builder.IgnoreExtra] for the elements that pass the test; other additions are
// drift. Declare it on [Each], [EachKey] or [EachValue]. condition completes "ignored if".
//
//go:noinline
func (b *Builder[T, B]) IgnoreExtraIf(condition string, test func(T) bool) B {
	b.d.ignoreExtraIf(condition, test)
	return b.self
}

// NoReadKeys is the noread tag for those keys of a map, JSON or dynamic value that pass the test, which
// is given them as in [Builder.IgnoreExtraKeys]. condition completes "not noticed if".
//
//go:noinline
func (b *Builder[T, B]) NoReadKeys(condition string, test func(key string) bool) B {
	b.d.scope.NoReadKeys(b.d.field, condition, test)
	return b.self
}

// Equivalent accepts an answer that satisfies the request, such as version 7.2 for 7. The state then
// keeps what was asked. Unlike [Builder.Canonical] it works one way and on any type, and an edit is
// sent even if the object satisfies it already, unless the edit would replace the object.
//
// test is not called for values that mean the same anyway. It is given a null asked only if T is a
// pointer, and a null got only if T can show that.
//
//go:noinline
func (b *Builder[T, B]) Equivalent(test func(asked, got T) bool) B {
	b.d.equivalent(test)
	return b.self
}

// EquivalentGiven is [Builder.Equivalent] with a test that also reads another field as it was asked
// for: one beside or above this one, or a struct around it.
func EquivalentGiven[T, Given any](s *Schema, field *T, given *Given, test func(given Given, asked, got T) bool) {
	s.declare(field).equivalentGiven(s.scope.Resolve(given), test)
}

// EquivalentByLookup is [EquivalentGiven] with a test that asks the API, as for a name that comes back
// as its id. Each pair of values is looked up once in a call. [ErrNotFound] means that they
// are not equivalent, and any other error fails that call.
func EquivalentByLookup[T, Given, Client any](s *Schema, field *T, given *Given, test func(ctx context.Context, client Client, given Given, asked, got T) (bool, error)) {
	s.declare(field).equivalentByLookup(s.scope.Resolve(given), test, clientOf[Client])
}

func clientOf[Client any](ctx context.Context) (any, bool) { return call.Client[Client](ctx) }

// OptionalKey makes an optional field identify the elements of a list or set in which it is set. The
// others are paired by their content. Unlike [Builder.Key], the field may be optional,computed.
//
//go:noinline
func (b *Builder[T, B]) OptionalKey() B {
	b.d.scope.Mark(b.d.field, attrtree.OptionalKey)
	return b.self
}

// DropNulls lets users write null for an element of a slice or map, as in { owner = null }. Handlers,
// validators and the API do not see such an element.
//
//go:noinline
func (b *Builder[T, B]) DropNulls() B {
	b.d.scope.DropNulls(b.d.field)
	return b.self
}
