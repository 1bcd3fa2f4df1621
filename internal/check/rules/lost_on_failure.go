package rules

import (
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// LostOnFailure is the rule lost-on-failure.
var LostOnFailure = &Rule{
	Name: "lost-on-failure",
	Run:  findLostObject,
	Advice: finding.Advice{
		Title:     "A create that fails halfway leaves an object that no state records",
		Why:       "The object exists, but Create returned an error with no state. Terraform cannot destroy it, and the next apply makes a duplicate or a conflict.",
		Framework: "Save the identifier with resp.State.Set as soon as the object exists, before any step that can fail.",
		SDK:       "Call d.SetId as soon as the object exists, before any step that can fail.",
		Plumb:     "Return the identifier from Create. Call plumb.Checkpoint as soon as the object exists, or return it with an error that plumb.Partial marks.",
	},
}

// findLostObject requires that a create which has made an object return it, even with an error. Terraform
// then stores it as tainted. With no identifier in the state, nothing can destroy it.
func findLostObject(p *Pass) {
	c, applied := p.Last(client.Apply)
	if p.Event != Applied || !applied || !c.Prior.Value.IsNull() || !c.Diagnostics.HasErrors() {
		return
	}
	show := finding.Step{Note: "See that the state has nothing by which to find the object, although the API has it.", Commands: []string{"terraform show"}}
	f := Finding{Severity: Refused, Summary: "Create makes an object, and returns no identifier for it", Detail: p.errors(), Steps: []finding.Step{show}}
	if _, said := c.Said(summaries.NoIdentifier); said {
		p.Report(f)
		return
	}
	if !c.Refused() || p.Experiments == nil {
		return
	}
	if evidence, steps := p.Experiments.FindLost(p.Context); evidence != "" {
		f.Summary = "A create that fails leaves an object behind, and returns no state for it"
		f.Detail, f.Steps = "The create failed:\n"+p.errors()+"\n"+evidence, append(f.Steps, steps...)
		p.Report(f)
	}
}
