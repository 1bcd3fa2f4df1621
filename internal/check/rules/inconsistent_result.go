package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// InconsistentResult is the rule inconsistent-result.
var InconsistentResult = &Rule{
	Name: "inconsistent-result",
	Run:  findInconsistentResults,
	Advice: finding.Advice{
		Title:     "The result of an apply differs from the plan",
		Why:       "Whatever was known in the plan must come back identical: order, spelling, and null against empty. The provider stores the API's form, or promised a computed value that then changed.",
		Framework: "Keep the planned value where the API's means the same: use a set for what has no order, and a custom type with semantic equality. Use UseStateForUnknown only on values that never change.",
		SDK:       "Terraform only logs this for SDKv2, but what depends on the value can fail. Use TypeSet for what has no order, keep the configured spelling in Read, and call SetNewComputed for what an update changes.",
		Plumb:     "Declare the fact: unordered, an equivalence such as IgnoreCase or JSON, optional and computed for what the API fills in, noread for what it never returns, and volatile or ChangesWith for a computed field that changes.",
	},
}

// findInconsistentResults holds the result of an apply to its plan.
func findInconsistentResults(p *Pass) {
	if p.Event == Replanned && p.Previous != nil && p.Change != nil {
		findLegacyDepartures(p)
	}
	for _, c := range p.ordinaryCalls() {
		_, differs := c.Said(summaries.DifferentValue)
		switch result := c.Result.Value; {
		case !c.answered(client.Apply):
		case differs:
			reportDifferentValues(p, c)
		case result.IsWhollyKnown() && (!c.Legacy || result.IsNull()):
			breaches := contract.JudgeResult(p.Schema, c.Planned.Value, result)
			p.reportBreaches(Finding{Severity: Refused, Summary: "After apply, "}, breaches, c.Planned.Value, result)
		}
	}
}

// reportDifferentValues is for a result that Plumb's library has itself found to differ from the plan.
func reportDifferentValues(p *Pass, c Call) {
	for _, d := range p.differences(compare.AsPlanned, c.Planned.Value, c.Result.Value) {
		f := Finding{Severity: Refused, Path: d.path, Summary: "After apply, " + place(d.path) + " differs from the plan", Detail: librarysWords(p, c, d.path)}
		if p.Experiments != nil && mayBeTurnedDown(d) && p.Experiments.IsMadeUp(d.Difference) {
			f.Severity, f.Detail = Doubtful, d.describe("sent", "stored")
			f.Summary = "The API stored another value for one that the check made up. A validator would refuse it before the apply"
		}
		p.Report(f)
	}
}

// mayBeTurnedDown reports whether an API can rightly store this other value: it may clamp a number, drop a
// duplicate, or take zero for its default. That is not so for a bool, for another order or spelling, or for a
// value that goes missing.
func mayBeTurnedDown(d difference) bool {
	isLost := compare.IsZero(d.B) && !compare.IsZero(d.A)
	return !d.A.IsNull() && d.A.Type() != cty.Bool && !isLost && !compare.Semantic.Same(d.A, d.B)
}

// librarysWords returns the library's error for one path, which names the fix, as the engine passed it on.
func librarysWords(p *Pass, c Call, path string) string {
	said := slices.DeleteFunc(slices.Clone(c.Diagnostics), func(d client.Diagnostic) bool { return d.Summary != summaries.DifferentValue })
	shown := slices.DeleteFunc(slices.Clone(p.Diagnostics), func(d *hcl.Diagnostic) bool { return d.Summary != summaries.DifferentValue })
	i := slices.IndexFunc(said, func(d client.Diagnostic) bool { return Overlap(ctyvalue.Pattern(d.Path), path) })
	if i >= 0 && len(said) == len(shown) {
		shown = shown[i : i+1]
	}
	return workspace.Describe(shown)
}

// findLegacyDepartures judges a result of SDKv2 by the plan after it. A departure is harmless if a
// DiffSuppressFunc vouches for it, so that neither the next Read nor the next plan changes the value.
func findLegacyDepartures(p *Pass) {
	c, applied := p.Previous.Last(client.Apply)
	if !applied || !c.Legacy || p.isUpdateLostBySDK() {
		return
	}
	unsettled := slices.Concat(p.pending(), p.differences(compare.Loose, c.Result.Value, p.Change.Before))
	for _, d := range p.differences(compare.Loose, c.Planned.Value, c.Result.Value) {
		switch {
		case d.top == nil || d.top.Name == "id" || d.field.WriteOnly:
			continue
		case d.top.Computed && compare.IsZero(d.top.In(c.Config)):
			// An update that changes such a value needs SetNewComputed, which works at the top level only.
			if d.A.IsNull() || c.Prior.Value.IsNull() && compare.IsZero(d.A) {
				continue
			}
		case d.field.IsReadOnly() || !touches(unsettled, d.path):
			continue
		}
		p.Report(Finding{
			Severity: Tolerated, Path: d.path, Event: Applied, Environment: "TF_LOG=warn", Dependent: d.top.Name,
			Summary: "After apply, " + d.path + " differs from the plan",
			Detail:  d.describe("planned", "returned") + onlyLogged + `a resource that refers to the value fails with "inconsistent final plan".`,
		})
	}
}
