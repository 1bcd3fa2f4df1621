package value

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// typeFromCty declares an object's attributes in reverse, since a Go struct's are in no special order.
func typeFromCty(t cty.Type) *Type {
	switch {
	case t.IsListType():
		return &Type{Kind: List, Elem: typeFromCty(t.ElementType())}
	case t.IsSetType():
		return &Type{Kind: Set, Elem: typeFromCty(t.ElementType())}
	case t.IsMapType():
		return &Type{Kind: Map, Elem: typeFromCty(t.ElementType())}
	case t.IsTupleType():
		tuple := &Type{Kind: Tuple}
		for _, part := range t.TupleElementTypes() {
			tuple.Parts = append(tuple.Parts, typeFromCty(part))
		}
		return tuple
	case t.IsObjectType():
		names := slices.Sorted(maps.Keys(t.AttributeTypes()))
		slices.Reverse(names)
		parts := make([]*Type, len(names))
		for i, name := range names {
			parts[i] = typeFromCty(t.AttributeType(name))
		}
		return ObjectType(names, parts)
	}
	return map[cty.Type]*Type{cty.Bool: BoolType, cty.Number: NumberType, cty.String: StringType, cty.DynamicPseudoType: DynamicType}[t]
}

// holds reports whether v, of type t, says what want does. It reads v through its accessors alone,
// so that a fault in the decoder cannot be cancelled by one in the encoder.
func holds(v Value, t *Type, want cty.Value) bool {
	if t.Kind == Dynamic {
		t = v.concreteType()
	}
	switch kind := want.Type(); {
	case !want.IsKnown():
		return v.IsUnknown()
	case want.IsNull():
		return v.IsNull()
	case kind == cty.Bool:
		return v.Kind() == Bool && v.Text() == fmt.Sprint(want.True())
	case kind == cty.String:
		return v.Kind() == String && v.Text() == want.AsString()
	case kind == cty.Number:
		number, err := cty.ParseNumberVal(v.Text())
		return v.Kind() == Number && err == nil && number.RawEquals(want)
	case kind.IsSetType():
		// cty has merged the equal elements.
		for _, elem := range want.AsValueSlice() {
			if !slices.ContainsFunc(v.Elems(), func(e Value) bool { return holds(e, t.Elem, elem) }) {
				return false
			}
		}
		return v.Kind() == Set && !slices.ContainsFunc(v.Elems(), func(e Value) bool {
			return !slices.ContainsFunc(want.AsValueSlice(), func(elem cty.Value) bool { return holds(e, t.Elem, elem) })
		})
	case !v.IsPresent() || v.Len() != want.LengthInt():
		return false
	}
	names := v.Keys()
	if v.Kind() == Object {
		names = t.Names
	}
	for i, part := range v.Elems() {
		var counterpart cty.Value
		found := v.Kind() == List
		if found {
			counterpart = want.AsValueSlice()[i]
		} else {
			counterpart, found = want.AsValueMap()[names[i]]
		}
		if !found || !holds(part, t.part(i), counterpart) {
			return false
		}
	}
	return true
}

// guarded turns cty's panics, such as the one on NaN, into errors.
func guarded(decode func([]byte, cty.Type) (cty.Value, error), data []byte, t cty.Type) (v cty.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cty panicked: %v", cause)
		}
	}()
	return decode(data, t)
}

// codec is one wire form, as this package and cty each read and write it.
type codec struct {
	decode    func([]byte, *Type) (Value, error)
	encode    func(Value, *Type) ([]byte, error)
	ctyDecode func([]byte, cty.Type) (cty.Value, error)
	ctyEncode func(cty.Value, cty.Type) ([]byte, error)
}

var (
	msgpackCodec = codec{DecodeMsgpack, EncodeMsgpack, ctymsgpack.Unmarshal, ctymsgpack.Marshal}
	jsonCodec    = codec{DecodeJSON, EncodeJSON, ctyjson.Unmarshal, ctyjson.Marshal}
)
