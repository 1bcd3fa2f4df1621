package plumb

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// Env fills an argument of the provider block that is left out from the first of these environment
// variables that is not empty. The value is validated and masked as a configured one is, and comes
// before a Default. A required argument may then be left out of the block.
//
// A slice of strings or numbers is written with commas between its elements; a map or struct as JSON.
//
//go:noinline
func (b *Builder[T, B]) Env(names ...string) B {
	b.d.scope.AddEnv(b.d.field, names)
	return b.self
}

// ResetWhenRemoved makes the field optional,computed, and has the server choose again when the
// configuration stops setting it: the plan shows it as unknown, and Update is given nil or "". Without
// this, such a field keeps its last value.
//
// An import cannot tell who chose the value, so its first plan resets one that is left out, unless
// that would replace the object or the field is sensitive.
//
//go:noinline
func (b *Builder[T, B]) ResetWhenRemoved() B {
	b.d.scope.ResetWhenRemoved(b.d.field)
	return b.self
}

// DefaultFrom fills a field that is left out from an argument of the provider block, before its own
// Default. A change of the argument plans a change of the field. A required field may then be left
// out while the argument is set. argument returns the argument's address, and is shown no data.
func DefaultFrom[T, Config any](s *Schema, field *T, argument func(*Config) *T) {
	n := s.scope.Resolve(field)
	s.scope.DefaultFrom(n, providerArgument(s, n, "DefaultFrom", argument))
}

// MergeFrom makes the map all computed: it holds a map of the provider block, and over it the map own,
// as tags_all holds default_tags and tags. Handlers send all, and return in it what the API has. Plumb
// works out own from that. The configure function does not wait for the argument, as if it were tagged nowait.
func MergeFrom[M ~map[Key]Elem, Key comparable, Elem, Config any](s *Schema, all, own *M, argument func(*Config) *M) {
	n := s.scope.Resolve(all)
	s.scope.MergeFrom(n, s.scope.Resolve(own), providerArgument(s, n, "MergeFrom", argument))
}

func providerArgument[T, Config any](s *Schema, n *attrtree.Node, function string, pick func(*Config) *T) *attrtree.Node {
	if !s.scope.Require(n, function, pick != nil) {
		return nil
	}
	return s.scope.Argument(n, function, reflect.TypeFor[Config](), func(config any) any { return pick(typed[*Config](config)) })
}
