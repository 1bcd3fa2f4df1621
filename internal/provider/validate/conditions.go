package validate

import (
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/erased"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Conditions reports each field that is set and does not apply, or that applies and is missing. A plan
// calls it too, since only a plan knows a stored value that a condition reads.
func Conditions(c *cursor.Cursor, report *diag.Report) {
	n := c.Node
	if n.Is(attrtree.Conditional) {
		set, decided := n.IsSet(c.Config)
		applies, failed := c.Applies()
		if set && failed != nil && !n.MeansNull(c.Config) && !n.Is(attrtree.ReadOnly) {
			report.Errorf(c.Path(), "Invalid combination of attributes", "applies only while %s. Remove it, or change %s.", failed.InMessage(), failed.Given.Path())
		}
		if !set && decided && applies && n.Is(attrtree.Mandatory) {
			report.Errorf(c.Path(), "Missing required argument", "is required while %s. Give it a value.", n.OnlyIf[0].InMessage())
		}
	}
	if c.Config.IsPresent() || n.Is(attrtree.FilledFromDefaults) && c.Planned().IsPresent() {
		c.Children(attrtree.Conditional, func(child *cursor.Cursor) { Conditions(child, report) })
	}
}

// Is returns the condition that n means one of the values in a slice.
func Is(s *attrtree.Scope, n *attrtree.Node, allowed any) *attrtree.Condition {
	values := literals(s, n, allowed)
	if len(values) == 0 {
		s.Failf(n, "plumb.Is has no values, so it would never hold; list them")
	}
	return &attrtree.Condition{
		Given: n,
		Holds: func(v value.Value) bool {
			return slices.ContainsFunc(values, func(each value.Value) bool { return match.Matches(n, each, v, 0) })
		},
		Clause: func(code func(string) string) string {
			spelled := make([]string, len(values))
			for i, v := range values {
				spelled[i] = code(attrtree.Literal(v))
			}
			return subject(n, code) + " is " + strings.Join(spelled, " or ")
		},
	}
}

// When returns the condition that the author's func(T) bool passes for n. It fails for a null that T cannot show.
func When(n *attrtree.Node, description string, test erased.Func) *attrtree.Condition {
	return &attrtree.Condition{
		Given: n,
		Holds: func(v value.Value) bool {
			decoded, ok := Input(n, test.Type().In(0), v)
			return ok && test.Test(decoded)
		},
		Clause: func(code func(string) string) string {
			if code("") == "" {
				return description
			}
			return attrtree.EscapeMarkdown(description)
		},
	}
}

func subject(n *attrtree.Node, code func(string) string) string {
	if n.IsMapKey() {
		return "the key"
	}
	return code(n.Path().String())
}
