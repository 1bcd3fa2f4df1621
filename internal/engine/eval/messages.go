package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func explainUnknownFunction(d *hcl.Diagnostic) {
	unknown, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallUnknownDiagExtra](d)
	if ok && unknown.CalledFunctionNamespace() != "" {
		d.Summary = "Unknown provider function"
		d.Detail += " A module can call the functions of the providers in its own required_providers block."
	}
}
