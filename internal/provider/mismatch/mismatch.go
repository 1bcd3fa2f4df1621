// Package mismatch reports where the answer to a create or update is not what was planned, and
// diagnoses why. Left to Terraform, the message would blame the provider, and name no fix.
package mismatch

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// Outcome is a plan, and the reconciled answer to it.
type Outcome struct {
	Root              *attrtree.Node
	Planned, Received value.Value
}

// Evidence is all that is known of a write.
type Evidence struct {
	Outcome
	Model         *attrtree.Model
	Config, Prior value.Value
	// Replay plans the same change and reconciles the same answer, as a model with more declarations
	// would. It fails if start-up would refuse them.
	Replay func(declare func(*attrtree.Scope)) (Outcome, error)
	// Reread reads the object again. It is nil if that has been done, and returns null if it fails.
	Reread func() value.Value
}

// Agrees reports whether the answer is as planned.
func (o Outcome) Agrees() bool { return match.Matches(o.Root, o.Planned, o.Received, 0) }

func (o Outcome) agreesOn(attribute int) bool {
	return match.Matches(o.Root.Fields[attribute], o.Planned.At(attribute), o.Received.At(attribute), 0)
}

// Report reports each difference. The first in each top-level attribute comes with a diagnosis.
func Report(e Evidence, report *diag.Report) {
	for i, field := range e.Root.Fields {
		for k, d := range differences(field, e.Planned.At(i), e.Received.At(i)) {
			what, sent := "the API stored something other than what it was sent", "sent:    "
			if d.node.Is(attrtree.InReadOnly) {
				what, sent = "the API changed a value that was planned to stay", "planned: "
			}
			where, planned, received := d.spell()
			detail := what + where + ".\n\n  " + sent + " " + planned + "\n  received: " + received + "\n\nThe object is in the state as the API returned it."
			if k == 0 && report.Errors() < diag.MaxDiagnostics {
				detail += "\n\nFor the provider's authors: " + e.diagnose(field)
			}
			report.Add(diag.Diagnostic{Path: append(field.Path(), d.path...), Summary: summaries.DifferentValue, Detail: detail})
		}
	}
}

type difference struct {
	node              *attrtree.Node
	path              value.Path
	planned, received value.Value
}

func differences(n *attrtree.Node, planned, received value.Value) (found []difference) {
	switch {
	case match.Matches(n, planned, received, 0):
		return nil
	case n.IsLeaf() || !planned.IsPresent() || !received.IsPresent(),
		planned.Len() != received.Len() || !slices.Equal(planned.Keys(), received.Keys()),
		n.Kind == value.List && match.IsPermutation(n, planned, received, 0):
		return []difference{{n, nil, planned, received}}
	}
	for i, part := range planned.Elems() {
		for _, d := range differences(n.Part(i), part, received.At(i)) {
			d.path = slices.Insert(d.path, 0, n.Step(planned, i))
			found = append(found, d)
		}
	}
	return found
}
