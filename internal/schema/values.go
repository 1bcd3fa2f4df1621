package schema

import (
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Empty returns the value of an empty body: attributes are null, and there are no blocks.
func (o *Object) Empty() cty.Value {
	return o.Build(func(f *Field) cty.Value { return f.Empty() })
}

// Build returns the object that has the given value for each field.
func (o *Object) Build(value func(*Field) cty.Value) cty.Value {
	fields := make(map[string]cty.Value, len(o.Fields))
	for _, f := range o.Fields {
		fields[f.Name] = value(f)
	}
	return cty.ObjectVal(fields)
}

// Empty returns the field's value in a body that does not mention it.
func (f *Field) Empty() cty.Value {
	switch {
	case !f.Block || f.Nesting == Single:
		return cty.NullVal(f.Type)
	case f.Nesting == Group:
		return f.Object.Empty()
	case f.Nesting == Set:
		return cty.SetValEmpty(f.Object.Type)
	case f.Nesting == List && f.Type.IsListType():
		return cty.ListValEmpty(f.Object.Type)
	case f.Nesting == List:
		return cty.EmptyTupleVal
	case f.Type.IsMapType():
		return cty.MapValEmpty(f.Object.Type)
	}
	return cty.EmptyObjectVal
}

// In returns the field's value in an object, which is null if the object is.
func (f *Field) In(object cty.Value) cty.Value {
	if object.IsNull() {
		return cty.NullVal(f.Type)
	}
	return object.GetAttr(f.Name)
}

// IsCollection reports whether the field holds any number of nested objects.
func (f *Field) IsCollection() bool {
	return f.Nesting == List || f.Nesting == Set || f.Nesting == Map
}

// Objects yields the nested objects in the field's value, each with its key in the collection
// (cty.NilVal if there is no collection). A null or unknown value has none.
func (f *Field) Objects(v cty.Value) iter.Seq2[cty.Value, cty.Value] {
	return func(yield func(key, object cty.Value) bool) {
		switch {
		case f.Nesting == Leaf || v.IsNull() || !v.IsKnown():
		case !f.IsCollection():
			yield(cty.NilVal, v)
		case v.CanIterateElements():
			v.Elements()(yield)
		}
	}
}

// MapObjects returns the field's value with each of its Objects replaced.
func (f *Field) MapObjects(v cty.Value, replace func(key, object cty.Value) cty.Value) cty.Value {
	var keys, objects []cty.Value
	for key, object := range f.Objects(v) {
		keys, objects = append(keys, key), append(objects, replace(key, object))
	}
	switch {
	case len(objects) == 0:
		return v
	case !f.IsCollection():
		return objects[0]
	case f.Nesting != Map:
		return f.Sequence(objects)
	}
	byKey := make(map[string]cty.Value, len(objects))
	for i, key := range keys {
		byKey[key.AsString()] = objects[i]
	}
	return f.Mapping(byKey)
}

// Sequence returns the value of a List or Set field that holds one or more objects.
func (f *Field) Sequence(objects []cty.Value) cty.Value {
	switch {
	case f.Type.IsListType() && cty.CanListVal(objects):
		return cty.ListVal(objects)
	case f.Type.IsSetType() && cty.CanSetVal(objects):
		return cty.SetVal(objects)
	}
	return f.unify(cty.TupleVal(objects))
}

// Mapping returns the value of a Map field that holds one or more objects.
func (f *Field) Mapping(objects map[string]cty.Value) cty.Value {
	if f.Type.IsMapType() && cty.CanMapVal(objects) {
		return cty.MapVal(objects)
	}
	return f.unify(cty.ObjectVal(objects))
}

// unify finds one type for objects whose dynamic attributes differ, where the field needs one and there is one.
func (f *Field) unify(objects cty.Value) cty.Value {
	if unified, err := convert.Convert(objects, f.Type); err == nil {
		return unified
	}
	return objects
}

// SensitivePaths returns the places in the unmarked v that the schema makes sensitive. An attribute
// is sensitive even when null or unknown, but a null or unknown object has no places inside it.
// Elements of a set have no address, so a set with any such place is sensitive as a whole.
func (o *Object) SensitivePaths(v cty.Value) []cty.Path {
	return o.appendSensitive(nil, nil, v)
}

func (o *Object) appendSensitive(paths []cty.Path, at cty.Path, v cty.Value) []cty.Path {
	if v.IsNull() || !v.IsKnown() {
		return paths
	}
	for _, f := range o.Fields {
		if !f.Contains(SensitiveField) {
			continue
		}
		path := at.GetAttr(f.Name)
		if f.Sensitive {
			paths = append(paths, path)
			continue
		}
		for key, object := range f.Objects(v.GetAttr(f.Name)) {
			if f.Nesting != Set {
				paths = f.Object.appendSensitive(paths, f.ObjectPath(path, key), object)
			} else if len(f.Object.SensitivePaths(object)) > 0 {
				paths = append(paths, path)
				break
			}
		}
	}
	return paths
}

// ObjectPath returns the path of one of the field's Objects, given the field's own.
func (f *Field) ObjectPath(path cty.Path, key cty.Value) cty.Path {
	if f.IsCollection() {
		return path.Index(key)
	}
	return path
}

// NullWriteOnly returns v with every write-only attribute null. Marks elsewhere in v are kept.
func (o *Object) NullWriteOnly(v cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() || !o.Contains(WriteOnlyField) {
		return v
	}
	v, marks := v.Unmark()
	return o.Build(func(f *Field) cty.Value {
		inner := v.GetAttr(f.Name)
		switch {
		case f.WriteOnly:
			return cty.NullVal(f.Type)
		case !f.Contains(WriteOnlyField):
			return inner
		}
		inner, marks := inner.Unmark()
		return f.MapObjects(inner, func(_, object cty.Value) cty.Value { return f.Object.NullWriteOnly(object) }).WithMarks(marks)
	}).WithMarks(marks)
}

// WriteOnlyAt reports whether the path is at or inside a write-only attribute.
func (o *Object) WriteOnlyAt(path cty.Path) bool {
	return slices.ContainsFunc(o.Along(path), func(f *Field) bool { return f != nil && f.WriteOnly })
}
