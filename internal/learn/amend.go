package learn

import (
	"cmp"
	"regexp"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

// fault is a way in which the generated provider has failed against the server.
type fault struct {
	attribute string // at the top level; empty for the whole object
	// isSet is false if the configuration is known to have left the attribute out.
	isSet             bool
	summary, evidence string
}

func (f fault) String() string {
	if f.attribute == "" {
		return brief(f.summary + ". " + f.evidence)
	}
	return brief("for " + f.attribute + ", " + f.summary + ". " + f.evidence)
}

// refusedCreate is a create's first error, if the server blames the request.
var refusedCreate = regexp.MustCompile(`^The create failed:\s+Cannot create \w+:\s+[A-Z]+ \S+: 4\d\d `)

func faultsIn(report finding.Report, attributes model.Attributes) (faults []fault) {
	for _, f := range report.Findings {
		if f.Rule == rules.LostOnFailure.Name && (f.Trigger == finding.ByInvented || refusedCreate.MatchString(f.Detail)) {
			continue // the server refuses a value and makes the object all the same, which no provider can mend
		}
		if a := attributes.Named(topLevel(f.Path)); f.Rule == rules.ImportMismatch.Name && a != nil && a.NoRead && !a.IsArgument() {
			continue // only the answer to a write has it, so no import can
		}
		faults = append(faults, fault{attribute: topLevel(f.Path), isSet: true, summary: "the live check found " + string(f.Rule), evidence: brief(f.Summary + ". " + f.Detail)})
	}
	return faults
}

// isNeeded reports whether a type cannot do without an attribute.
func (c *candidate) isNeeded(resource *model.Resource, name string) bool {
	a := resource.Attributes.Named(name)
	return a != nil && (a.Required || a.InRoute || c.Needs(name))
}

// amend answers faults that lie in attributes which the type can do without. It hides none. What changed although
// nobody had set it is left to the server. Any other attribute is left out, with the fault as the reason.
func (c *candidate) amend(resource *model.Resource, faults []fault) (amended bool) {
	done := map[string]bool{}
	for _, f := range faults {
		a := resource.Attributes.Named(f.attribute)
		if a == nil || c.isNeeded(resource, a.Name) || done[a.Name] {
			continue
		}
		facts := cmp.Or(c.Facts.Attributes[a.Name], &learned.Attribute{})
		mayMove := !a.Volatile && !facts.Volatile.Or(false)
		switch {
		case mayMove && !a.IsArgument():
			facts.Volatile = learned.Known(true, f.evidence)
		case mayMove && !f.isSet:
			facts.Default, facts.Chosen, facts.Volatile = nil, learned.Known(true, f.evidence), learned.Known(true, f.evidence)
		case facts.Unsupported == nil:
			facts.Unsupported = learned.Known(f.summary, f.evidence)
			delete(c.Example, a.Name)
			delete(c.Change, a.Name)
		default:
			continue // the mapping asks for it
		}
		c.Facts.Attributes[a.Name], done[a.Name], amended = facts, true, true
	}
	return amended
}
