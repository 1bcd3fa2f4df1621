package model

import (
	"encoding/json"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/wire"
)

// encoder writes the request of one operation.
type encoder struct {
	operation Operation
	query     url.Values
}

// fields puts the fields of a struct into body. prior is the struct before an update, if there was one.
func (e encoder) fields(body map[string]any, v, prior reflect.Value) {
	for _, f := range Fields(v.Type()) {
		place, now, before := f.places[e.operation], f.in(v), f.in(prior)
		parameter, inQuery := strings.CutPrefix(place, "?")
		if !f.settable && before.IsValid() {
			now = before // such as a version that the update must quote
		}
		switch {
		case place == "", e.operation == Read && !inQuery, e.operation == Create && !f.settable:
		case e.operation == Update && f.ifChanged && equal(now, before):
		case f.isLeftOut(now):
			// A computed one has not been removed. It is unknown in the plan, and for the API to choose.
			if e.operation == Update && !inQuery && !f.computed && !f.isLeftOut(before) {
				f.sendRemoval(body, now.Type())
			}
		case inQuery:
			e.addQuery(strings.Join(wire.Path(parameter).Keys(), "."), e.value(now, reflect.Value{}))
		default:
			encoded := e.value(now, before)
			if e.operation == Update && f.clear == "null" {
				nullRemovedKeys(encoded, before)
			}
			wire.Path(place).Set(body, encoded)
		}
	}
}

func (e encoder) addQuery(parameter string, v any) {
	elements, isList := v.([]any)
	if !isList {
		elements = []any{v}
	}
	for _, element := range elements {
		e.query.Add(parameter, wire.Text(element))
	}
}

// sendRemoval tells the API that a field is not set any more. To leave it out would keep its value.
func (f *Field) sendRemoval(body map[string]any, t reflect.Type) {
	var removal any
	switch t = indirect(t); {
	case f.clear == "omit":
		return
	case f.clear == "zero" && t.Kind() != reflect.Struct && !codesItself(t):
		removal = encoder{}.value(reflect.Zero(t), reflect.Value{})
	}
	wire.Path(f.places[Update]).Set(body, removal)
}

// nullRemovedKeys adds a null for each key that a map has lost, as an API that merges needs.
func nullRemovedKeys(encoded any, prior reflect.Value) {
	entries, isObject := encoded.(map[string]any)
	if !isObject || prior.Kind() != reflect.Map {
		return
	}
	for key := range prior.Seq() {
		name := wire.Text(encoder{}.value(key, reflect.Value{}))
		if _, kept := entries[name]; !kept {
			entries[name] = nil
		}
	}
}

// value returns v as [wire.Decode] would give it.
func (e encoder) value(v, prior reflect.Value) any {
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer && v.IsNil():
		return nil
	case t.Kind() == reflect.Pointer:
		return e.value(v.Elem(), reflect.Indirect(prior))
	case t == durationType:
		return time.Duration(v.Int()).String()
	case t == urlType:
		return copyOf(v).Addr().Interface().(*url.URL).String()
	case codesItself(t):
	case t.Kind() == reflect.Struct:
		body := map[string]any{}
		e.fields(body, v, prior)
		return body
	case t.Kind() == reflect.Slice:
		// An API takes a list whole, so nothing in its elements needs clearing.
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = e.value(v.Index(i), reflect.Value{})
		}
		return elements
	case t.Kind() == reflect.Map:
		entries := make(map[string]any, v.Len())
		for key, element := range v.Seq2() {
			entries[wire.Text(e.value(key, reflect.Value{}))] = e.value(element, reflect.Value{})
		}
		return entries
	}
	text, err := json.Marshal(copyOf(v).Addr().Interface())
	if err != nil {
		return v.Interface() // the request fails with the same error
	}
	plain, _ := wire.Decode(text)
	return plain
}
