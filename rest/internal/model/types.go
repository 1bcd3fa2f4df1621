package model

import (
	"encoding"
	"encoding/json"
	"net/url"
	"reflect"
	"time"
)

var (
	durationType = reflect.TypeFor[time.Duration]()
	urlType      = reflect.TypeFor[url.URL]()
	numberType   = reflect.TypeFor[json.Number]()
)

// codesItself reports whether encoding/json knows better than the type's kind how to write it.
func codesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()) ||
		t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// isStruct reports whether a type is a struct of attributes.
func isStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != urlType && !codesItself(t)
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isEmpty reports whether a value is absent, nil, zero or without elements, or points to one that is.
func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Interface:
		return isEmpty(v.Elem())
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	}
	return v.IsZero()
}

// isLeftOut reports whether the configuration does not set the field that has this value.
func (f *Field) isLeftOut(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	case reflect.Slice, reflect.Map:
		return v.IsNil() && f.computed || v.Len() == 0 && f.optional && !f.computed
	case reflect.String:
		return v.IsZero() && (f.optional || f.computed)
	}
	return v.IsZero() && f.computed
}

func equal(a, b reflect.Value) bool {
	return a.IsValid() && b.IsValid() && reflect.DeepEqual(a.Interface(), b.Interface())
}

// copyOf returns a shallow copy that can be changed.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
