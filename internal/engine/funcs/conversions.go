package funcs

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

func conversionFunctions() library {
	return library{
		"convert":  convertFunc,
		"tobool":   conversion(cty.Bool),
		"tolist":   conversion(anyList),
		"tomap":    conversion(cty.Map(cty.DynamicPseudoType)),
		"tonumber": conversion(cty.Number),
		"toset":    conversion(cty.Set(cty.DynamicPseudoType)),
		"tostring": conversion(cty.String),
	}
}

var typeFunc = nullable(typeexpr.TypeConstraintType, func(args []cty.Value) (cty.Value, error) {
	return typeexpr.TypeConstraintVal(args[0].Type()).Mark(marks.Type), nil
}, dynamic("value", nulls|unknowns|untyped))

func conversion(want cty.Type) function.Function {
	return nullable(want, func(args []cty.Value) (cty.Value, error) {
		result, err := convertTo(args[0], want)
		switch given := args[0].Type(); {
		case err == nil && !args[0].IsKnown():
			return cty.UnknownVal(want).WithSameMarks(args[0]), nil
		case err == nil:
			return result, nil
		case errors.As(err, new(refusal)):
			return cty.NilVal, err
		case given == cty.String && want == cty.Bool:
			return cty.NilVal, refuse(0, `only the strings "true" and "false" convert to a bool`)
		case given == cty.String && want == cty.Number:
			return cty.NilVal, refuse(0, "the string is not a decimal number")
		default:
			return cty.NilVal, function.NewArgErrorf(0, "cannot convert %s to %s: %s", given.FriendlyName(), want.FriendlyNameForConstraint(), err)
		}
	}, dynamic("v", anything))
}

type constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

var constraintType = decodedType("type constraint", func(expr hcl.Expression, _ *hcl.EvalContext) (*constraint, hcl.Diagnostics) {
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	return &constraint{ty, defaults}, diags
})

var convertFunc = function.New(&function.Spec{
	Params: []function.Parameter{dynamic("value", nulls|untyped), param("type", constraintType, 0)},
	Type: func(args []cty.Value) (cty.Type, error) {
		return args[1].EncapsulatedValue().(*constraint).ty.WithoutOptionalAttributesDeep(), nil
	},
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		v, want := args[0], args[1].EncapsulatedValue().(*constraint)
		result, err := convertTo(conform.WithDefaults(v, want.defaults), want.ty)
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		return result, nil
	},
})

// convertTo is convert.Convert, within the limits on numbers, and linear on large values.
func convertTo(v cty.Value, want cty.Type) (cty.Value, error) {
	if err := checkNumbers(v, 0); err != nil {
		return cty.NilVal, err
	}
	result, err := conform.To(v, want)
	if err == nil && holdsNumbers(want) { // strings may have become numbers
		err = checkNumbers(result, 0)
	}
	return result, err
}
