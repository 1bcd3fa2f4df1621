package rules

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// PerpetualDiff is the rule perpetual-diff.
var PerpetualDiff = &Rule{
	Name: "perpetual-diff",
	Run:  findPerpetualDiff,
	Advice: finding.Advice{
		Title:     "The plan after an apply is not empty",
		Why:       "Read stores another form of what was configured (order, case, white space, a server's default, empty for null), or the plan marks a value unknown although nothing changed.",
		Framework: "In Read, keep the prior value when the API's means the same, or use a custom type with semantic equality. Make what the server fills in Optional and Computed.",
		SDK:       "Add a DiffSuppressFunc with DiffSuppressOnRefresh, use TypeSet for what has no order, and make what the server fills in Optional and Computed.",
		Plumb:     "Declare the fact: unordered, an equivalence such as IgnoreCase, or optional and computed for what the server chooses.",
	},
}

// findPerpetualDiff requires that the plan right after an apply change nothing.
func findPerpetualDiff(p *Pass) {
	if p.Event != Replanned || p.Change == nil || p.isUpdateLostBySDK() {
		return
	}
	if p.Change.Action == plan.Create && p.Previous != nil {
		reportCreatedAgain(p)
		return
	}
	// Values that the provider chose mostly follow from an argument, or from each other.
	pending, cause := p.pending(), ""
	c, _ := p.First(client.Plan)
	causes := slices.DeleteFunc(slices.Clone(pending), func(d difference) bool {
		return d.field != nil && d.field.Computed && (!d.field.Optional || d.top.In(c.Config).IsNull())
	})
	if len(causes) == 0 && len(pending) > 0 {
		causes = pending[:1]
		if len(pending) >= manyComputed {
			cause = ComputedValues
		}
	}
	for _, d := range causes {
		summary := "The plan right after an apply changes " + place(d.path) + " again"
		if p.Change.Action.IsReplace() {
			summary = "The plan right after an apply replaces the object, because of " + place(d.path)
		}
		p.Report(Finding{Path: d.path, Summary: summary, Detail: d.describe("read", "planned"), Cause: cause, Replaces: p.Change.Action.IsReplace()})
	}
}

func reportCreatedAgain(p *Pass) {
	f := Finding{
		Summary: "Read calls the object gone right after an apply, so every plan creates it again",
		Hint: "Create must return the identifier that Read asks for. " +
			"If the API is slow to show a new object, Create must also wait until it can be read: see plumb.Wait.",
	}
	if name := identifier.Attribute(p.Schema); name != "" && !anyOverlaps(p.Sensitive, name) {
		f.Detail = fmt.Sprintf("The apply gave it the identifier %q.", identifier.Of(p.Schema, p.Previous.Object.Value))
	}
	p.Report(f)
}

// pending returns what the pass's plan changes. Computed values become unknown as a result of any other
// change, so they count only when there is none.
func (p *Pass) pending() []difference {
	if p.Change.Action == plan.NoOp {
		return nil
	}
	planned := p.Change.After
	if c, found := p.First(client.Plan); found {
		planned = c.Result.Value // that of a replacement would differ in all that is computed
	}
	all := p.differences(compare.Exact, p.Change.Before, planned)
	if known := slices.DeleteFunc(slices.Clone(all), func(d difference) bool { return !d.B.IsKnown() }); len(known) > 0 {
		return known
	}
	return all[:min(len(all), 1)]
}

// isUpdateLostBySDK reports whether an update missed a value that was unknown in its plan. SDKv2 plans no
// change for an unknown that is a collection, nested or Computed, whatever the author does.
func (p *Pass) isUpdateLostBySDK() bool {
	c, _ := p.Last(client.Plan)
	path, ty, isUnknown := p.unknownPlace()
	if !c.Legacy || !isUnknown || p.Previous == nil || p.Previous.Change == nil || p.Previous.Change.Action == plan.Create {
		return false
	}
	isPlain := len(path) == 1 && ty.IsPrimitiveType() && !p.Schema.FieldAt(path).Computed
	return !isPlain && touches(p.pending(), ctyvalue.Pattern(path))
}
