package learn

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

// Report is the outcome of a run.
type Report struct {
	Resources []Verdict          `json:"resources"`
	Leftovers []finding.Leftover `json:"leftovers,omitempty"`
}

// Verdict says whether a resource type is verified, and if not, why.
type Verdict struct {
	Type     string `json:"type"`
	Verified bool   `json:"verified"`
	Reason   string `json:"reason"`
	// LeftOut has the attributes that it is verified without, each with the reason.
	LeftOut map[string]string `json:"left_out,omitempty"`
}

func (r *run) report() Report {
	report := Report{Leftovers: r.leftovers}
	for _, c := range r.types {
		v := Verdict{Type: c.name, Verified: c.Facts.Verified, Reason: c.Facts.Reason, LeftOut: map[string]string{}}
		for name, facts := range c.Facts.Attributes {
			if facts.Unsupported != nil && v.Verified {
				v.LeftOut[name] = facts.Unsupported.Value
			}
		}
		report.Resources = append(report.Resources, v)
	}
	slices.SortFunc(report.Resources, func(a, b Verdict) int { return strings.Compare(a.Type, b.Type) })
	return report
}

// Verified counts the verified types.
func (r Report) Verified() int {
	return len(slices.DeleteFunc(slices.Clone(r.Resources), func(v Verdict) bool { return !v.Verified }))
}

// Table returns the verdicts for people, the verified types first.
func (r Report) Table() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, v := range r.Resources {
		switch {
		case v.Verified && len(v.LeftOut) > 0:
			fmt.Fprintf(table, "%s\tverified, without %s\n", v.Type, strings.Join(slices.Sorted(maps.Keys(v.LeftOut)), ", "))
		case v.Verified:
			fmt.Fprintf(table, "%s\tverified\n", v.Type)
		}
	}
	for _, v := range r.Resources {
		if !v.Verified {
			fmt.Fprintf(table, "%s\tnot verified: %s\n", v.Type, v.Reason)
		}
	}
	_ = table.Flush() // a Builder takes any write
	return fmt.Sprintf("%s\n%d of %d resource types are verified.\n", text.String(), r.Verified(), len(r.Resources))
}
