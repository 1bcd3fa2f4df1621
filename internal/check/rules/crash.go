package rules

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/crash"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

// Crash is the rule crash.
var Crash = &Rule{
	Name: "crash",
	Run:  findCrash,
	Advice: finding.Advice{
		Title:     "The provider panics, exits or stops answering",
		Why:       "The provider's code assumes a value that is known, not null, not empty or well formed. Terraform shows \"Plugin did not respond\", and every operation under way is lost.",
		Framework: "At the first frame of the trace that is yours, test IsNull() and IsUnknown() before dereferencing, and lengths before indexing. Return a diagnostic for a bad value.",
		SDK:       "At the first frame of the trace that is yours, use the two-value form of type assertions, and test for nil and lengths before indexing. Test IsKnown() and IsNull() before calling a method of a cty.Value.",
		Plumb:     "A panic becomes a diagnostic and the provider lives on, but the function that panicked should still return an error.",
	},
}

func findCrash(p *Pass) {
	for _, c := range p.Calls {
		if slices.ContainsFunc(c.Diagnostics, client.Diagnostic.IsPanic) && p.Event != Deleted {
			p.Report(Finding{
				Severity: Refused, Summary: "The provider crashes in " + c.Name(),
				Detail: crash.Excerpt(p.errors()), Cause: "at " + crash.Parse(p.errors()).Site(),
			})
			return
		}
	}
}
