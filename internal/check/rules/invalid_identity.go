package rules

import (
	"bytes"
	"fmt"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// InvalidIdentity is the rule invalid-identity.
var InvalidIdentity = &Rule{
	Name: "invalid-identity",
	Run:  findInvalidIdentities,
	Advice: finding.Advice{
		Title:     "A resource's identity is missing, unknown or unsteady",
		Why:       "A type that declares an identity must return it, wholly known, from every create, read and update. It must stay the same for as long as the object does.",
		Framework: "Call resp.Identity.Set on every path through Create, Read and Update, with the same spelling. Use only values that never change; for an object that can be renamed, set ResourceBehavior.MutableIdentity in Metadata.",
		SDK:       "Set every attribute of d.Identity() in Read, and end Create and Update with Read. Use only values that never change; for an object that can be renamed, set ResourceBehavior.MutableIdentity.",
		Plumb:     "Tag as identity only fields that a read leaves as they are, and call MutableIdentity for an object that can be renamed.",
	},
}

// missingIdentity starts the error with which the framework and SDKv2 meet a result that has none.
const missingIdentity = "Missing Resource Identity"

// findInvalidIdentities requires a known identity in each result, and that a Read keep it. The libraries
// catch most of this first, so their errors count too.
func findInvalidIdentities(p *Pass) {
	for _, c := range p.ordinaryCalls() {
		_, isMissing := c.Said(missingIdentity)
		_, hasChanged := c.Said("Unexpected Identity Change", summaries.ChangedIdentity)
		switch {
		case isMissing:
			p.reportError("", c.Name()+" returns no identity")
		case hasChanged:
			p.reportError("", "The identity changes in "+c.Name()+", although it is not declared mutable")
		case c.Diagnostics.Has(client.InvalidIdentity):
			p.reportError("", c.Name()+" returns an identity that is unknown, or that does not fit its schema")
		case p.IdentitySchema != nil && (c.is(client.Read) || c.is(client.Apply)) && !c.Diagnostics.HasErrors() && !c.Result.Value.IsNull():
			judgeReturnedIdentity(p, c)
		}
	}
}

func judgeReturnedIdentity(p *Pass, c Call) {
	f := Finding{Severity: Tolerated}
	if c.Method == client.Read {
		f.Steps = []finding.Step{refreshStep}
	}
	before, after := c.Prior.Identity.JSON, c.Result.Identity.JSON
	switch {
	case len(after) == 0:
		f.Summary, f.Steps = c.Name()+" returns no identity", append(f.Steps, look("terraform show -json"))
	case p.Event == Replanned && len(before) > 0 && !bytes.Equal(before, after):
		f.Summary, f.Detail = "Read changes the identity of an object that has not changed", fmt.Sprintf("stored: %s\nread:   %s", before, after)
		f.Steps = append(f.Steps, look("diff kept.tfstate terraform.tfstate"))
	default:
		return
	}
	p.Report(f)
}
