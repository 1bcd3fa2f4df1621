package problem

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/ambient"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/redact"
)

// withoutKeys has other details for those of HCL's errors that quote the keys of a value.
var withoutKeys = map[string]string{
	"Duplicate object key":                  "Two items give the same key, which may be sensitive. To group them, write ... after the value.",
	"Inconsistent conditional result types": "The two results must have the same type. How they differ is not shown, as their keys may be sensitive.",
}

var secretElement = ambient.NewKey[struct{}]("secret element")

// BindsSecret notes that ctx binds an element of a secret collection, which has lost the mark.
func BindsSecret(ctx *hcl.EvalContext) { secretElement.Set(ctx, &struct{}{}) }

// InSecretLoop reports whether ctx, or one around it, binds an element of a secret collection.
func InSecretLoop(ctx *hcl.EvalContext) bool { return secretElement.Get(ctx) != nil }

// Evaluate returns the value of an expression, with errors that quote no secret.
func Evaluate(expr hcl.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := expr.Value(ctx)
	Conceal(expr, ctx, diags)
	return v, diags
}

// Conceal rewrites those errors of an expression that could quote a secret. HCL quotes keys whatever
// their marks, and takes the mark off a collection before it hands the elements to a function.
func Conceal(expr hcl.Expression, ctx *hcl.EvalContext, diags hcl.Diagnostics) {
	if len(diags) == 0 {
		return
	}
	inSecretLoop := InSecretLoop(ctx)
	secret := sync.OnceValue(func() bool { return inSecretLoop || readsSecret(expr, ctx) })
	for _, d := range diags {
		if detail, quotes := withoutKeys[d.Summary]; quotes && secret() {
			d.Detail = detail
		}
		inLoop := inSecretLoop || depth(d.EvalContext) > depth(ctx)
		if name, failed := failedFunction(d); failed && inLoop && secret() {
			d.Detail = "The call of " + name + " failed. The reason is not shown, because the loop around it may be over a sensitive or ephemeral value; try it with an ordinary value to see it."
		}
	}
}

func failedFunction(d *hcl.Diagnostic) (name string, failed bool) {
	call, inCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](d)
	if !inCall || d.Summary != "Invalid function argument" && d.Summary != "Error in function call" {
		return "", false
	}
	return call.CalledFunctionName(), true
}

func depth(ctx *hcl.EvalContext) (n int) {
	for ; ctx != nil; ctx = ctx.Parent() {
		n++
	}
	return n
}

func readsSecret(expr hcl.Expression, ctx *hcl.EvalContext) bool {
	return callsSensitive(expr) || slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		v, _ := reference.TraverseAbs(ctx)
		return marks.ContainsSecret(v)
	})
}

func callsSensitive(expr hcl.Expression) (calls bool) {
	if native, is := hcl.UnwrapExpression(expr).(hclsyntax.Expression); is {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if part, is := node.(hcl.Expression); is {
				call, is := hcl.UnwrapExpression(part).(*hclsyntax.FunctionCallExpr)
				calls = calls || is && strings.TrimPrefix(call.Name, "core::") == "sensitive"
			}
			return nil
		})
	}
	return calls
}

type redacted struct {
	wrapper
	secrets *redact.Redactor
}

// Redact hides secrets in the errors of expressions. A value has no mark if a provider made it from a secret.
func Redact(secrets *redact.Redactor, diags hcl.Diagnostics) hcl.Diagnostics {
	return edit(diags, func(d *hcl.Diagnostic) {
		if d.Expression != nil {
			d.Detail, d.Extra = secrets.Hide(d.Detail), redacted{wrapper{d.Extra}, secrets}
		}
	})
}

// Hide hides the secrets that [Redact] was given for d, in a text that is shown with it.
func Hide(d *hcl.Diagnostic, text string) string {
	if extra, found := hcl.DiagnosticExtra[redacted](d); found {
		return extra.secrets.Hide(text)
	}
	return text
}
