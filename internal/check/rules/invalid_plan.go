package rules

import (
	"regexp"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// InvalidPlan is the rule invalid-plan.
var InvalidPlan = &Rule{
	Name: "invalid-plan",
	Run:  findInvalidPlans,
	Advice: finding.Advice{
		Title:     "The plan contradicts the configuration",
		Why:       "A planned value must be the configured one or the prior one. Only a Computed attribute that the configuration leaves null is the provider's to choose.",
		Framework: "Do not normalise or fill in configured values in a plan modifier. Make an attribute with a default Computed, and use a custom type with semantic equality for spellings.",
		SDK:       "Terraform only logs this for SDKv2, and refuses it once the resource moves to the framework. Prefer DiffSuppressFunc to StateFunc, and make an attribute that the provider fills in Computed.",
		Plumb:     "Plumb makes the plan. Declare Default, or an equivalence such as IgnoreCase. In a modifier, set only what is computed and not configured.",
	},
}

// findInvalidPlans holds each plan to [contract.JudgePlan], and to the stricter rule for the elements of sets.
func findInvalidPlans(p *Pass) {
	explained := false
	for _, c := range p.ordinaryCalls() {
		if d, said := c.Said(summaries.FaultyModifier); said {
			path := ctyvalue.Pattern(d.Path)
			p.reportError(path, "A plan modifier of "+place(path)+" does what Plumb does not allow")
		}
		if !c.answered(client.Plan) {
			continue
		}
		explained = explained || len(contract.JudgeWriteOnly(p.Schema, c.Result.Value)) > 0
		if c.Legacy {
			findOverruledValues(p, c)
			continue
		}
		template := Finding{Severity: Refused, Summary: "In the plan, "}
		breaches := contract.JudgePlan(p.Schema, c.Prior.Value, c.Config, c.Result.Value)
		explained = explained || len(breaches) > 0
		if len(breaches) == 0 {
			breaches = contract.JudgePlanStrictly(p.Schema, c.Prior.Value, c.Config, c.Result.Value)
			template.Severity, template.Detail = Tolerated, "\nTerraform does not check the elements of a set, and applies what was planned."
		}
		p.reportBreaches(template, slices.DeleteFunc(breaches, p.isFrameworksBreach), c.Config, c.Result.Value)
	}
	if !explained && p.ordinaryCalls() != nil && workspace.HasCause(p.Diagnostics, client.InvalidPlan) {
		p.reportError("", "The plan is one that Terraform refuses")
	}
}

// isFrameworksBreach reports whether a wrong plan is not the provider's fault. The framework plans the defaults of
// an unknown object's children as though they were left out, and no plan can hold its write-only children.
func (p *Pass) isFrameworksBreach(b contract.Breach) bool {
	path, ty, isUnknown := p.unknownPlace()
	f := p.Schema.FieldAt(path)
	if !isUnknown || f == nil || f.Object == nil {
		return false
	}
	hasDefaults := ty.IsObjectType() && !f.Block && f.Object.Contains(schema.ComputedField)
	return f.Object.Contains(schema.WriteOnlyField) || hasDefaults && Overlap(ctyvalue.Pattern(b.Path), ctyvalue.Pattern(path))
}

// What follows a detail, for a breach by SDKv2. That SDK breaks the contract for every provider, so the
// rules pick out the breaches that are the author's and that can hurt.
const onlyLogged = "\nTerraform only logs this for SDKv2 (TF_LOG=warn), but "

var digest = regexp.MustCompile(`^(?:[0-9a-f]{32,128}|[A-Za-z0-9+/]{27,86}={1,2})$`)

// findOverruledValues finds configured values that SDKv2's CustomizeDiff has overruled, which it can do only to
// top-level attributes that are Computed. A respelling or a digest is left out, as a StateFunc plans those.
func findOverruledValues(p *Pass, c Call) {
	for _, f := range p.Schema.Fields {
		config, prior, planned := f.In(c.Config), f.In(c.Prior.Value), f.In(c.Result.Value)
		switch {
		case !f.Computed || f.Name == "id" || !config.IsWhollyKnown() || compare.IsZero(config):
		case planned.IsNull() || compare.Loose.Same(prior, planned) || compare.Semantic.Same(config, planned):
		case digest.MatchString(ctyvalue.Text(planned)):
		case f.Object != nil || f.Type.IsCollectionType() && !f.Type.ElementType().IsPrimitiveType():
		default:
			d := difference{Difference: compare.Difference{A: config, B: planned}, secret: f.Sensitive || anyOverlaps(p.Sensitive, f.Name)}
			p.Report(Finding{
				Severity: Tolerated, Path: f.Name, Environment: "TF_LOG=warn",
				Summary: "In the plan, " + f.Name + " has neither its configured nor its prior value",
				Detail:  d.describe("configured", "planned") + onlyLogged + "the user does not get what the configuration says.",
			})
		}
	}
}
