package hoist

import (
	"reflect"
	"weak"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// An Origin says where a value came from. Equal origins mean equal values, which cty itself can tell
// only by comparing every element. An Origin is comparable, and keeps no context alive.
type Origin any

// OriginOf returns the origin of what a [Pure] expression with these variables gives in ctx.
//
// In the loop [for x in xs : contains(groups[x.group], x.name)], the origin of groups[x.group] is made of
// the expression, the context that defines groups, and the text of x.group. So all of one group share it.
func OriginOf(e hcl.Expression, variables []hcl.Traversal, ctx *hcl.EvalContext) Origin {
	outermost := ctx // it has the functions, and stands for one walk of the configuration
	for outermost != nil && outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	origin := [2]Origin{e, weak.Make(outermost)}
	for _, variable := range variables {
		origin = [2]Origin{origin, originOfVariable(variable, ctx)}
	}
	return origin
}

func originOfVariable(variable hcl.Traversal, ctx *hcl.EvalContext) Origin {
	v, diags := variable.TraverseAbs(ctx)
	if !diags.HasErrors() && !v.IsMarked() && ctyvalue.IsPresent(v) {
		switch v.Type() {
		case cty.String:
			return v.AsString()
		case cty.Bool:
			return v.True()
		case cty.Number:
			if n := v.AsBigFloat(); n.IsInt() && n.MantExp(nil) < 64 {
				whole, _ := n.Int64()
				return whole
			}
		}
	}
	for ; ctx != nil; ctx = ctx.Parent() {
		if _, defines := ctx.Variables[variable.RootName()]; !defines {
			continue
		}
		if origins, found := ctx.Variables[originsVariable]; found {
			if origin := (*origins.EncapsulatedValue().(*Origins))(variable); origin != nil {
				return origin
			}
		}
		break
	}
	return weak.Make(ctx) // the variables of a context do not change
}

// Origins gives the origin of a variable that other contexts have too, and nil for any other.
type Origins func(hcl.Traversal) Origin

// No identifier can spell the variable that carries the origins.
const originsVariable = "(origins)"

var originsType = cty.Capsule("origins", reflect.TypeFor[Origins]())

// Attach makes o answer for the variables that ctx defines.
func (o Origins) Attach(ctx *hcl.EvalContext) {
	ctx.Variables[originsVariable] = cty.CapsuleVal(originsType, &o)
}
