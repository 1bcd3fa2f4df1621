package compare

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// mostLines bounds an explanation, as one fault may show in every element.
const mostLines = 20

// Explain returns a line for each place where got is not want. No line shows a marked value, nor the
// other side's value at its place.
func (c Comparison) Explain(got, want cty.Value) (lines []string) {
	for _, d := range c.Differences(got, want) {
		lines = append(lines, c.explain(d)...)
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], fmt.Sprintf("and %d more", len(lines)-mostLines))
	}
	return lines
}

func (c Comparison) explain(d Difference) (lines []string) {
	add := func(path cty.Path, problem string) {
		if len(path) > 0 {
			problem = schema.FormatPath(path) + ": " + problem
		}
		lines = append(lines, problem)
	}
	got, want := d.A, d.B
	both := func(is func(cty.Type) bool) bool {
		return ctyvalue.IsPresent(got) && ctyvalue.IsPresent(want) && is(got.Type()) && is(want.Type())
	}
	switch {
	case got.IsMarked() || want.IsMarked():
		add(d.Path, "differs (sensitive value)")
	case both(ctyvalue.IsMapping):
		unexpected, missing := c.unsharedKeys(d.Path, got, want)
		for _, key := range missing {
			add(d.Path.GetAttr(key), "is missing")
		}
		for _, key := range unexpected {
			add(d.Path.GetAttr(key), "is unexpected: "+Show(got.Index(cty.StringVal(key))))
		}
	case got.ContainsMarked() && !want.ContainsMarked() && !want.IsNull():
		add(d.Path, "got "+Show(got)+", want another value") // which has the secret in clear
	case both(cty.Type.IsPrimitiveType) && len(d.Path) > 0 && !schema.StepKey(d.Path[len(d.Path)-1]).IsKnown():
		add(d.Path[:len(d.Path)-1], "lacks "+Show(want)+", and has the unexpected "+Show(got))
	case both(ctyvalue.IsSequence) && got.Type().IsSetType() && !want.ContainsMarked():
		paired, missing := c.pairEqual(d.Path, got.AsValueSlice(), want.AsValueSlice())
		for _, element := range missing {
			add(d.Path, "lacks "+Show(element))
		}
		for i, element := range got.AsValueSlice() {
			if paired[i].Type() == cty.NilType {
				add(d.Path, "has the unexpected "+Show(element))
			}
		}
	default:
		add(d.Path, "got "+Show(got)+", want "+Show(want))
	}
	return lines
}

// Show spells a value on one line, without its marked parts and its null attributes.
func Show(v cty.Value) string { return ctyvalue.Printer{OmitNullAttrs: true}.Print(v) }
