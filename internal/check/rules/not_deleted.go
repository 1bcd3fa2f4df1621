package rules

import (
	"fmt"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

// NotDeleted is the rule not-deleted.
var NotDeleted = &Rule{
	Name: "not-deleted",
	Run:  findUndeletedObject,
	Advice: finding.Advice{
		Title:     "A destroy succeeds, and the object still exists",
		Why:       "Delete sends nothing, or names another object and takes the API's not found for success. Terraform forgets an object that goes on existing, and may be billed.",
		Framework: "In Delete, read the identifier from req.State, send the one that Read does, and wait until the object is gone. If it cannot be deleted, say so with resp.Diagnostics.AddWarning.",
		SDK:       "In Delete, send the identifier that Read does, and wait until the object is gone. If it cannot be deleted, say so with a diag.Warning.",
		Plumb:     "In Delete, send the identifier that Read does: plumb.ErrNotFound counts as success. Wait for a slow API with plumb.WaitGone. If it cannot be deleted, say so with plumb.Warn.",
	},
}

// findUndeletedObject reports an object that outlives its Delete. [Fate] weighs the evidence.
func findUndeletedObject(p *Pass) {
	if p.Event != Deleted {
		return
	}
	doubt := Finding{Severity: Doubtful, Hint: fmt.Sprintf("Say which with Gone, or with Lingers(%q).", p.Type)}
	switch p.Fate() {
	case Left:
		p.Report(Finding{
			Summary: fmt.Sprintf("%s still exists: Delete succeeded, and Read finds the object %s later", p.Name, p.Patience),
			Hint: `Does Delete send the right identifier? A wrong one is "not found", which counts as success. ` +
				fmt.Sprintf("If the object is meant to stay, give a step Lingers(%q).", p.Type),
		})
	case Kept, Changed:
		doubt.Summary = "Read finds " + p.Name + " after its Delete, and the provider seems to mean it to"
		p.Report(doubt)
	case Adopted:
		doubt.Summary = "Read finds " + p.Name + " after its Delete, and a create takes it again. That is right for what always exists, such as settings"
		p.Report(doubt)
	default:
	}
}
