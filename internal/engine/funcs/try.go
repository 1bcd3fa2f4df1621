package funcs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/memo"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// tryFunctions stand in for HCL's, whose try evaluates each argument twice, and so takes time
// exponential in its nesting.
func tryFunctions() library {
	try := specify(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
		if len(args) == 0 {
			return cty.NilVal, refuse(wholeCall, "it needs at least one argument")
		}
		var failures []hcl.Diagnostics
		for _, arg := range args {
			closure := customdecode.ExpressionClosureFromVal(arg)
			switch v, diags := closure.Value(); {
			case diags.HasErrors():
				failures = append(failures, diags)
			case whollyKnown(v, closure.EvalContext):
				return v, nil
			default:
				return cty.DynamicVal, nil
			}
		}
		for i, arg := range args {
			closure := customdecode.ExpressionClosureFromVal(arg)
			problem.Conceal(closure.Expression, closure.EvalContext, failures[i])
		}
		return cty.NilVal, refuse(wholeCall, "every argument failed:%s", describe(slices.Concat(failures...), true))
	})
	try.VarParam = new(param("expressions", customdecode.ExpressionClosureType, 0))
	try.RefineResult = nil

	can := func(args []cty.Value) (cty.Value, error) {
		closure := customdecode.ExpressionClosureFromVal(args[0])
		v, diags := closure.Value()
		if !diags.HasErrors() && !whollyKnown(v, closure.EvalContext) {
			return cty.UnknownVal(cty.Bool), nil
		}
		return cty.BoolVal(!diags.HasErrors()), nil
	}
	return library{
		"try": function.New(try),
		"can": nullable(cty.Bool, can, param("expression", customdecode.ExpressionClosureType, 0)),
	}
}

func whollyKnown(v cty.Value, scope *hcl.EvalContext) bool {
	if v, _ = v.Unmark(); v.Type().IsPrimitiveType() {
		return v.IsKnown()
	}
	known, _ := memo.Do("wholly known", func() (bool, error) {
		budget.Of(scope).Visit(v)
		return v.IsWhollyKnown(), nil
	}, v)
	return known
}

// describe lists diagnostics, a line each, for a message that ends without a full stop.
func describe(diags hcl.Diagnostics, withDetails bool) string {
	var list strings.Builder
	for _, diag := range diags {
		list.WriteString("\n- " + diag.Summary)
		if diag.Subject != nil {
			fmt.Fprintf(&list, " at %s", diag.Subject)
		}
		// HCL quotes a duplicate key even when it is sensitive.
		if withDetails && diag.Summary != "Duplicate object key" {
			list.WriteString(": " + strings.TrimSuffix(diag.Detail, "."))
		}
	}
	return list.String()
}
