package rules

import (
	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
)

// DriftNotDetected is the rule drift-not-detected.
var DriftNotDetected = &Rule{
	Name: "drift-not-detected",
	Run:  findUndetectedDrift,
	Advice: finding.Advice{
		Title:     "A change that was made elsewhere is not noticed",
		Why:       "Read keeps what the state has, often when the API's answer is empty or lacks a child. The plan is then empty, although the object is not as it is configured.",
		Framework: "In Read, set the attribute from the API's answer on every path, and set an empty or null value when the API has none.",
		SDK:       "In Read, call d.Set for the attribute on every path, also when the API's list is empty.",
		Plumb:     "Have Read build its result from the API's answer, and not from the model that it was given. Tag what the API never returns noread, and what it never sees local.",
	},
}

// findUndetectedDrift compares two reads of one object: from its current state, and from the state before an
// update. A value or a child that only the older state still shows has been carried over, and not read. What
// the update added does not count, since many types manage only their own entries.
func findUndetectedDrift(p *Pass) {
	if p.Event != Drifted || p.Object.Value.IsNull() {
		return
	}
	how := compare.Semantic
	how.Ignore = unreadablePaths(p.Schema, "")
	for _, d := range p.differences(how, p.Object.Value, p.Original.Value) {
		if d.field.IsReadOnly() || compare.IsZero(d.A) || covers(d.B, d.A) {
			continue
		}
		// The control: if Read corrects a wrong value, the older one is what the API has.
		if _, kept := p.readOverWrongValue(p.Object, d.top); kept {
			p.reportUnread(d, Finding{
				Summary: "After " + d.path + " is changed outside this state, Read keeps the old value",
				Detail:  d.describe("read", "changed to"),
			})
		}
	}
}
