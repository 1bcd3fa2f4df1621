package source

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Evaluate returns an expression as text if its [Context] decides it without a function. Otherwise it returns "".
func Evaluate(expression hclsyntax.Expression, scope []Declaration) string {
	v, _ := expression.Value(Context(expression, scope, nil))
	return ctyvalue.Text(v)
}

// Context returns a value for each reference in a node. path.module is ".", and the variables and locals of a
// scope have their values if those are constant. All else is unknown.
func Context(node hclsyntax.Node, scope []Declaration, functions map[string]function.Function) *hcl.EvalContext {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	members := map[string]map[string]cty.Value{"path": {}, "var": {}, "local": {}}
	for _, reference := range Nodes[*hclsyntax.ScopeTraversalExpr](node) {
		context.Variables[reference.Traversal.RootName()] = cty.DynamicVal
	}
	for _, address := range References(node) {
		if root, name, _ := strings.Cut(address, "."); members[root] != nil {
			members[root][name] = constant(address, scope, functions)
			context.Variables[root] = cty.ObjectVal(members[root])
		}
	}
	return context
}

func constant(address string, scope []Declaration, functions map[string]function.Function) cty.Value {
	if strings.HasPrefix(address, "path.") {
		return cty.StringVal(".")
	}
	if declared := Reachable(scope, []string{address}); len(declared) > 0 && declared[0].Value() != nil {
		if v, diags := declared[0].Value().Value(&hcl.EvalContext{Functions: functions}); !diags.HasErrors() {
			return v
		}
	}
	return cty.DynamicVal
}
