package problem

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// withoutKeys has other details for those of HCL's errors that quote the keys of a value.
var withoutKeys = map[string]string{
	"Duplicate object key":                  "Two items give the same key, which may be sensitive. To group them, write ... after the value.",
	"Inconsistent conditional result types": "The two results must have the same type. How they differ is not shown, as their keys may be sensitive.",
}

// HideKeys takes the keys out of an error, if its expression can see anything sensitive or ephemeral.
func HideKeys(d *hcl.Diagnostic) {
	detail, quotes := withoutKeys[d.Summary]
	if !quotes {
		return
	}
	secret := false
	for ctx := d.EvalContext; ctx != nil; ctx = ctx.Parent() {
		for _, v := range ctx.Variables {
			secret = secret || v.ContainsMarked()
		}
	}
	if e, native := d.Expression.(hclsyntax.Expression); native {
		_ = hclsyntax.VisitAll(e, func(n hclsyntax.Node) hcl.Diagnostics {
			call, is := n.(*hclsyntax.FunctionCallExpr)
			secret = secret || is && strings.TrimPrefix(call.Name, "core::") == "sensitive"
			return nil
		})
	}
	if secret {
		d.Detail = detail
	}
}
