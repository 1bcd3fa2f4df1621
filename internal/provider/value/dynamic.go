package value

import (
	"encoding/json"
	"fmt"
	"slices"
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
		elems := make([]any, len(v.elems))
		for i, elem := range v.elems {
			elems[i] = elem.Untyped()
		}
		return elems
	case Map:
		entries := make(map[string]any, len(v.elems))
		for i, key := range v.Keys() {
			entries[key] = v.elems[i].Untyped()
		}
		return entries
	}
	return nil
}

// concreteType returns the type to send with a dynamic value: the one it came with, or else the
// one that its literal would have. It is DynamicType for a null or unknown of no type.
func (v Value) concreteType() *Type {
	if v.extra != nil && v.extra.concrete != nil {
		return v.extra.concrete
	}
	switch v.kind {
	case Null, Unknown:
		return DynamicType
	case Bool, Number, String:
		return &Type{Kind: v.kind}
	}
	return looseType(v, func(i int) *Type { return v.elems[i].concreteType() })
}

// looseType returns the tuple or object type of a collection whose elements each have their own type.
func looseType(v Value, elem func(i int) *Type) *Type {
	parts := make([]*Type, len(v.elems))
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
	case declared.Kind == Object && v.kind == Map:
		return unboxObject(v, sent, declared)
	case declared.Kind != v.kind:
		return Value{}, fmt.Errorf("expected a %s, found a %s", declared.Kind, v.kind)
	}
	result := Value{kind: v.kind, text: v.text, elems: slices.Clone(v.elems), extra: &extra{keys: v.Keys()}}
	for i, elem := range v.elems {
		var err error
		if result.elems[i], err = unbox(elem, sent.part(i), declared.Elem); err != nil {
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
		if parts[i], err = unbox(v.elems[at], sent.part(at), declared.Parts[i]); err != nil {
			return Value{}, Within(AttributeStep(name), err)
		}
	}
	return declared.object(parts), nil
}
