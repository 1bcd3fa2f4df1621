package rules

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
)

// ImpureFunction is the rule impure-function.
var ImpureFunction = &Rule{
	Name: "impure-function",
	Run:  findImpureFunction,
	Advice: finding.Advice{
		Title:     "A function gives two results for the same arguments",
		Why:       "Terraform calls a function while it plans and again, in another process, while it applies, and fails if the results differ.",
		Framework: "In Run, use no clock, random value or state, and sort the keys of a Go map before ranging over it. What must vary belongs in a data source or an ephemeral resource.",
		SDK:       "SDKv2 has no functions. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
		Plumb:     "Use no clock, random value or state, and sort the keys of a Go map before ranging over it. What must vary belongs in a data source or an ephemeral resource.",
	},
}

func findImpureFunction(p *Pass) {
	if p.Event != Called || len(p.Results) < 2 || slices.ContainsFunc(p.Results, isInvalidResult) || compare.Exact.Same(p.Results[0], p.Results[1]) {
		return
	}
	p.Report(Finding{
		Summary: "Two calls with the same arguments give different results",
		Hint:    "A function must be pure.",
		Steps: []finding.Step{{
			Note:     "See the apply fail. If the results differ only by chance, that may take several tries.",
			Commands: []string{"terraform plan -out=saved", "sleep 1", "terraform apply saved"},
		}},
	})
}
