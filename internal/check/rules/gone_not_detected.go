package rules

import (
	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// GoneNotDetected is the rule gone-not-detected.
var GoneNotDetected = &Rule{
	Name: "gone-not-detected",
	Run:  findUndetectedDeletion,
	Advice: finding.Advice{
		Title:     "An object that was deleted elsewhere is not noticed",
		Why:       "Read fails, or keeps the old state, when the API says that the object does not exist. Terraform then cannot plan to create it again.",
		Framework: "When the API says not found, call resp.State.RemoveResource(ctx) in Read and return no error.",
		SDK:       "When the API says not found, call d.SetId(\"\") in Read and return nil.",
		Plumb:     "Return plumb.ErrNotFound from Read.",
	},
}

// findUndetectedDeletion requires that Read answer with no object, and no error, once the object is deleted. A
// Read that keeps it is at fault only with proof that it is gone: Delete may only forget, or nothing may be remote.
func findUndetectedDeletion(p *Pass) {
	if p.Event == Deleted && p.Fate() == Unreadable {
		reportUnreadable(p)
	}
	read, wasRead := p.Last(client.Read)
	// The framework gives this error for an object that was stored with no identity, which is another fault.
	_, lacksIdentity := read.Said(missingIdentity)
	switch {
	case p.Event != Vanished || !wasRead || p.cutShort() || lacksIdentity:
	case read.Diagnostics.HasErrors():
		p.reportError("", "Read fails once the object has been deleted, and so does every plan")
	case phrases.UnreadableText.MatchString(p.Schema.Description): // it says that the API cannot be asked
	case p.Change != nil && p.Change.Action != plan.Create:
		if evidence := proveGone(p); evidence != "" {
			p.Report(Finding{Summary: "Read keeps an object that has been deleted", Detail: evidence})
		}
	}
}

func reportUnreadable(p *Pass) {
	f := Finding{Severity: Doubtful, Summary: p.Name + " cannot be read after its Delete, so it is not known to be gone"}
	if p.Required {
		f.Severity = Fault
	}
	read, _ := p.Last(client.Read)
	for _, d := range read.Diagnostics {
		f.Detail += d.Error() + "\n"
	}
	p.Report(f)
}

func proveGone(p *Pass) string {
	for _, d := range p.differences(compare.Exact, p.Original.Value, p.Object.Value) {
		if p.Change.Action == plan.NoOp && phrases.DeletedStatus.MatchString(ctyvalue.Text(d.B)) {
			return "The plan is empty, but Read has set " + d.path + " to " + d.spell(d.B) + "."
		}
	}
	return p.Experiments.ProveGone(p.Context, p.Object)
}
