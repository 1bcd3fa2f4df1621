package rules

import (
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
)

// UnknownAfterApply is the rule unknown-after-apply.
var UnknownAfterApply = &Rule{
	Name: "unknown-after-apply",
	Run:  findUnknownsAfterApply,
	Advice: finding.Advice{
		Title:     "A value is still unknown after apply",
		Why:       "Every value that was planned as unknown must be given a value, or null, by Create and Update.",
		Framework: "Set every Computed attribute, nested ones too, on every path through Create and Update. Set null where the API has no value.",
		SDK:       "SDKv2 turns what is left unknown into null. Call d.Set for each Computed attribute, usually by ending Create and Update with Read.",
		Plumb:     "Nothing to do: a Go struct cannot hold an unknown.",
	},
}

func findUnknownsAfterApply(p *Pass) {
	for _, c := range p.ordinaryCalls() {
		if c.answered(client.Apply) {
			breaches := contract.JudgeKnown(p.Schema, c.Result.Value)
			p.reportBreaches(Finding{Severity: Refused, Summary: "After apply, "}, breaches, c.Result.Value)
		}
	}
}
