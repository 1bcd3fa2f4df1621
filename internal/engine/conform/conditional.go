package conform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// Conditional gives what e.Value(ctx) gives. It calls charge with each result's type before it unifies them.
func Conditional(e *hclsyntax.ConditionalExpr, ctx *hcl.EvalContext, charge func(cty.Type)) (cty.Value, hcl.Diagnostics) {
	yes, no := evaluate(e.TrueResult, ctx), evaluate(e.FalseResult, ctx)
	// byHCL is the same conditional, with each operand evaluated only once.
	byHCL := &hclsyntax.ConditionalExpr{Condition: e.Condition, TrueResult: yes, FalseResult: no, SrcRange: e.SrcRange}
	types := []cty.Type{yes.value.Type(), no.value.Type()}
	if (kindOf(types[0])|kindOf(types[1]))&(dynamics|others) != 0 {
		return byHCL.Value(ctx)
	}
	u, _ := memo.Do("unify", func() (*unification, error) {
		charge(types[0])
		charge(types[1])
		return new(unify(types)), nil
	}, types[0], types[1])
	if u.common == cty.NilType {
		return inconsistent(byHCL, yes, no, ctx)
	}

	condition := evaluate(e.Condition, ctx)
	byHCL.Condition = condition
	test, testMarks := condition.value.Unmark()
	ifTrue, trueMarks := yes.value.Unmark()
	ifFalse, falseMarks := no.value.Unmark()
	if !test.IsKnown() {
		if types[0].IsCollectionType() && types[0].Equals(types[1]) {
			return byHCL.Value(ctx) // which knows the bounds of the result's length
		}
		return either(ifTrue, ifFalse, u.common).WithMarks(testMarks, trueMarks, falseMarks), condition.diags
	}
	test, err := convert.Convert(test, cty.Bool)
	if err != nil || test.IsNull() {
		yes.value, no.value = cty.NullVal(u.common), cty.NullVal(u.common)
		return byHCL.Value(ctx)
	}
	chosen, diags := ifFalse, no.diags
	if test.True() {
		chosen, diags = ifTrue, yes.diags
	}
	result, err := memo.Do("result", func() (cty.Value, error) { return u.convert(converter{remembers: true}, chosen) }, chosen, u)
	if err != nil {
		return byHCL.Value(ctx)
	}
	return result.WithMarks(testMarks, trueMarks, falseMarks), append(condition.diags, diags...)
}

// either returns what is known of a value that will be a or b.
func either(a, b cty.Value, ty cty.Type) cty.Value {
	switch {
	case a.IsNull() && b.IsNull():
		return cty.NullVal(ty)
	case a.Range().DefinitelyNotNull() && b.Range().DefinitelyNotNull():
		return cty.UnknownVal(ty).RefineNotNull()
	}
	return cty.UnknownVal(ty)
}

// inconsistent has HCL describe how the results' types differ, without its slow search for one that fits
// both. Each is made the second element of a tuple. The first is the same in both and unifies with nothing.
func inconsistent(e *hclsyntax.ConditionalExpr, yes, no *evaluated, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	for _, result := range []*evaluated{yes, no} {
		result.value = cty.UnknownVal(cty.Tuple([]cty.Type{cty.NilType, result.value.Type()}))
	}
	v, diags := e.Value(ctx)
	diags[0].Detail = strings.Replace(diags[0].Detail, "Type mismatch for tuple element 1: ", "", 1)
	return v, diags
}

// evaluated is an expression whose value has been found. Only HCL's own types can be nodes, so it extends a pair of parentheses.
type evaluated struct {
	hclsyntax.ParenthesesExpr
	value cty.Value
	diags hcl.Diagnostics
}

func evaluate(e hclsyntax.Expression, ctx *hcl.EvalContext) *evaluated {
	v, diags := e.Value(ctx)
	return &evaluated{hclsyntax.ParenthesesExpr{Expression: e, SrcRange: e.Range()}, v, diags}
}

func (e *evaluated) Value(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return e.value, e.diags }
func (e *evaluated) UnwrapExpression() hcl.Expression                    { return e.Expression }
