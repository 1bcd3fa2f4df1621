package rules

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// InvalidEphemeral is the rule invalid-ephemeral.
var InvalidEphemeral = &Rule{
	Name: "invalid-ephemeral",
	Run:  findInvalidOpens,
	Advice: finding.Advice{
		Title:     "An ephemeral resource opens with a result that its configuration does not allow",
		Why:       "The result must fit the schema, be wholly known, and hold each configured value as it was written. Only a Computed attribute that the configuration leaves null is the provider's to choose.",
		Framework: "In Open, read the model from req.Config, set only its Computed attributes, each to a value or to null, and pass it to resp.Result.Set.",
		SDK:       "SDKv2 has no ephemeral resources. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
		Plumb:     "Return the model that Open was given, with only its computed fields filled in.",
	},
}

// findInvalidOpens shows no value of a result, all of which is as secret as it is ephemeral.
func findInvalidOpens(p *Pass) {
	for _, c := range p.Calls {
		if d, isMalformed := c.Diagnostics.Find(client.InvalidObject); isMalformed && c.Method == client.OpenEphemeral {
			p.reportError(ctyvalue.Pattern(d.Path), "The result of Open does not fit the schema")
		}
		if c.answered(client.OpenEphemeral) {
			judgeOpened(p, c.Config, c.Result.Value)
		}
	}
}

func judgeOpened(p *Pass, config, result cty.Value) {
	if result.IsNull() {
		p.Report(Finding{Severity: Refused, Summary: "Open returns neither a result nor an error"})
		return
	}
	for _, b := range slices.Concat(contract.JudgeKnown(p.Schema, result), contract.JudgePlan(p.Schema, cty.NullVal(p.Schema.Type), config, result)) {
		path := ctyvalue.Pattern(b.Path)
		f := Finding{Severity: Refused, Path: path, Summary: "In the result of Open, " + place(path) + " is not as it was configured"}
		if v, err := b.Path.Apply(result); err == nil && !v.IsWhollyKnown() {
			f.Severity, f.Summary = Tolerated, "In the result of Open, "+place(path)+" is unknown"
			f.Detail = "Terraform lets that pass, and what uses the value fails during apply."
		}
		p.Report(f)
	}
}
