package model

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/wire"
)

// decoder reads an answer into a value that holds the plan or the state. It writes through no
// pointer, slice or map of that value, which others may share.
type decoder struct {
	// lookup is set for a data source, which has no configuration whose nulls must be kept.
	lookup bool
}

// mismatch says that an answer does not fit the model. It quotes no value, which may be a secret.
type mismatch struct {
	path []string
	got  any
	want reflect.Type
}

func (m *mismatch) Error() string {
	kinds := map[reflect.Kind]string{reflect.Map: "an object", reflect.Slice: "a list", reflect.Bool: "a bool", reflect.String: "a string"}
	kind := kinds[reflect.ValueOf(m.got).Kind()]
	if _, isNumber := m.got.(json.Number); isNumber {
		kind = "a number"
	}
	place := "it"
	if len(m.path) > 0 {
		place = strings.Join(m.path, ".")
	}
	return fmt.Sprintf("%s is %s that does not fit the type %s", place, kind, m.want)
}

func (m *mismatch) below(name string) *mismatch {
	m.path = slices.Insert(m.path, 0, name)
	return m
}

func (d decoder) fields(v reflect.Value, answer any) *mismatch {
	if _, isObject := answer.(map[string]any); !isObject {
		return &mismatch{got: answer, want: v.Type()}
	}
	for _, f := range Fields(v.Type()) {
		path, isRead := f.path(Read)
		if !isRead || f.unread {
			continue
		}
		target := f.in(v)
		got, _ := path.Get(answer)
		// An API that answers false or 0 for what was left out has not changed it.
		if target.Kind() == reflect.Pointer && target.IsNil() && !f.computed && !d.lookup && wire.IsEmpty(got) {
			continue
		}
		if wrong := d.value(target, got); wrong != nil {
			return wrong.below(f.name)
		}
	}
	return nil
}

func (d decoder) value(v reflect.Value, got any) *mismatch {
	t := v.Type()
	if got == nil || got == "" && indirect(t).Kind() != reflect.String && t.Kind() != reflect.Interface {
		// Many APIs leave out what is empty, so an empty value keeps the form that it was given.
		if !isEmpty(v) {
			v.SetZero()
		}
		return nil
	}
	switch {
	case t.Kind() == reflect.Pointer:
		fresh := reflect.New(t.Elem())
		if !v.IsNil() {
			fresh.Elem().Set(v.Elem())
		}
		v.Set(fresh)
		return d.value(fresh.Elem(), got)
	case isStruct(t):
		return d.fields(v, got)
	case t.Kind() == reflect.Slice && !codesItself(t):
		return d.list(v, got)
	case t.Kind() == reflect.Map && !codesItself(t):
		return d.entries(v, got)
	}
	converted, err := convertScalar(t, got)
	if err != nil {
		return &mismatch{got: got, want: t}
	}
	v.Set(converted)
	return nil
}

func (d decoder) list(v reflect.Value, got any) *mismatch {
	elements := wire.AsList(got)
	fresh := reflect.MakeSlice(v.Type(), len(elements), len(elements))
	reflect.Copy(fresh, v)
	for i, element := range elements {
		if wrong := d.value(fresh.Index(i), element); wrong != nil {
			return wrong.below(fmt.Sprint(i))
		}
	}
	v.Set(fresh)
	return nil
}

func (d decoder) entries(v reflect.Value, got any) *mismatch {
	t := v.Type()
	entries, isObject := got.(map[string]any)
	if !isObject && !wire.IsEmpty(got) { // PHP writes an empty object as []
		return &mismatch{got: got, want: t}
	}
	fresh := reflect.MakeMapWithSize(t, len(entries))
	for name, entry := range entries {
		key, err := convertScalar(t.Key(), name)
		if err != nil {
			return &mismatch{got: got, want: t}
		}
		element := reflect.New(t.Elem()).Elem()
		if prior := v.MapIndex(key); prior.IsValid() {
			element.Set(prior)
		}
		if wrong := d.value(element, entry); wrong != nil {
			return wrong.below("*")
		}
		fresh.SetMapIndex(key, element)
	}
	v.Set(fresh)
	return nil
}
