package value

import (
	"encoding/json"
	"fmt"
)

// Untyped returns a dynamic value as encoding/json would give it, with json.Number for numbers.
func (v Value) Untyped() any {
	switch v.kind {
	case Bool:
		return v.text == "true"
	case Number:
		return json.Number(v.text)
	case String:
		return v.text
	case List, Set:
		elems := make([]any, v.Len())
		for i, elem := range v.Elems() {
			elems[i] = elem.Untyped()
		}
		return elems
	case Map:
		entries := make(map[string]any, v.Len())
		for i, key := range v.Keys() {
			entries[key] = v.At(i).Untyped()
		}
		return entries
	}
	return nil
}

// concreteType returns the type to send with a dynamic value: the one it came with, or else the
// one that its literal would have. It is DynamicType for a null or unknown of no type.
func (v Value) concreteType() *Type {
	if v.body != nil && v.body.concrete != nil {
		return v.body.concrete
	}
	switch v.kind {
	case Null, Unknown:
		return DynamicType
	case Bool, Number, String:
		return &Type{Kind: v.kind}
	}
	return looseType(v, func(i int) *Type { return v.At(i).concreteType() })
}

// looseType returns the tuple or object type of a collection whose elements each have their own type.
func looseType(v Value, elem func(i int) *Type) *Type {
	parts := make([]*Type, v.Len())
	for i := range parts {
		parts[i] = elem(i)
	}
	if v.kind == Map {
		return &Type{Kind: Object, Names: v.Keys(), Parts: parts}
	}
	return &Type{Kind: Tuple, Parts: parts}
}

// unbox gives a value that arrived as a dynamic of type sent the shape of the declared type.
func unbox(v Value, sent, declared *Type) (Value, error) {
	if sent.Kind == Dynamic {
		sent = v.concreteType()
	}
	switch {
	case declared.Kind == Dynamic:
		return v.withConcrete(sent), nil
	case !v.IsPresent():
		return Value{kind: v.kind}, nil
	case declared.Wrapper != Null:
		return unwrap(unbox(v, sent, declared.wrapping()))
	case declared.Kind == Object && v.kind == Map:
		return unboxObject(v, sent, declared)
	case declared.Positional && v.kind == List && v.Len() == len(declared.Parts):
		v.kind = Object
	case declared.Kind != v.kind:
		return Value{}, fmt.Errorf("expected a %s, found a %s", declared.Kind, v.kind)
	}
	if v.kind.IsScalar() {
		if !v.IsShortened() {
			v.body = nil
		}
		return v, nil
	}
	result := Value{kind: v.kind, body: &body{elems: make([]Value, v.Len()), keys: v.Keys()}}
	for i, elem := range v.Elems() {
		var err error
		result.body.elems[i], err = unbox(elem, sent.part(i), declared.part(i))
		if err != nil {
			return Value{}, Within(ElementStep(v, i), err)
		}
	}
	return result, nil
}

func unboxObject(v Value, sent, declared *Type) (Value, error) {
	parts := make([]Value, len(declared.Names))
	for i, name := range declared.Names {
		at := v.Find(name)
		if at < 0 {
			continue
		}
		var err error
		parts[i], err = unbox(v.At(at), sent.part(at), declared.Parts[i])
		if err != nil {
			return Value{}, Within(AttributeStep(name), err)
		}
	}
	if declared.isLeftOut(parts) {
		return Value{}, nil
	}
	return declared.object(parts), nil
}
