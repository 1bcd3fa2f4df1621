package rules

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

// InvalidReturn is the rule invalid-return.
var InvalidReturn = &Rule{
	Name: "invalid-return",
	Run:  findInvalidReturn,
	Advice: finding.Advice{
		Title:     "A function's result is unknown, or not of its declared type",
		Why:       "With known arguments a function must return a known value of the type that it declares. No later step fills in an unknown.",
		Framework: "Call resp.Result.Set on every path through Run that sets no error, with a value of the type of Definition.Return. The result starts out unknown.",
		SDK:       "SDKv2 has no functions. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
		Plumb:     "Nothing to do: the type comes from the Go function, whose result cannot be unknown.",
	},
}

func findInvalidReturn(p *Pass) {
	i := slices.IndexFunc(p.Results, isInvalidResult)
	switch {
	case p.Event != Called || i < 0:
	case p.Results[i].Type() == cty.NilType:
		p.Report(Finding{
			Severity: Refused, Summary: "The result is not of the type that the function declares", Detail: p.errors(),
			Steps: []finding.Step{{Note: "See the call fail.", Commands: []string{"terraform validate"}}},
		})
	default:
		p.Report(Finding{
			Summary: "The result is unknown, or has an unknown in it, although every argument is known",
			Steps:   []finding.Step{{Note: "See the apply fail, as the value is still unknown.", Commands: []string{"terraform apply -auto-approve"}}},
		})
	}
}

func isInvalidResult(v cty.Value) bool { return v.Type() == cty.NilType || !v.IsWhollyKnown() }
