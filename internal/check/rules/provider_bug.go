package rules

import (
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// ProviderBug is the rule provider-bug.
var ProviderBug = &Rule{
	Name: "provider-bug",
	Run:  findAdmittedBugs,
	Advice: finding.Advice{
		Title:     "The provider's library reports a bug in the provider",
		Why:       "The provider's code calls the library in a way that it does not allow, or returns what cannot be stored. The user gets an error that no configuration can mend.",
		Framework: "Not reported: this rule knows only the errors of Plumb's library.",
		SDK:       "Not reported: this rule knows only the errors of Plumb's library.",
		Plumb:     "Do as the error says. It names the function that was misused, or the field that cannot be stored.",
	},
}

// findAdmittedBugs passes on the errors with which Plumb's library meets a misuse. They are no refusals by the API.
func findAdmittedBugs(p *Pass) {
	for _, c := range p.ordinaryCalls() {
		d, said := c.Said(summaries.WrongUseOf, summaries.UnrepresentableValue,
			summaries.CannotStorePrivate, summaries.CannotStoreIdentity, summaries.CannotStoreAnswer)
		if said {
			p.reportError(ctyvalue.Pattern(d.Path), "Plumb reports a bug of the provider in "+c.Name())
		}
	}
}
