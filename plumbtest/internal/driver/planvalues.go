package driver

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// convertValue joins a JSON value with the mask that is true where it is unknown. Where the type is
// dynamic, which the JSON plan does not spell out, it is the one that the value implies.
func convertValue(value, unknown any, ty cty.Type) cty.Value {
	if unknown == true {
		return cty.UnknownVal(ty)
	}
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case json.Number:
		return cty.MustParseNumberVal(value.String())
	case []any:
		masks, _ := unknown.([]any)
		return convertArray(value, masks, ty)
	case map[string]any:
		masks, _ := unknown.(map[string]any)
		return convertObject(value, masks, ty)
	}
	return cty.NullVal(ty)
}

func convertArray(items, masks []any, ty cty.Type) cty.Value {
	elements := make([]cty.Value, len(items))
	for i, item := range items {
		inner := cty.DynamicPseudoType
		if ty.IsCollectionType() {
			inner = ty.ElementType()
		} else if ty.IsTupleType() && i < ty.Length() {
			inner = ty.TupleElementType(i)
		}
		var mask any
		if i < len(masks) {
			mask = masks[i]
		}
		elements[i] = convertValue(item, mask, inner)
	}
	switch {
	case ty.IsListType() && len(items) == 0:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType() && len(items) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(elements):
		return cty.ListVal(elements)
	case ty.IsSetType() && cty.CanSetVal(elements):
		return cty.SetVal(elements)
	}
	return cty.TupleVal(elements)
}

func convertObject(members, masks map[string]any, ty cty.Type) cty.Value {
	elements := map[string]cty.Value{}
	// An unknown member is only in the mask.
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(members)), maps.Keys(masks)) {
		if _, done := elements[key]; done {
			continue
		}
		inner := cty.DynamicPseudoType
		if ty.IsMapType() {
			inner = ty.ElementType()
		} else if ty.IsObjectType() && ty.HasAttribute(key) {
			inner = ty.AttributeType(key)
		}
		elements[key] = convertValue(members[key], masks[key], inner)
	}
	switch {
	case ty.IsMapType() && len(elements) == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsMapType() && cty.CanMapVal(elements):
		return cty.MapVal(elements)
	}
	return cty.ObjectVal(elements)
}

// maskedPaths returns the places at which a mask is true.
func maskedPaths(mask any, at cty.Path) (paths []cty.Path) {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return []cty.Path{at}
		}
	case []any:
		for i, inner := range mask {
			paths = append(paths, maskedPaths(inner, at.IndexInt(i))...)
		}
	case map[string]any:
		for key, inner := range mask {
			paths = append(paths, maskedPaths(inner, at.GetAttr(key))...)
		}
	}
	return paths
}

func convertPath(steps any) (path cty.Path) {
	list, _ := steps.([]any)
	for _, step := range list {
		if name, ok := step.(string); ok {
			path = path.GetAttr(name)
		} else {
			path = path.Index(convertValue(step, nil, cty.Number))
		}
	}
	return path
}
