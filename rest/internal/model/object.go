package model

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/wire"
)

// Object is a model that its methods change in place. The zero Object stands for none.
type Object struct {
	v      reflect.Value
	fields FieldList
}

// Of returns the object for a struct that can be set.
func Of(v reflect.Value) Object { return Object{v, Fields(v.Type())} }

// Model returns a copy of the struct.
func (o Object) Model() any { return o.v.Interface() }

// Copy returns an object that later changes of this one do not affect.
func (o Object) Copy() Object { return Object{copyOf(o.v), o.fields} }

// Has reports whether an attribute has a value. Zero is one only if the user gave it.
func (o Object) Has(name string) bool {
	f := o.fields.Named(name)
	if f == nil {
		return false
	}
	v := f.in(o.v)
	return !f.isLeftOut(v) && (v.Kind() != reflect.String || v.Len() > 0)
}

// Params returns the plain attributes as text, for the placeholders of a route.
func (o Object) Params() map[string]string {
	params := map[string]string{}
	for _, f := range o.fields {
		v := f.in(o.v)
		if t := indirect(v.Type()); t.Kind() != reflect.Slice && t.Kind() != reflect.Map && !isStruct(t) {
			params[f.name] = wire.Text(encoder{}.value(v, reflect.Value{}))
		}
	}
	return params
}

// FillParams sets those attributes that have no value yet.
func (o Object) FillParams(params map[string]string) {
	for name, text := range params {
		if f := o.fields.Named(name); f != nil && !o.Has(name) {
			o.trySet(f, text)
		}
	}
}

// Encode returns the fields and the query of an operation's request. prior is for an update.
func (o Object) Encode(operation Operation, prior Object) (map[string]any, url.Values) {
	body, e := map[string]any{}, encoder{operation, url.Values{}}
	e.fields(body, o.v, prior.v)
	return body, e.query
}

// Decode makes the object what the answer to a read says. With an error, it changes nothing.
func (o Object) Decode(answer any, lookup bool) error {
	fresh := copyOf(o.v)
	if wrong := (decoder{lookup}).fields(fresh, answer); wrong != nil {
		return wrong
	}
	o.v.Set(fresh)
	return nil
}

// TakeFromWrite sets what the server chose, as far as the answer to a write has it.
func (o Object) TakeFromWrite(answer any, operation Operation, identifiers []string) {
	for _, f := range o.fields {
		path, hasPath := f.path(Read)
		if operation == Create && !f.settable {
			path, hasPath = f.path(Create)
		}
		chosen := !f.settable || f.computed && f.isLeftOut(f.in(o.v))
		// The server may respell a name, and then knows the object only by its own spelling.
		respelled := !f.unread && slices.Contains(identifiers, f.name)
		if got, _ := path.Get(answer); hasPath && got != nil && got != "" && (chosen || respelled) {
			o.trySet(f, got)
		}
	}
}

// trySet leaves the field as it is if the value does not fit. The read that follows reports that.
func (o Object) trySet(f *Field, got any) {
	fresh := copyOf(f.in(o.v))
	if (decoder{}).value(fresh, got) == nil {
		f.in(o.v).Set(fresh)
	}
}

// Matches reports whether an item of a list has the object's values in these attributes. An item
// that is a plain value is compared with each of them.
func (o Object) Matches(item any, names []string) bool {
	params := o.Params()
	_, isObject := item.(map[string]any)
	return !slices.ContainsFunc(names, func(name string) bool {
		got := item
		if isObject {
			got, _ = wire.Path(o.fields.Named(name).places[Read]).Get(item)
		}
		return wire.Text(got) != params[name]
	})
}

// IsList reports whether the model is that of a list.
func (o Object) IsList() bool { return slices.ContainsFunc(o.fields, isItems) }

func isItems(f *Field) bool { return f.items }

// SetItems fills the model of a list.
func (o Object) SetItems(items []any) error {
	f := o.fields[slices.IndexFunc(o.fields, isItems)]
	if wrong := (decoder{lookup: true}).list(f.in(o.v), items); wrong != nil {
		return fmt.Errorf("cannot use the list: %w", wrong.below(f.name))
	}
	return nil
}

// NeedsUpdateAfterCreate reports whether an argument is set that only an update can send.
func (o Object) NeedsUpdateAfterCreate() bool {
	return slices.ContainsFunc(o.fields, func(f *Field) bool {
		return f.settable && f.places[Create] == "" && f.places[Update] != "" && !f.isLeftOut(f.in(o.v))
	})
}

// Configure gives the object the arguments that are planned, and keeps what the server chose.
func (o Object) Configure(planned Object) {
	for _, f := range o.fields {
		if v := f.in(planned.v); f.settable && (!f.computed || !f.isLeftOut(v)) {
			f.in(o.v).Set(v)
		}
	}
}

// KeepComputed gives the computed fields that the plan left unknown their prior values, for where no answer has them.
func (o Object) KeepComputed(prior Object) {
	for _, f := range o.fields {
		if v := f.in(o.v); !f.settable && v.IsZero() {
			v.Set(f.in(prior.v))
		}
	}
}

// Restore gives those of the attributes that the server chooses their prior values.
func (o Object) Restore(prior Object, names []string) {
	for _, name := range names {
		if f := o.fields.Named(name); !f.settable {
			f.in(o.v).Set(f.in(prior.v))
		}
	}
}

// UnsendableChange returns the name of an argument that has changed although an update cannot send
// it and no read would show that. Its first value after an import is no change.
func (o Object) UnsendableChange(prior Object) string {
	for _, f := range o.fields {
		hidden := f.unread || f.places[Read] == ""
		before := f.in(prior.v)
		if f.settable && hidden && !f.local && f.places[Update] == "" && f.places[Delete] == "" && !f.isLeftOut(before) && !equal(f.in(o.v), before) {
			return f.name
		}
	}
	return ""
}
