package reconcile

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Blame reports each place where the merged answer is not what was planned. Left to Terraform, the
// message would blame the provider, and name no fix.
func Blame(n *schema.Node, planned, merged value.Value, report *diag.Report) {
	b := blamer{report: report}
	b.compare(n, planned, merged)
}

type blamer struct {
	report *diag.Report
	trail  []place
}

// place is a step that is spelled out only if there is something to report.
type place struct {
	parent *schema.Node
	value  value.Value
	index  int
}

func (b *blamer) compare(n *schema.Node, planned, merged value.Value) {
	switch {
	case planned.IsUnknown():
	case n.IsLeaf() || !planned.IsPresent() || !merged.IsPresent():
		if !match.Matches(n, planned, merged, 0) {
			b.differs(n, planned, merged, advice(n, planned, merged))
		}
	case planned.Len() != merged.Len() || !slices.Equal(planned.Keys(), merged.Keys()):
		b.differs(n, planned, merged, advice(n, planned, merged))
	case n.Kind == value.List && !match.Matches(n, planned, merged, 0) && match.IsPermutation(n, planned, merged, 0):
		b.differs(n, planned, merged, "If the API does not keep the order, tag the field unordered.")
	default:
		for i, part := range planned.Elems() {
			b.trail = append(b.trail, place{n, planned, i})
			b.compare(n.Part(i), part, merged.At(i))
			b.trail = b.trail[:len(b.trail)-1]
		}
	}
}

func (b *blamer) differs(n *schema.Node, planned, merged value.Value, fix string) {
	path := make(value.Path, len(b.trail))
	for i, step := range b.trail {
		path[i] = step.parent.Step(step.value, step.index)
	}
	what, sent := "the API stored something other than what it was sent", "sent:    "
	if n.Is(schema.Output) {
		what, sent = "the API changed a value that was planned to stay", "planned: "
	}
	b.report.Errorf(path, "The API returned a different value",
		"%s.\n\n  %s %s\n  received: %s\n\nThe object is in the state as the API returned it.\n\nFor the provider's authors: %s",
		what, sent, n.Render(planned), n.Render(merged), fix)
}

func advice(n *schema.Node, planned, merged value.Value) string {
	if n.IsLeaf() && !n.Is(schema.Output) && planned.IsPresent() && !n.IsZero(merged) {
		return "If the API cannot take the value, add a validator."
	}
	return "Check that the handler sends the value, also when it is empty, and that it returns the API's answer."
}
