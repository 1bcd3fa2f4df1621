package config

import (
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

// tofuVersion also satisfies the required_version of a .tofu file, which speaks of OpenTofu's releases.
var tofuVersion = version.Must(version.NewVersion("1.11.5"))

var tofuFunctions = map[string]bool{"base64gunzip": true, "cidrcontains": true, "urldecode": true}

// refuseTofuFunctions reports the calls of functions that only OpenTofu has. Left to evaluation,
// try would take one for a failure and go on with its fallback, where OpenTofu has a result.
func (r *report) refuseTofuFunctions(file *hcl.File) {
	visit := func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && tofuFunctions[strings.TrimPrefix(call.Name, "core::")] {
			r.fail(call.NameRange, "Call to unknown function", "Only OpenTofu has the function %s. Do without it, or run this configuration with OpenTofu.", call.Name)
		}
		return nil
	}
	if body, native := file.Body.(*hclsyntax.Body); native {
		_ = hclsyntax.VisitAll(body, visit)
		return
	}
	attrs, _ := file.Body.JustAttributes()
	for _, attr := range attrs {
		_ = hclsyntax.VisitAll(syntax.Native(attr.Expr), visit)
	}
}
