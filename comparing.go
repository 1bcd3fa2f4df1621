package plumb

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// IgnoreExtra ignores what the API adds to the value: keys of a map, elements of a slice, keys at any
// depth of JSON or of a dynamic value, or the fields of a struct that were left out. The state holds
// only what the user set, so drift in that still shows, and [Removed] tells Update what the user took out.
func (b *Builder[T, B]) IgnoreExtra() B {
	b.scope.IgnoreExtra(b.field)
	return b.self
}

// IgnoreExtraKeys is [Builder.IgnoreExtra] for the keys that pass the test; other additions are drift.
// In JSON or a dynamic value, test is given the keys from the top joined by dots, such as
// spec.containers.name, with nothing for an array's index. condition completes "ignored if".
func (b *Builder[T, B]) IgnoreExtraKeys(condition string, test func(key string) bool) B {
	b.scope.IgnoreExtraKeys(b.field, condition, test)
	return b.self
}

// IgnoreExtraIf is [Builder.IgnoreExtra] for the elements that pass the test; other additions are
// drift. Declare it on [Each], [EachKey] or [EachValue]. condition completes "ignored if".
func (b *Builder[T, B]) IgnoreExtraIf(condition string, test func(T) bool) B {
	if b.scope.Require(b.field, "IgnoreExtraIf", test != nil) {
		b.scope.IgnoreExtraElements(b.field, condition, validate.When(b.field, condition, test).Holds)
	}
	return b.self
}

// NoReadKeys is the noread tag for those keys of a map, JSON or dynamic value that pass the test, which
// is given them as in [Builder.IgnoreExtraKeys]. condition completes "not noticed if".
func (b *Builder[T, B]) NoReadKeys(condition string, test func(key string) bool) B {
	b.scope.NoReadKeys(b.field, condition, test)
	return b.self
}

// Equivalent accepts an answer that satisfies the request, such as version 7.2 for 7. The state then
// keeps what was asked. Unlike [Builder.Canonical] it works one way and on any type, and an edit is
// sent even if the object satisfies it already, unless the edit would replace the object.
//
// test is not called for values that mean the same anyway. It is given a null asked only if T is a
// pointer, and a null got only if T can show that.
func (b *Builder[T, B]) Equivalent(test func(asked, got T) bool) B {
	if b.scope.Require(b.field, "Equivalent", test != nil) {
		addEquivalence(b.scope, b.field, nil, func(_ context.Context, _ value.Value, asked, got T) (bool, error) { return test(asked, got), nil })
	}
	return b.self
}

// EquivalentGiven is [Builder.Equivalent] with a test that also reads another field as it was asked
// for: one beside or above this one, or a struct around it.
func EquivalentGiven[T, Given any](s *Schema, field *T, given *Given, test func(given Given, asked, got T) bool) {
	if s.scope.Require(s.scope.Resolve(field), "EquivalentGiven", test != nil) {
		equivalentGiven(s, field, given, func(_ context.Context, given Given, asked, got T) (bool, error) { return test(given, asked, got), nil })
	}
}

// EquivalentByLookup is [EquivalentGiven] with a test that asks the API, as for a name that comes back
// as its id. Each pair of values is looked up once in a call. [ErrNotFound] means that they
// are not equivalent, and any other error fails that call.
func EquivalentByLookup[T, Given, Client any](s *Schema, field *T, given *Given, test func(ctx context.Context, client Client, given Given, asked, got T) (bool, error)) {
	if !s.scope.Require(s.scope.Resolve(field), "EquivalentByLookup", test != nil) {
		return
	}
	equivalentGiven(s, field, given, func(ctx context.Context, given Given, asked, got T) (bool, error) {
		client, configured := call.Client[Client](ctx)
		if !configured {
			return false, fmt.Errorf("only the API can tell whether the stored value is the configured one, and %w. Apply what the provider's arguments depend on first, with -target", schema.ErrNoClient)
		}
		equivalent, err := test(ctx, client, given, asked, got)
		if errors.Is(err, ErrNotFound) {
			return false, nil
		}
		return equivalent, err
	})
}

func equivalentGiven[T, Given any](s *Schema, field *T, given *Given, test func(context.Context, Given, T, T) (bool, error)) {
	other := s.scope.Resolve(given)
	addEquivalence(s.scope, s.scope.Resolve(field), other, func(ctx context.Context, v value.Value, asked, got T) (bool, error) {
		decoded, err := schema.As[Given](other, v)
		if err != nil {
			return false, err
		}
		return test(ctx, decoded, asked, got)
	})
}

func addEquivalence[T any](s *schema.Scope, n, given *schema.Node, test func(context.Context, value.Value, T, T) (bool, error)) {
	s.AddEquivalence(n, schema.Equivalence{Given: given, Test: func(ctx context.Context, given, asked, got value.Value) (bool, error) {
		typedAsked, okAsked := validate.Input[T](n, asked)
		typedGot, okGot := validate.Input[T](n, got)
		// A test such as HasPrefix(got, asked) passes for every answer to a field that is left out, and would hide drift.
		if !okAsked || !okGot || asked.IsNull() && reflect.TypeFor[T]().Kind() != reflect.Pointer {
			return false, nil
		}
		return test(ctx, given, typedAsked, typedGot)
	}})
}

// OptionalKey makes an optional field identify the elements of a list or set in which it is set. The
// others are paired by their content. Unlike [Builder.Key], the field may be optional,computed.
func (b *Builder[T, B]) OptionalKey() B {
	b.scope.Mark(b.field, schema.OptionalKey)
	return b.self
}

// DropNulls lets users write null for an element of a slice or map, as in { owner = null }. Handlers,
// validators and the API do not see such an element.
func (b *Builder[T, B]) DropNulls() B {
	b.scope.DropNulls(b.field)
	return b.self
}
