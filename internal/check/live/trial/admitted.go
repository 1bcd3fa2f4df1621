package trial

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Plumb's library catches many a fault before Terraform does, and answers with an error of its own,
// which is no refusal by the API.
var admittedBugs = []string{
	summaries.WrongUseOf, summaries.UnrepresentableValue, summaries.CannotStorePrivate, summaries.CannotStoreIdentity, summaries.CannotStoreAnswer,
}

func isCrash(d client.Diagnostic) bool {
	return d.Cause == client.Crashed || d.Summary == summaries.Panicked
}

// admitted returns the faults that the library reports in a call, other than a panic, a changed identity and a different value.
func admitted(c call, diags hcl.Diagnostics) (faults []Fault) {
	if d, said := c.said(summaries.FaultyModifier); said {
		faults = append(faults, Fault{Rule: finding.InvalidPlan, Path: ctyvalue.Pattern(d.Path), Summary: "A plan modifier of " + place + " does what Plumb does not allow", Detail: workspace.Describe(diags)})
	}
	if _, said := c.said(summaries.NoIdentifier); said {
		faults = append(faults, Fault{Rule: finding.LostOnFailure, Summary: "Create makes an object, and returns no identifier for it", Detail: workspace.Describe(diags)})
	}
	if d, said := c.said(admittedBugs...); said {
		faults = append(faults, Fault{Rule: finding.ProviderBug, Path: ctyvalue.Pattern(d.Path), Summary: "Plumb reports a bug of the provider in " + c.name(), Detail: workspace.Describe(diags)})
	}
	return faults
}

var asPlanned = comparison{alike: func(planned, result cty.Value) bool { return !planned.IsKnown() || contract.Same(planned, result) }}

// judgeDifferentValue judges an apply whose result the library has found to differ from the plan.
func (l *Lab) judgeDifferentValue(c call, diags hcl.Diagnostics, stage Stage) (faults []Fault) {
	for _, d := range asPlanned.between(l.root, c.Planned.Value, c.Result.Value) {
		f := Fault{Rule: finding.InconsistentResult, Path: d.path, Summary: "After apply, " + place + " differs from the plan", Detail: differentValueAt(d.path, c, diags)}
		if l.isProbe(d, stage.Config) {
			f.probed, f.Detail = true, d.describe("sent", "stored")
		}
		faults = append(faults, f)
	}
	return faults
}

// differentValueAt returns the library's words for one path, which name the fix, as the engine passed them on.
func differentValueAt(path string, c call, diags hcl.Diagnostics) string {
	said := slices.DeleteFunc(slices.Clone(c.Diagnostics), func(d client.Diagnostic) bool { return d.Summary != summaries.DifferentValue })
	shown := slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool { return d.Summary != summaries.DifferentValue })
	if i := slices.IndexFunc(said, func(d client.Diagnostic) bool { return overlap(ctyvalue.Pattern(d.Path), path) }); i >= 0 && len(said) == len(shown) {
		shown = shown[i : i+1]
	}
	return workspace.Describe(shown)
}

// isProbe reports whether the API has only turned down a value that the check made up, by storing
// another: it may clamp a number, drop a duplicate, or take zero for its default. The library's error is
// then the right answer. That is not so for another order or spelling, or for a value that goes missing.
func (l *Lab) isProbe(d difference, config *values.Tree) bool {
	if d.before.IsNull() || d.before.Type() == cty.Bool || isBlank(d.after) && !isBlank(d.before) {
		return false
	}
	for path, part := range config.All() {
		if config.Pattern(path) != d.path || part.IsScalar() && !contract.Same(part.Value(), d.before) {
			continue
		}
		if !l.ordinary[l.ordinaryKey(config, path)] && len(semantically.between(part.Shape, d.before, d.after)) > 0 {
			return true
		}
	}
	return false
}

// noteOrdinary records values as ones that the API is meant to store: the example has them, or it has stored them.
func (l *Lab) noteOrdinary(config *values.Tree) {
	for path := range config.All() {
		l.ordinary[l.ordinaryKey(config, path)] = true
	}
}

func (l *Lab) ordinaryKey(config *values.Tree, path values.Path) string {
	return config.Pattern(path) + "=" + l.ledger.Markers.Hide(config.Get(path).Value().GoString())
}

// warnOfProbe tells of the first made-up value at a path for which the API stored another.
func (l *Lab) warnOfProbe(f Fault) {
	start := l.Type + "." + f.Path + ": "
	if !slices.ContainsFunc(l.Warnings, func(w string) bool { return strings.HasPrefix(w, start) }) {
		l.Warnings = append(l.Warnings, start+"the API stored another value for one that the check made up. A validator would refuse it before the apply.\n"+l.WithoutIDs(f.Detail))
	}
}
