package funcs

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/conform"
)

// lookupFunc differs from cty's in that the default is optional and may be null.
var lookupFunc = function.New(&function.Spec{
	Params:   []function.Parameter{dynamic("inputMap", unknowns|marked), param("key", cty.String, unknowns|marked)},
	VarParam: new(dynamic("default", anything)),
	Type:     lookupType,
	Impl:     lookup,
})

func lookupType(args []cty.Value) (cty.Type, error) {
	ty := args[0].Type()
	key, _ := args[1].Unmark()
	switch {
	case len(args) > 3:
		return cty.NilType, refuse(wholeCall, "it takes a map, a key and at most one default")
	case ty.IsMapType():
		if len(args) == 3 {
			if _, err := conform.Shared(args[2], ty.ElementType()); err != nil {
				return cty.NilType, refuse(2, "must have the type of the map's elements, %s", ty.ElementType().FriendlyName())
			}
		}
		return ty.ElementType(), nil
	case !ty.IsObjectType():
		return cty.NilType, refuse(0, "must be a map or an object, not a %s", ty.FriendlyName())
	case !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case ty.HasAttribute(key.AsString()):
		return ty.AttributeType(key.AsString()), nil
	case len(args) == 3:
		return args[2].Type(), nil
	}
	return cty.NilType, function.NewArgErrorf(0, "the object has no attribute %q, and there is no default", key.AsString())
}

func lookup(args []cty.Value, ty cty.Type) (cty.Value, error) {
	mapping, mappingMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var (
		result cty.Value
		err    error
	)
	switch {
	case !key.IsKnown() || !mapping.IsKnown():
		result = cty.UnknownVal(ty)
	case mapping.Type().IsObjectType() && mapping.Type().HasAttribute(key.AsString()):
		result = mapping.GetAttr(key.AsString())
	case mapping.Type().IsMapType() && mapping.HasIndex(key).True():
		result = mapping.Index(key)
	case len(args) < 3:
		err = fmt.Errorf("the map has no key %q, and there is no default", key.AsString())
	case mapping.Type().IsObjectType():
		result = args[2]
	default:
		result, err = conform.Shared(args[2], ty)
	}
	return result.WithMarks(mappingMarks, keyMarks), err
}
