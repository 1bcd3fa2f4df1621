package trial

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// SDKv2 breaks the contract for every provider: it confuses null with zero, plans defaults that are
// not Computed, and lets StateFunc and DiffSuppressFunc plan other spellings. What follows picks
// out the breaches that are the author's and that can hurt.

const onlyLogged = "\nTerraform only logs this for SDKv2 (TF_LOG=warn), but "

var digest = regexp.MustCompile(`^(?:[0-9a-f]{32,128}|[A-Za-z0-9+/]{27,86}={1,2})$`)

// judgeLegacyPlan finds configured values that CustomizeDiff has overruled. It can do so only to
// top-level attributes that are Computed.
func (l *Lab) judgeLegacyPlan(c call) (faults []Fault) {
	for _, f := range l.root.Object.Fields {
		config, planned := f.In(c.Config), f.In(c.Result.Value)
		switch {
		case !f.Computed || f.Name == "id" || !config.IsWhollyKnown() || isBlank(config):
		case planned.IsNull() || len(loosely.between(l.root.Child(f.Name), f.In(c.Prior.Value), planned)) == 0 && planned.IsWhollyKnown():
		case len(semantically.between(l.root.Child(f.Name), config, planned)) == 0 && planned.IsWhollyKnown():
		case digest.MatchString(ctyvalue.Text(planned)) || f.Object != nil || f.Type.IsCollectionType() && !f.Type.ElementType().IsPrimitiveType():
		default:
			d := difference{path: f.Name, before: config, after: planned, secret: f.Sensitive}
			faults = append(faults, Fault{
				Rule: finding.InvalidPlan, Path: f.Name, Summary: "In the plan, " + place + " has neither its configured nor its prior value", tolerated: true,
				Detail: d.describe("configured", "planned") + onlyLogged + "the user does not get what the configuration says.",
			})
		}
	}
	return faults
}

// judgeLegacyResult finds the departures from a plan that a DiffSuppressFunc does not vouch for.
// refreshed is the object as the next plan read it, and pending what that plan changes.
func (l *Lab) judgeLegacyResult(c call, refreshed cty.Value, pending []difference) (faults []Fault) {
	unsettled := slices.Concat(pending, loosely.between(l.root, c.Result.Value, refreshed))
	for _, d := range loosely.between(l.root, c.Planned.Value, c.Result.Value) {
		top := l.root.Object.Field(d.top())
		switch {
		case top == nil || top.Name == "id" || d.field.WriteOnly:
			continue
		case top.Computed && isBlank(top.In(c.Config)):
			// SetNewComputed was called for. It works at the top level only.
			if c.Prior.Value.IsNull() && isBlank(d.before) || d.before.IsNull() {
				continue
			}
		case d.field.Computed && !d.field.Optional:
			continue
		case !slices.ContainsFunc(unsettled, func(other difference) bool { return overlap(d.path, other.path) }):
			continue
		}
		faults = append(faults, Fault{
			Rule: finding.InconsistentResult, Path: d.path, Summary: "After apply, " + place + " differs from the plan", tolerated: true,
			Detail: d.describe("planned", "returned") + onlyLogged + `a resource that refers to the value fails with "inconsistent final plan".`,
		})
	}
	return faults
}

// isSDKsOwn reports whether a change between two plans comes from how SDKv2 treats an unknown.
func (l *Lab) isSDKsOwn(path string, saved, final cty.Value, stage Stage) bool {
	if saved.Type() == cty.NilType || final.Type() == cty.NilType {
		return stage.Late != nil
	}
	if stage.Late == nil || !overlap(path, l.root.Pattern(stage.Late)) {
		return isBlank(saved) && isBlank(final)
	}
	// Only CustomizeDiff gives a value to a top-level scalar that is unknown.
	return isBlank(saved) || l.root.Object.Field(path) == nil || !saved.Type().IsPrimitiveType()
}

// isLostBySDK reports whether an update missed a value that was unknown in its plan. SDKv2 plans no
// change for an unknown collection that is nested or Computed, whatever the author does.
func (l *Lab) isLostBySDK(pending []difference, stage Stage) bool {
	if stage.Late == nil {
		return false
	}
	late := l.root.At(stage.Late)
	plain := len(stage.Late) == 1 && late.IsScalar() && !late.Field.Computed
	return !plain && slices.ContainsFunc(pending, func(d difference) bool { return overlap(d.path, l.root.Pattern(stage.Late)) })
}
