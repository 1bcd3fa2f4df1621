package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// DecodeJSON reads a value of type t as Terraform stores it. The writer may have had another
// schema, so a missing attribute is null, a removed one is skipped, and scalars convert.
func DecodeJSON(data []byte, t *Type) (Value, error) {
	tree, err := parseJSON(data)
	if err != nil {
		return Value{}, err
	}
	return fromJSON(tree, t, 0)
}

// ParseUntypedJSON reads any JSON text as a dynamic value.
func ParseUntypedJSON(data []byte) (Value, error) { return DecodeJSON(data, untyped) }

// untyped is the type of JSON that speaks for itself.
var untyped = &Type{Kind: Unknown}

func parseJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		// A SyntaxError quotes the text, which may be secret.
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("the JSON is malformed at byte %d", syntax.Offset)
		}
		return nil, errors.New("the JSON ends too early")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return tree, nil
}

func fromJSON(tree any, t *Type, depth int) (Value, error) {
	switch {
	case depth > MaxDepth:
		return Value{}, errTooDeep
	case tree == nil:
		return Value{}, nil
	case t.Kind == Dynamic || t.Boxed:
		return dynamicFromJSON(tree, t, depth)
	}
	switch tree := tree.(type) {
	case bool:
		return convertScalar(NewBool(tree), t)
	case json.Number:
		number, err := ParseNumber(string(tree))
		if err != nil {
			return Value{}, err
		}
		return convertScalar(number, t)
	case string:
		return convertScalar(NewString(tree), t)
	case []any:
		return sequenceFromJSON(tree, t, depth)
	}
	members, _ := tree.(map[string]any)
	if t.Kind == Object {
		return objectFromJSON(members, t, depth)
	}
	return mapFromJSON(members, t, depth)
}

func convertScalar(v Value, t *Type) (Value, error) {
	if t == untyped {
		return v, nil
	}
	return Convert(v, t.Kind)
}

// Convert turns a scalar into one of another kind, where Terraform would.
func Convert(v Value, kind Kind) (Value, error) {
	switch {
	case kind == v.kind:
		return v, nil
	case kind == String:
		return NewString(v.text), nil
	case kind == Number && v.kind == String:
		return ParseNumber(v.text)
	case kind == Bool && (v.text == "true" || v.text == "false"):
		return NewBool(v.text == "true"), nil
	}
	return Value{}, fmt.Errorf("expected a value of type %s, found a %s", kind, v.kind)
}

func sequenceFromJSON(members []any, t *Type, depth int) (Value, error) {
	if t == untyped {
		t = &Type{Kind: List, Elem: untyped}
	}
	if t.Kind != List && t.Kind != Set && (t.Kind != Tuple || len(t.Parts) != len(members)) {
		return Value{}, fmt.Errorf("expected a value of type %s, found an array of length %d", t.Kind, len(members))
	}
	v := Value{kind: t.sequenceKind(), elems: make([]Value, len(members))}
	for i, member := range members {
		var err error
		if v.elems[i], err = fromJSON(member, t.part(i), depth+1); err != nil {
			return Value{}, Within(ElementStep(v, i), err)
		}
	}
	return v, nil
}

func objectFromJSON(members map[string]any, t *Type, depth int) (Value, error) {
	parts := make([]Value, len(t.Names))
	for i, name := range t.Names {
		var err error
		if parts[i], err = fromJSON(members[name], t.Parts[i], depth+1); err != nil {
			return Value{}, Within(t.step(i), err)
		}
	}
	return t.object(parts), nil
}

func mapFromJSON(members map[string]any, t *Type, depth int) (Value, error) {
	if t == untyped {
		t = &Type{Kind: Map, Elem: untyped}
	}
	if t.Kind != Map {
		return Value{}, fmt.Errorf("expected a value of type %s, found an object", t.Kind)
	}
	entries := make([]Entry, 0, len(members))
	for _, key := range slices.Sorted(maps.Keys(members)) {
		member, err := fromJSON(members[key], t.Elem, depth+1)
		if err != nil {
			return Value{}, Within(Step{In: Map, Name: key}, err)
		}
		entries = append(entries, Entry{Normalize(key), member})
	}
	return uniqueMap(entries)
}

func dynamicFromJSON(tree any, declared *Type, depth int) (Value, error) {
	wrapper, _ := tree.(map[string]any)
	content, wrapped := wrapper["value"]
	if !wrapped {
		return Value{}, errors.New(`expected a dynamic value: an object of "type" and "value"`)
	}
	sent, err := parseType(wrapper["type"], depth)
	if err != nil {
		return Value{}, err
	}
	v, err := fromJSON(content, sent, depth+1)
	if err != nil {
		return Value{}, err
	}
	return unbox(v, sent, declared)
}

// EncodeJSON writes v, which must have type t and no unknown, as Terraform stores it.
func EncodeJSON(v Value, t *Type) ([]byte, error) { return json.Marshal(toJSON(v, t)) }

func toJSON(v Value, t *Type) any {
	switch {
	case !v.IsPresent():
		return nil
	case t.Boxed:
		return dynamicToJSON(v, looseType(v, func(int) *Type { return t.Elem }))
	case t.Kind == Dynamic:
		return dynamicToJSON(v, v.concreteType())
	case v.kind.IsScalar():
		return v.Untyped()
	}
	parts := make([]any, len(v.elems))
	for i, part := range v.elems {
		parts[i] = toJSON(part, t.part(i))
	}
	if v.kind == List || v.kind == Set {
		return parts
	}
	names := v.Keys()
	if v.kind == Object {
		names = t.Names
	}
	members := make(map[string]any, len(parts))
	for i, name := range names {
		members[name] = parts[i]
	}
	return members
}

func dynamicToJSON(v Value, concrete *Type) any {
	return map[string]any{"type": concrete, "value": toJSON(v, concrete)}
}
