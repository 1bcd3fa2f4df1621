package value

import "encoding/json"

// EncodeJSON writes v, which must have type t and no unknown, as Terraform stores it.
func EncodeJSON(v Value, t *Type) ([]byte, error) { return json.Marshal(toJSON(v, t)) }

func toJSON(v Value, t *Type) any {
	switch {
	case t.Wrapper != Null:
		return toJSON(t.wrap(v), t.wrapping())
	case t.Kind == Dynamic && v.concreteType().Kind != Dynamic:
		return dynamicToJSON(v, v.concreteType())
	case v.IsNull() && t.Vacant.IsPresent():
		return toJSON(t.Vacant, t)
	case !v.IsPresent():
		return nil
	case t.Boxed:
		return dynamicToJSON(v, looseType(v, func(int) *Type { return t.Elem }))
	case v.kind.IsScalar():
		return v.Untyped()
	}
	parts := make([]any, v.Len())
	for i, part := range v.Elems() {
		parts[i] = toJSON(part, t.part(i))
	}
	if v.kind == List || v.kind == Set || t.Positional {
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
