package plan

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// warnOfLongFractions names the numbers that Terraform is likely to blame the provider for, and the fix.
//
// No answer would do. Terraform compares numbers by their digits, and holds 123456789/1073741824 with
// all 30. A plan with fewer is "invalid". One with all is saved as a float, which has 17, and is
// "inconsistent" at apply. It is no error here, since the same float from pow() has 17 remoteValues.
func (p *planner) warnOfLongFractions(c *cursor.Cursor) {
	if !c.Node.IsLeaf() {
		c.ChildrenReusingCursor(attrtree.Fractional, p.warnOfLongFractions)
	} else if isShortened(c.Config) && isShortened(c.Planned()) && !c.Planned().Identical(c.Stored()) {
		p.report.Add(diag.Diagnostic{Warning: true, Path: c.Path(), Summary: "A number that Terraform may not be able to plan",
			Detail: "is an exact binary fraction with more digits than Terraform can save in a plan. If this plan is refused as invalid, " +
				`round the number, as in tonumber(format("%.15g", x)).`})
	}
}

func isShortened(v value.Value) bool {
	return v.IsShortened() || slices.ContainsFunc(v.Elems(), isShortened)
}
