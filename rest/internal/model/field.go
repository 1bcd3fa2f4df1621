// Package model turns a resource's struct into the JSON of an API and back, as its tags say.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Operation is one of the four operations.
type Operation int

// The operations, in the order of operationNames.
const (
	Create Operation = iota
	Read
	Update
	Delete
)

var operationNames = []string{"create", "read", "update", "delete"}

// Field is what the tags of a struct's field say.
type Field struct {
	name  string // of the attribute
	index []int

	// places has the field's place in each operation: a path, ?parameter, or nothing. For a field that
	// users cannot set, that of Create is its place in the answer.
	places [4]string

	optional, computed, unread bool
	settable, local            bool // by users; for the provider alone

	clear     string
	ifChanged bool
	items     bool

	err error
}

// FieldList is the fields of a struct, with those of embedded structs in their place.
type FieldList []*Field

var fieldCache sync.Map // of FieldList, by reflect.Type

// Fields returns those fields of a struct that are attributes.
func Fields(t reflect.Type) FieldList {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(FieldList)
	}
	var fields FieldList
	for _, f := range reflect.VisibleFields(t) {
		flattened := f.Anonymous && f.Type.Kind() == reflect.Struct
		if f.IsExported() && !flattened && f.Tag.Get("tf") != "-" && f.Type != reflect.TypeFor[plumb.Timeouts]() {
			fields = append(fields, parseField(f))
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// Named returns the field of an attribute, or nil.
func (fields FieldList) Named(name string) *Field {
	if i := slices.IndexFunc(fields, func(f *Field) bool { return f.name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

func parseField(source reflect.StructField) *Field {
	tf := strings.Split(source.Tag.Get("tf"), ",")
	has := func(option string) bool { return slices.Contains(tf[1:], option) }
	f := &Field{
		name: cmp.Or(tf[0], attrtree.SnakeCase(source.Name)), index: source.Index, clear: "zero",
		optional: has("optional"), computed: has("computed") || has("volatile") || has("private"), unread: has("noread") || has("writeonly"),
	}
	f.settable, f.local = f.optional || !f.computed, has("local")

	api := strings.Split(source.Tag.Get("api"), ",")
	place := cmp.Or(api[0], f.name)
	if place == "-" || f.local {
		place = ""
	}
	f.places[Create], f.places[Read] = place, place
	if f.settable {
		f.places[Update] = place
	}
	for _, option := range api[1:] {
		if err := f.apply(option); err != nil {
			f.err = fmt.Errorf("the api tag of %s: %w", source.Name, err)
		}
	}
	if f.items && source.Type.Kind() != reflect.Slice {
		f.err = fmt.Errorf("the api tag of %s: items is for a slice", source.Name)
	}
	if !f.settable && f.places[Create] == place {
		f.places[Create] = f.places[Read]
	}
	return f
}

func (f *Field) apply(option string) error {
	key, value, _ := strings.Cut(option, "=")
	switch operation := slices.Index(operationNames, key); {
	case operation >= 0 && value == "-":
		f.places[operation] = ""
	case operation >= 0 && value != "":
		f.places[operation] = value
	case key == "clear" && slices.Contains([]string{"zero", "null", "omit"}, value):
		f.clear = value
	case option == "ifchanged":
		f.ifChanged = true
	case option == "items":
		f.items = true
	default:
		return fmt.Errorf("%q is no option; use create=, read=, update= or delete= with a name or -, clear=zero|null|omit, ifchanged or items", option)
	}
	return nil
}

// path returns the field's place in the JSON of an operation, if it has one there.
func (f *Field) path(operation Operation) (wire.Path, bool) {
	place := f.places[operation]
	return wire.Path(place), place != "" && place[0] != '?'
}

func (f *Field) in(object reflect.Value) reflect.Value {
	if !object.IsValid() {
		return object
	}
	return object.FieldByIndex(f.index)
}

// Check reports the wrong api tags of a struct and of those in it.
func Check(t reflect.Type) error { return check(t, map[reflect.Type]bool{}) }

func check(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		return check(t.Elem(), seen)
	}
	if !isStruct(t) {
		return nil
	}
	var problems []error
	for _, f := range Fields(t) {
		problems = append(problems, f.err, check(t.FieldByIndex(f.index).Type, seen))
	}
	return errors.Join(problems...)
}
