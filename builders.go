package plumb

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Integer is any of Go's integer types, or a type made from one, such as time.Duration.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Number is any of Go's integer and floating-point types, or a type made from one.
type Number interface {
	Integer | ~float32 | ~float64
}

// AttrBuilder describes a field of any type. Its methods are those of [Builder].
type AttrBuilder[T any] struct{ Builder[T, *AttrBuilder[T]] }

// Attr describes a field of any type. Given the address of a pointer field, T is the pointer, and
// validators of several fields see null as nil.
//
//go:noinline
func Attr[T any](s *Schema, field *T) *AttrBuilder[T] {
	b := &AttrBuilder[T]{}
	b.d, b.self = s.declare(field), b
	return b
}

// Bool describes a bool.
func Bool[T ~bool](s *Schema, field *T) *AttrBuilder[T] { return Attr(s, field) }

// Object describes a struct as a whole. Given the model itself, it describes the resource, data
// source or provider: its documentation, deprecation, validators and plan hook.
func Object[T any](s *Schema, field *T) *AttrBuilder[T] {
	b := Attr(s, field)
	s.scope.Expect(b.d.field, "Object", value.Object)
	return b
}

// StringBuilder describes a string. It also has the methods of [Builder].
type StringBuilder[T ~string] struct{ Builder[T, *StringBuilder[T]] }

// String describes a string.
//
//go:noinline
func String[T ~string](s *Schema, field *T) *StringBuilder[T] {
	b := &StringBuilder[T]{}
	b.d, b.self = s.declare(field), b
	return b
}

// OneOf requires one of the values, in any spelling that a canonical form allows.
func (b *StringBuilder[T]) OneOf(values ...T) *StringBuilder[T] {
	validate.OneOf(b.d.scope, b.d.field, values)
	return b
}

// Matches requires that the regular expression find a match. Anchor it with ^ and $ to match the whole.
func (b *StringBuilder[T]) Matches(pattern string) *StringBuilder[T] {
	validate.Pattern(b.d.scope, b.d.field, pattern)
	return b
}

// Length requires from least to most characters (Unicode code points).
func (b *StringBuilder[T]) Length(least, most int) *StringBuilder[T] {
	validate.Length(b.d.scope, b.d.field, least, most)
	return b
}

// MinLength requires at least this many characters.
func (b *StringBuilder[T]) MinLength(least int) *StringBuilder[T] {
	return b.Length(least, validate.NoLimit)
}

// MaxLength allows at most this many characters.
func (b *StringBuilder[T]) MaxLength(most int) *StringBuilder[T] { return b.Length(0, most) }

// IgnoreCase makes strings that differ only in case mean the same.
func (b *StringBuilder[T]) IgnoreCase() *StringBuilder[T] {
	b.d.scope.AddCanonical(b.d.field, attrtree.CaseForm.Canonical)
	b.d.scope.Note(b.d.field, "Case does not matter.")
	return b
}

// JSON requires JSON text, in which spacing, the order of keys and the spelling of numbers do not count.
func (b *StringBuilder[T]) JSON() *StringBuilder[T] { return b.form(attrtree.JSONForm) }

// Time requires an RFC 3339 time, and compares the instant. A time.Time field does both by itself.
func (b *StringBuilder[T]) Time() *StringBuilder[T] { return b.form(attrtree.TimeForm) }

// Duration requires a duration such as 1h30m, and compares its length. A time.Duration field does both by itself.
func (b *StringBuilder[T]) Duration() *StringBuilder[T] { return b.form(attrtree.DurationForm) }

// IP requires an IPv4 or IPv6 address, however abbreviated. A netip.Addr field does so by itself.
func (b *StringBuilder[T]) IP() *StringBuilder[T] { return b.form(attrtree.IPForm) }

// CIDR requires an address and prefix length, however abbreviated. Host bits count: 10.0.0.1/24 is
// not 10.0.0.0/24. A netip.Prefix field does the same by itself.
func (b *StringBuilder[T]) CIDR() *StringBuilder[T] { return b.form(attrtree.CIDRForm) }

func (b *StringBuilder[T]) form(form attrtree.Form) *StringBuilder[T] {
	validate.Form(b.d.scope, b.d.field, form)
	return b
}

// NumberBuilder describes a number or a duration. It also has the methods of [Builder].
type NumberBuilder[T Number] struct{ Builder[T, *NumberBuilder[T]] }

// Int describes an integer or a time.Duration.
//
//go:noinline
func Int[T Integer](s *Schema, field *T) *NumberBuilder[T] {
	b := &NumberBuilder[T]{}
	b.d, b.self = s.declare(field), b
	return b
}

// Float describes a floating-point number.
//
//go:noinline
func Float[T ~float32 | ~float64](s *Schema, field *T) *NumberBuilder[T] {
	b := &NumberBuilder[T]{}
	b.d, b.self = s.declare(field), b
	return b
}

// Between requires a value from least to most, both included.
func (b *NumberBuilder[T]) Between(least, most T) *NumberBuilder[T] {
	validate.Range(b.d.scope, b.d.field, &least, &most)
	return b
}

// AtLeast requires a value no less than least.
func (b *NumberBuilder[T]) AtLeast(least T) *NumberBuilder[T] {
	validate.Range(b.d.scope, b.d.field, &least, nil)
	return b
}

// AtMost requires a value no greater than most.
func (b *NumberBuilder[T]) AtMost(most T) *NumberBuilder[T] {
	validate.Range(b.d.scope, b.d.field, nil, &most)
	return b
}

// OneOf requires one of the values.
func (b *NumberBuilder[T]) OneOf(values ...T) *NumberBuilder[T] {
	validate.OneOf(b.d.scope, b.d.field, values)
	return b
}

// CollectionBuilder describes a slice or a map as a whole. It also has the methods of [Builder].
// For the elements, see [Each], [EachKey] and [EachValue].
type CollectionBuilder[T any] struct {
	Builder[T, *CollectionBuilder[T]]
}

// List describes a slice, be it a list, a set or repeated blocks.
func List[T ~[]Elem, Elem any](s *Schema, field *T) *CollectionBuilder[T] {
	return collection(s, field, "List", value.List)
}

// Map describes a map.
func Map[T ~map[Key]Elem, Key comparable, Elem any](s *Schema, field *T) *CollectionBuilder[T] {
	return collection(s, field, "Map", value.Map)
}

//go:noinline
func collection[T any](s *Schema, field *T, builder string, kind value.Kind) *CollectionBuilder[T] {
	b := &CollectionBuilder[T]{}
	b.d, b.self = s.declare(field), b
	s.scope.Expect(b.d.field, builder, kind, value.Dynamic)
	return b
}

// Length requires from least to most elements. It does not wait for them to be known, only to be countable.
func (b *CollectionBuilder[T]) Length(least, most int) *CollectionBuilder[T] {
	validate.Length(b.d.scope, b.d.field, least, most)
	return b
}

// MinLength requires at least this many elements, unless the field is null.
func (b *CollectionBuilder[T]) MinLength(least int) *CollectionBuilder[T] {
	return b.Length(least, validate.NoLimit)
}

// MaxLength allows at most this many elements.
func (b *CollectionBuilder[T]) MaxLength(most int) *CollectionBuilder[T] { return b.Length(0, most) }

// Untyped describes a field through a builder that is compiled only once. Each other builder adds some
// 200 functions to the program for every type that it is used with, so prefer this one for the structs,
// and the slices and maps of structs, of a large or generated provider.
//
// field is a pointer, as for [Attr]. Functions are given the value as a [Dynamic]. Default and Canonical are refused.
//
//go:noinline
func (s *Schema) Untyped(field any) *CollectionBuilder[Dynamic] {
	b := &CollectionBuilder[Dynamic]{}
	b.d, b.self = s.declare(field), b
	return b
}

// Doc sets a field's description, as [Builder.Doc] does, without a builder of its type.
//
//go:noinline
func Doc[T any](s *Schema, field *T, markdown string) { s.Untyped(field).Doc(markdown) }
