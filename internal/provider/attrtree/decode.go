package attrtree

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Decode stores v in a zero Go value of type n.Go or n.Base. Nulls and unknowns stay zero, so the
// caller must know that the reader expects none.
func (n *Node) Decode(v value.Value, into reflect.Value) error {
	if !v.IsPresent() {
		if n.Is(SDKZeroEqualsNull) && n.HasDefault() && n.IsPointer() && into.Type() == n.Go {
			// A null that stands for zero is kept, and handlers count on a default not to be nil.
			into.Set(reflect.New(n.Base))
		}
		return nil
	}
	whole := into
	if n.IsPointer() && into.Type() == n.Go {
		into.Set(reflect.New(n.Base))
		into = into.Elem()
	}
	v = n.WithoutNullElements(v)
	switch n.Kind {
	case value.Dynamic:
		return n.decodeDynamic(v, into)
	case value.Map:
		return n.decodeMap(v, into)
	case value.List, value.Set:
		into.Set(reflect.MakeSlice(n.Base, v.Len(), v.Len()))
	case value.Object:
	default:
		err := n.decodeScalar(v, into)
		if err != nil && (v.IsBlank() || n.IsZero(v)) {
			// The API left the field out, and its type cannot parse what was stored for that.
			into.SetZero()
			if !n.HasDefault() {
				whole.SetZero()
			}
			return nil
		}
		return err
	}
	for i, part := range v.Elems() {
		if err := n.Part(i).Decode(part, n.GoPart(into, i)); err != nil {
			return value.Within(n.Step(v, i), err)
		}
	}
	return nil
}

// Refuse says why the Go type of the leaf n cannot hold a configured value, or returns nil.
func (n *Node) Refuse(v value.Value) error {
	switch {
	case n.Kind == value.Dynamic:
		return n.decodeDynamic(v, reflect.New(n.Base).Elem())
	case n.scalar.total || v.IsBlank() && (n.Is(ZeroIsNull) || n.Is(SDKZeroEqualsNull) && n.Is(Optional)):
		return nil
	case v.Kind() == value.Number && len(v.Text()) <= n.scalar.sure && !strings.ContainsAny(v.Text(), "+-."):
		return nil
	}
	return n.decodeScalar(v, reflect.New(n.Base).Elem())
}

// GoPart returns the field or slice element of a Go value that matches part i of n's values.
func (n *Node) GoPart(whole reflect.Value, i int) reflect.Value {
	if n.Kind == value.Object {
		return n.Fields[i].GoField(whole)
	}
	return whole.Index(i)
}

// GoField returns the field n of a Go struct.
func (n *Node) GoField(parent reflect.Value) reflect.Value { return parent.FieldByIndex(n.goIndex) }

func (n *Node) decodeMap(v value.Value, into reflect.Value) error {
	into.Set(reflect.MakeMapWithSize(n.Base, v.Len()))
	for i, name := range v.Keys() {
		key, elem := reflect.New(n.MapKey.Go).Elem(), reflect.New(n.Elem.Go).Elem()
		err := n.MapKey.Decode(value.NewString(name), key)
		if err == nil {
			err = n.Elem.Decode(v.At(i), elem)
		}
		if err != nil {
			return value.Within(n.Step(v, i), err)
		}
		into.SetMapIndex(key, elem)
	}
	return nil
}

func (n *Node) decodeDynamic(v value.Value, into reflect.Value) error {
	if err := refuseDynamic(v, 0); err != nil {
		return err
	}
	switch kind := n.Base.Kind(); {
	case kind == reflect.Interface:
		into.Set(reflect.ValueOf(v.Untyped()))
	case kind == reflect.Map && v.Kind() == value.Map:
		into.Set(reflect.MakeMapWithSize(n.Base, v.Len()))
		for i, key := range v.Keys() {
			into.SetMapIndex(reflect.ValueOf(key).Convert(n.Base.Key()), untypedAs(v.At(i), n.Base.Elem()))
		}
	case kind == reflect.Map:
		return errors.New("must be an object or a map")
	case v.Kind() == value.List || v.Kind() == value.Set:
		into.Set(reflect.MakeSlice(n.Base, v.Len(), v.Len()))
		for i, elem := range v.Elems() {
			into.Index(i).Set(untypedAs(elem, n.Base.Elem()))
		}
	default:
		return errors.New("must be a list, a set or a tuple")
	}
	return nil
}

func untypedAs(v value.Value, empty reflect.Type) reflect.Value {
	holder := reflect.New(empty).Elem()
	if v.IsPresent() {
		holder.Set(reflect.ValueOf(v.Untyped()))
	}
	return holder
}

// refuseDynamic says why a dynamic value could not be stored and read back, or returns nil.
func refuseDynamic(v value.Value, depth int) error {
	switch {
	case v.IsInfinite():
		return errNotFinite
	case depth > maxDynamicDepth:
		return fmt.Errorf("the value is nested more than %d levels deep", maxDynamicDepth)
	}
	for _, part := range v.Elems() {
		if err := refuseDynamic(part, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Untyped returns v as encoding/json would give it, with objects as maps by attribute name.
func (n *Node) Untyped(v value.Value) any { return n.named(v).Untyped() }

func (n *Node) named(v value.Value) value.Value {
	if n.IsLeaf() || !v.IsPresent() {
		return v
	}
	v = v.Rebuild(func(i int, part value.Value) value.Value { return n.Part(i).named(part) })
	switch {
	case n.Kind != value.Object:
		return v
	case n.IsTuple():
		return value.NewSequence(value.List, v.Elems())
	}
	entries := make([]value.Entry, v.Len())
	for i, field := range n.Fields {
		entries[i] = value.Entry{Key: field.Name, Value: v.At(i)}
	}
	v, _ = value.NewMap(entries)
	return v
}

// As decodes v into a new value of type t, which is n.Go, n.Base, or an empty interface for the Untyped form.
func (n *Node) As(t reflect.Type, v value.Value) (decoded any, err error) {
	into := reflect.New(t).Elem()
	switch {
	case t == n.Go || t == n.Base:
		err = n.Decode(v, into)
	case !n.Accepts(t):
		err = fmt.Errorf("%s is a %s, not a %s", n.GoName(), n.Go, t)
	case v.IsPresent():
		into.Set(reflect.ValueOf(n.Untyped(v)))
	}
	return into.Interface(), err
}

// As is [Node.As] for a type that the caller knows.
func As[T any](n *Node, v value.Value) (T, error) {
	decoded, err := n.As(reflect.TypeFor[T](), v)
	typed, _ := decoded.(T) // a nil interface is T's zero
	return typed, err
}

// Accepts reports whether As can give n's values as type t.
func (n *Node) Accepts(t reflect.Type) bool {
	return t == n.Go || t == n.Base || t.Kind() == reflect.Interface && t.NumMethod() == 0
}

// CanShowNull reports whether the zero value of t, which is n.Go or n.Base, means null.
func (n *Node) CanShowNull(t reflect.Type) bool {
	return t == n.Go && (n.isNilable() || n.Is(ZeroIsNull))
}
