package rules

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// InconsistentPlan is the rule inconsistent-plan.
var InconsistentPlan = &Rule{
	Name: "inconsistent-plan",
	Run:  findInconsistentPlan,
	Advice: finding.Advice{
		Title:     "The plan made during apply differs from the one that was shown",
		Why:       "Terraform plans again during apply, with more values known. What was known in the first plan must stay the same, and so must the action.",
		Framework: "Plan from the configuration and the prior state alone, with no clock or random value. When an input is unknown, plan what depends on it as unknown, and require replacement already.",
		SDK:       "In CustomizeDiff, test NewValueKnown and call SetNewComputed when an input is unknown. Use no clock or random value there.",
		Plumb:     "Declare what a computed field depends on with ChangesWith, or tag it volatile.",
	},
}

// findInconsistentPlan compares the plan that is made during an apply with the saved one.
func findInconsistentPlan(p *Pass) {
	c, planned := p.First(client.Plan)
	if p.Event != Applied || !planned || !workspace.HasCause(p.Diagnostics, client.InconsistentPlan) {
		return
	}
	if again, _ := p.Last(client.Plan); p.Change.Action == plan.Update && again.Prior.Value.IsNull() {
		reportLateReplacement(p, c)
		return
	}
	breaches := slices.DeleteFunc(contract.JudgeFinalPlan(p.Schema, p.Change.After, c.Result.Value), func(b contract.Breach) bool {
		return p.isFrameworksBreach(b) || c.Legacy && p.isSDKsBreach(b)
	})
	p.reportBreaches(Finding{Severity: Refused, Summary: "When it is planned again during apply, "}, breaches, p.Change.After, c.Result.Value)
}

func reportLateReplacement(p *Pass, c Call) {
	cause := ""
	for _, path := range c.RequiresReplace {
		if pattern := ctyvalue.Pattern(path); pattern != "id" && (cause == "" || pattern < cause) {
			cause = pattern
		}
	}
	// SDKv2 does not look for ForceNew inside what is unknown.
	path, _, _ := p.unknownPlace()
	if unknown := ctyvalue.Pattern(path); !c.Legacy || len(cause) <= len(unknown) || !Overlap(cause, unknown) {
		p.reportError(cause, "An update turns into a replacement during apply")
	}
}

// isSDKsBreach reports whether a change between two plans comes from how SDKv2 treats zero values and unknowns.
func (p *Pass) isSDKsBreach(b contract.Breach) bool {
	unknown, _, isUnknown := p.unknownPlace()
	if b.Want.Type() == cty.NilType || b.Got.Type() == cty.NilType {
		return isUnknown
	}
	if !Overlap(ctyvalue.Pattern(b.Path), ctyvalue.Pattern(unknown)) {
		return compare.IsZero(b.Want) && compare.IsZero(b.Got)
	}
	// Only CustomizeDiff gives a value to a top-level scalar that is unknown.
	return compare.IsZero(b.Want) || len(b.Path) > 1 || !b.Want.Type().IsPrimitiveType()
}
