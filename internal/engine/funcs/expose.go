package funcs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/memo"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// argument is a value, and the expression and scope that gave it.
type argument struct {
	value cty.Value
	expr  hcl.Expression
	scope *hcl.EvalContext
}

func (a *argument) isLiteral() bool {
	template, isTemplate := a.expr.(*hclsyntax.TemplateExpr)
	return isTemplate && template.IsStringLiteral()
}

// Call is one call of a function.
type Call struct {
	Args []cty.Value

	scope   *hcl.EvalContext // where it was written; nil if it has no arguments
	written []*argument
}

// Ephemeral reports whether an argument may be made from an ephemeral value.
func (c Call) Ephemeral() bool { return c.mayHave(marks.Ephemeral, len(c.Args)) }

// mayHave reports whether one of the first arguments has a mark, or may have lost it on its way through a loop or a template.
func (c Call) mayHave(mark any, arguments int) bool {
	lost := budget.Of(c.scope).Lost(mark) || problem.InSecretLoop(c.scope)
	return slices.ContainsFunc(c.written[:arguments], func(arg *argument) bool {
		return arg != nil && (lost && !arg.isLiteral() || arg.value.HasMarkDeep(mark))
	})
}

// A caller runs a function.
type caller func(Call) (cty.Value, error)

// Provided returns the function that HCL calls in place of a provider's, and that leaves the work to call.
func Provided(f function.Function, call func(Call) (cty.Value, error)) function.Function {
	return expose(f, func(c Call) (cty.Value, error) {
		return budget.Of(c.scope).Call(c.Args, asText, func() (cty.Value, error) { return call(c) })
	})
}

// expose returns the function that HCL calls in place of f. Its arguments travel in capsules,
// because cty walks the whole of any other argument in search of marks, on every call.
func expose(f function.Function, call caller) function.Function {
	declared, rest := f.Params(), f.VarParam()
	parameter := func(i int) function.Parameter {
		if i < len(declared) {
			return declared[i]
		}
		return *rest
	}
	spec := &function.Spec{Description: f.Description(), Type: function.StaticReturnType(cty.DynamicPseudoType)}
	spec.Params, spec.VarParam = mapParams(f, func(p function.Parameter) function.Parameter {
		if p.Type.IsCapsuleType() {
			return p
		}
		return function.Parameter{Name: p.Name, Type: argumentType(p)}
	})
	spec.Impl = func(capsules []cty.Value, _ cty.Type) (cty.Value, error) {
		c := Call{Args: slices.Clone(capsules), written: make([]*argument, len(capsules))}
		for i, capsule := range capsules {
			arg, ok := capsule.EncapsulatedValue().(*argument)
			if !ok {
				continue
			}
			if arg.value.IsNull() && !parameter(i).AllowNull && !awaitsType(c.Args[:i], parameter) {
				return cty.NilVal, function.NewArgErrorf(i, "argument must not be null")
			}
			c.Args[i], c.written[i], c.scope = arg.value, arg, arg.scope
		}
		return call(c)
	}
	return function.New(spec)
}

// awaitsType reports whether one of args has a type that is not known yet and that its
// parameter needs. Then cty looks at no later argument.
func awaitsType(args []cty.Value, parameter func(int) function.Parameter) bool {
	for i, arg := range args {
		if arg.Type() == cty.DynamicPseudoType && !parameter(i).AllowDynamicType {
			return true
		}
	}
	return false
}

// decodedType is a capsule type for a T that decode makes of an argument's expression.
func decodedType[T any](name string, decode func(hcl.Expression, *hcl.EvalContext) (*T, hcl.Diagnostics)) cty.Type {
	var ty cty.Type
	decoder := customdecode.CustomExpressionDecoderFunc(func(expr hcl.Expression, scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		decoded, diags := decode(expr, scope)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		return cty.CapsuleVal(ty, decoded), diags
	})
	ty = cty.CapsuleWithOps(name, reflect.TypeFor[T](), &cty.CapsuleOps{ExtensionData: func(key any) any {
		if key == customdecode.CustomExpressionDecoder {
			return decoder
		}
		return nil
	}})
	return ty
}

func argumentType(p function.Parameter) cty.Type {
	return decodedType("argument", func(expr hcl.Expression, scope *hcl.EvalContext) (*argument, hcl.Diagnostics) {
		given, diags := expr.Value(scope)
		value, err := given, error(nil)
		if p.Type != cty.DynamicPseudoType && !given.Type().Equals(p.Type) {
			value, err = memo.Do("argument", func() (cty.Value, error) {
				budget.Of(scope).Visit(given)
				return convertTo(given, p.Type)
			}, given, p.Type)
		}
		if err != nil {
			if marks.ContainsSecret(given) {
				err = fmt.Errorf("%s required", p.Type.FriendlyNameForConstraint())
			}
			diags = diags.Append(&hcl.Diagnostic{
				Severity:    hcl.DiagError,
				Summary:     "Invalid function argument",
				Detail:      fmt.Sprintf("Invalid value for %q parameter: %s.", p.Name, err),
				Subject:     expr.StartRange().Ptr(),
				Expression:  expr,
				EvalContext: scope,
			})
		}
		return &argument{value, expr, scope}, diags
	})
}
