package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// elsewhere ends the refusal of a feature that Plumb leaves to the real CLIs.
const elsewhere = "that is Terraform's and OpenTofu's job"

// manyErrors is more than anyone reads. Past it, no more work goes into finding or explaining them.
const manyErrors = 100

func failure(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	diag := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}
	if at != (hcl.Range{}) {
		diag.Subject = &at
	}
	return diag
}

// report collects diagnostics.
type report struct {
	diags  hcl.Diagnostics
	errors int
}

// add reports whether diags is free of errors.
func (r *report) add(diags hcl.Diagnostics) bool {
	r.diags = append(r.diags, diags...)
	if diags.HasErrors() {
		r.errors++
		return false
	}
	return true
}

func (r *report) fail(at hcl.Range, summary, format string, args ...any) {
	r.add(hcl.Diagnostics{failure(at, summary, format, args...)})
}

func (r *report) warn(at hcl.Range, summary, format string, args ...any) {
	diag := failure(at, summary, format, args...)
	diag.Severity = hcl.DiagWarning
	r.diags = append(r.diags, diag)
}

// closest is [suggest.Closest], which for every one of many errors would take quadratic time.
func closest[K comparable, V any](r *report, given string, declared map[K]V) string {
	if r.errors > manyErrors {
		return ""
	}
	var candidates []string
	for key := range declared {
		candidates = append(candidates, fmt.Sprint(key))
	}
	return suggest.Closest(given, candidates)
}

// sorted returns the diagnostics in the order of the source, without the repeats that come from
// calling one directory many times.
func (r *report) sorted() hcl.Diagnostics {
	place := func(diag *hcl.Diagnostic) hcl.Range { return *cmp.Or(diag.Subject, &hcl.Range{}) }
	compare := func(a, b *hcl.Diagnostic) int {
		return cmp.Or(compareRanges(place(a), place(b)), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	}
	slices.SortFunc(r.diags, compare)
	return slices.CompactFunc(r.diags, func(a, b *hcl.Diagnostic) bool { return compare(a, b) == 0 })
}

func compareRanges(a, b hcl.Range) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte))
}

func line(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

func names[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }
