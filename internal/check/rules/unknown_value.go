package rules

import (
	"cmp"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// UnknownValue is the rule unknown-value.
var UnknownValue = &Rule{
	Name: "unknown-value",
	Run:  findUnknownValues,
	Advice: finding.Advice{
		Title:     "A valid configuration is refused while one of its values is unknown",
		Why:       "During validation every variable, and all that comes from another resource, is unknown, at any depth. The provider decodes the value into a Go type that cannot hold an unknown, or reads it as empty or missing.",
		Framework: "Use types.String, types.List, types.Object and the like in the models that validation reads, not plain Go values, pointers or slices. Return early when IsUnknown() is true of a value or of an element: validation runs again once it is known.",
		SDK:       "In a ValidateRawResourceConfigFunc, test IsKnown() or IsWhollyKnown() first. In the ValidateFunc of a map, skip the elements that hold the SDK's placeholder for an unknown.",
		Plumb:     "Declare the check in Describe. Plumb runs it once its inputs are known.",
	},
}

// findUnknownValues holds the provider to Terraform's rule that any argument may be unknown during a plan. It
// may refuse an unknown on purpose, if its error says so. The checker's offline half judges validation.
func findUnknownValues(p *Pass) {
	path, _, isUnknown := p.unknownPlace()
	unknown := ctyvalue.Pattern(path)
	undecoded := conversionErrors(p, "Received unknown value")
	for _, at := range undecoded {
		at = cmp.Or(unknown, at)
		p.reportError(at, "The provider cannot decode "+place(at)+" while it is unknown")
	}
	c, _ := p.Last(client.Plan)
	if p.Event != Planned || !isUnknown || !c.Refused() || p.Experiments == nil || len(undecoded) > 0 {
		return
	}
	_, isBreach := c.Said(summaries.FaultyModifier)
	if !isBreach && !phrases.RefusesUnknown.MatchString(p.errors()) && p.Experiments.PlansWhenKnown(p.Context) {
		p.reportError(unknown, "The plan fails while "+unknown+" is unknown, and succeeds once it is known")
	}
}

// conversionErrors returns the paths at which the framework could not put a value into the provider's Go type.
func conversionErrors(p *Pass, detail string) (paths []string) {
	for _, c := range p.ordinaryCalls() {
		for _, d := range c.Diagnostics {
			if !c.Method.Validates() && d.Summary == "Value Conversion Error" && strings.Contains(d.Detail, detail) {
				paths = append(paths, ctyvalue.Pattern(d.Path))
			}
		}
	}
	return paths
}

// FrameworkDefect explains the findings whose Framework is set.
var FrameworkDefect = finding.Advice{
	Title:     "terraform-plugin-framework calls a required child of an unknown object missing",
	Why:       "The framework goes on to validate the children of a nested object that is unknown, and reads each as null. The defect is the framework's, and not this provider's.",
	Framework: "Use a release of the framework that skips the children of an unknown object, if there is one. Otherwise make the child Optional, and require it in a validator of the object that returns early when the object is unknown.",
	SDK:       "SDKv2 has no nested attributes, and is not affected.",
	Plumb:     "Nothing to do: a required child of an unknown element is not missing.",
}
