package plumb

import (
	"reflect"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/validate"
)

// Describer is a type that says more about itself than tags can. Any struct or named type in a
// model may be one, on a pointer receiver. Describe runs at start-up, once for each place where the
// type is used: inner and embedded types first, so that the outer have the last word.
//
// Fields are named by pointer, so the compiler checks names and types. The receiver holds no data,
// but none of its pointers is nil: name a pointer field by the pointer itself, as in Int(s, p.Order),
// and reach through it freely, as in String(s, &p.Rule.Kind).
type Describer interface {
	Describe(s *Schema)
}

// Schema receives the declarations of a [Describer]. It is of no use after Describe returns.
type Schema struct {
	scope *attrtree.Scope
}

var language = &attrtree.Language{
	Describer: reflect.TypeFor[Describer](),
	Timeouts:  reflect.TypeFor[Timeouts](),
	Dynamic:   reflect.TypeFor[Dynamic](),
	Describe:  func(s *attrtree.Scope, describer any) { typed[Describer](describer).Describe(&Schema{s}) },
	Schema:    func(s *attrtree.Scope) any { return &Schema{s} },
}

// Dynamic is a value whose type the configuration chooses. It holds what encoding/json would decode:
// nil, bool, string, json.Number, []any or map[string]any. A handler may return anything in it that
// encoding/json can encode. Fields of type any, []any and map[string]any are dynamic too.
//
// A slice or map of Dynamic is a Terraform list or map, whose elements all have the one type that the configuration chooses.
type Dynamic any

// Ref names a field in a rule between fields of different types. Every builder is one; [Attr] is the shortest.
type Ref interface {
	node() *attrtree.Node
}

func nodes(refs []Ref) []*attrtree.Node {
	resolved := make([]*attrtree.Node, len(refs))
	for i, ref := range refs {
		resolved[i] = ref.node()
	}
	return resolved
}

// ExactlyOneOf requires that one of the fields be set, and no more.
//
// In this rule and its like, a field is set if it is configured and not null. An empty string or
// collection is not set if the Go type cannot tell it from null. An unknown may yet be either.
// While one of several exclusive fields is set, handlers are not given the others' defaults or stored values.
func (s *Schema) ExactlyOneOf(fields ...Ref) { validate.Count(s.scope, nodes(fields), true, true) }

// AtLeastOneOf requires that one or more of the fields be set.
func (s *Schema) AtLeastOneOf(fields ...Ref) { validate.Count(s.scope, nodes(fields), true, false) }

// AtMostOneOf requires that no two of the fields be set.
func (s *Schema) AtMostOneOf(fields ...Ref) { validate.Count(s.scope, nodes(fields), false, true) }

// RequiredTogether requires that all of the fields be set, or none.
func (s *Schema) RequiredTogether(fields ...Ref) { validate.Together(s.scope, nodes(fields)) }

// ImportBy names the top-level fields that identify the object, in place of id. An import
// identifier gives them in this order with slashes between, and may leave out optional ones at the
// end. A part that holds a slash, unless it is the last, goes in double quotes, with "" for a quote.
// With no fields the object is a singleton, which any identifier imports and a data source reads with
// no arguments. It has no effect where the struct is nested in another.
func (s *Schema) ImportBy(fields ...Ref) { s.scope.ImportBy(nodes(fields)) }

// EventuallyConsistent is for an API whose reads lag behind its writes. After Create or Update, Plumb
// calls Read until two answers in a row agree with the plan, and takes [ErrNotFound] for "not yet". The
// object is saved even if that fails, or takes longer than limit. It has no effect where the struct is nested in another.
func (s *Schema) EventuallyConsistent(limit time.Duration) { s.scope.EventuallyConsistent(limit) }

// MutableIdentity allows the fields tagged identity to change, for an object that can be renamed.
// Without it each must be computed or force replacement, and a Read that changes one is an error.
func (s *Schema) MutableIdentity() { s.scope.MutableIdentity() }

// ZeroIsNull gives the whole model SDKv2's view of an optional field without a default: "", 0, false
// and an empty collection all mean that it is left out. Such a field needs no pointer, and a zero
// that SDKv2 stored for it plans no change. In other fields too, a stored null is the same as zero; a
// null element of a map is no element; and "" leaves an optional,computed string to the server.
// It has no effect where the struct is nested in another.
func (s *Schema) ZeroIsNull() { s.scope.ZeroIsNull() }

// LookupBy makes a field an argument of the data source that has this model, and makes every field
// that is no argument a result. Given several fields, it takes exactly one of them. Call it once
// for each argument. A field that Describe tags optional for the data source alone is an optional argument.
// It has no effect on a resource, or where the struct is nested in another.
func (s *Schema) LookupBy(alternatives ...Ref) {
	if s.scope.LookupBy(nodes(alternatives)) && len(alternatives) > 1 {
		s.ExactlyOneOf(alternatives...)
	}
}

// IsResource reports whether the model is being described as a managed resource's. Declare under it
// what holds only of an object that is written, and not of one that a data source looks up.
func (s *Schema) IsResource() bool { return s.scope.IsResource() }

// Each returns a pointer that stands for every element of a slice. Give it to any builder.
func Each[Slice ~[]Elem, Elem any](s *Schema, field *Slice) *Elem { return part[Elem](s, field, false) }

// EachKey returns a pointer that stands for every key of a map, for validators and canonical forms.
func EachKey[M ~map[Key]Elem, Key comparable, Elem any](s *Schema, field *M) *Key {
	return part[Key](s, field, true)
}

// EachValue returns a pointer that stands for every element of a map. Give it to any builder.
func EachValue[M ~map[Key]Elem, Key comparable, Elem any](s *Schema, field *M) *Elem {
	return part[Elem](s, field, false)
}

// CanonicalByKey is [Builder.Canonical] for the elements of a map, where the key decides which of
// them mean the same. form is given both in the canonical forms that they have on their own.
func CanonicalByKey[M ~map[Key]Elem, Key comparable, Elem any](s *Schema, field *M, form func(Key, Elem) Elem) {
	s.declare(field).canonicalByKey(form)
}

func part[T any](s *Schema, collection any, key bool) *T {
	return typed[*T](s.scope.PartProbe(s.scope.Resolve(collection), key, reflect.TypeFor[T]()))
}

// Check2 adds a validator over two fields, which runs once both are known. The description is for
// the docs of both, in plain text, and an error is shown at the first field.
//
// check sees defaults. It sees null as nil, or as the zero that means null; if its parameter's type
// has no such value, it is skipped. It must not change its arguments, which other calls may share.
func Check2[A, B any](s *Schema, a *A, b *B, description string, check func(A, B) error) {
	s.declare(a).check("Check2", description, false, check, s.scope.Resolve(b))
}

// Check3 is [Check2] for three fields. For more, check their struct with [Object].
func Check3[A, B, C any](s *Schema, a *A, b *B, c *C, description string, check func(A, B, C) error) {
	s.declare(a).check("Check3", description, false, check, s.scope.Resolve(b), s.scope.Resolve(c))
}
