package decode

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/schema"
)

// conform is convert.Convert, in linear time. That function unifies the types of all the elements
// of a tuple or object pair by pair, even when the wanted type leaves no choice.
func conform(v cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.DynamicPseudoType || v.Type().Equals(want) {
		return v, nil
	}
	if !want.IsPrimitiveType() && !want.HasDynamicTypes() && v.IsKnown() && !v.IsNull() {
		unmarked, marks := v.Unmark()
		if converted, ok := conformParts(unmarked, want); ok {
			return converted.WithMarks(marks), nil
		}
	}
	return convert.Convert(v, want)
}

// conformParts converts a known value part by part. It leaves other shapes, and the wording of errors, to cty.
func conformParts(v cty.Value, want cty.Type) (cty.Value, bool) {
	switch have := v.Type(); {
	case have.IsObjectType() && want.IsObjectType():
		return conformAttributes(v, want)
	case !v.CanIterateElements() || v.LengthInt() == 0:
	case (have.IsTupleType() || have.IsListType()) && (want.IsListType() || want.IsSetType()):
		elements := v.AsValueSlice()
		for i := range elements {
			var err error
			if elements[i], err = conform(elements[i], want.ElementType()); err != nil {
				return v, false
			}
		}
		if want.IsSetType() {
			return cty.SetVal(elements), true
		}
		return cty.ListVal(elements), true
	case (have.IsObjectType() || have.IsMapType()) && want.IsMapType():
		elements := v.AsValueMap()
		for key, element := range elements {
			var err error
			if elements[key], err = conform(element, want.ElementType()); err != nil {
				return v, false
			}
		}
		return cty.MapVal(elements), true
	}
	return v, false
}

func conformAttributes(v cty.Value, want cty.Type) (cty.Value, bool) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		var err error
		switch {
		case v.Type().HasAttribute(name):
			if attributes[name], err = conform(v.GetAttr(name), ty); err != nil {
				return v, false
			}
		case want.AttributeOptional(name):
			attributes[name] = cty.NullVal(ty.WithoutOptionalAttributesDeep())
		default:
			return v, false
		}
	}
	return cty.ObjectVal(attributes), true
}

// explain words a conversion error, with its place in the value.
func explain(err error) string {
	if at, ok := errors.AsType[cty.PathError](err); ok && len(at.Path) > 0 {
		return "at " + schema.FormatPath(at.Path) + ", " + err.Error()
	}
	return err.Error()
}
