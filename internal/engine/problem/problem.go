// Package problem makes and gathers the engine's diagnostics.
package problem

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
)

// Error returns one error. at is nil if it has no place in a file.
func Error(summary string, at *hcl.Range, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: at}}
}

// Warning returns one warning.
func Warning(summary string, at *hcl.Range, format string, args ...any) hcl.Diagnostics {
	return Soften(Error(summary, at, format, args...))
}

// Soften returns the diagnostics with every error turned into a warning.
func Soften(diags hcl.Diagnostics) hcl.Diagnostics {
	return edit(diags, func(d *hcl.Diagnostic) { d.Severity = hcl.DiagWarning })
}

// edit works on copies, as a block's static diagnostics are shared by its instances.
func edit(diags hcl.Diagnostics, change func(*hcl.Diagnostic)) hcl.Diagnostics {
	var edited hcl.Diagnostics
	for _, d := range diags {
		duplicate := *d
		change(&duplicate)
		edited = append(edited, &duplicate)
	}
	return edited
}

type wrapper struct{ inner any }

func (w wrapper) UnwrapDiagnosticExtra() any { return w.inner }

type about struct {
	wrapper
	address string
}

// About says which object the diagnostics concern.
func About(address fmt.Stringer, diags hcl.Diagnostics) hcl.Diagnostics {
	return edit(diags, func(d *hcl.Diagnostic) { d.Extra = about{wrapper{d.Extra}, address.String()} })
}

// AddressOf returns the address of the object that a diagnostic concerns, or "".
func AddressOf(d *hcl.Diagnostic) string {
	extra, _ := hcl.DiagnosticExtra[about](d)
	return extra.address
}

type ofCheck struct{ wrapper }

// OfCheck turns the diagnostics into the warnings of a check block.
func OfCheck(diags hcl.Diagnostics) hcl.Diagnostics {
	return edit(Soften(diags), func(d *hcl.Diagnostic) { d.Extra = ofCheck{wrapper{d.Extra}} })
}

// IsOfCheck reports whether d comes from a check block. Those of a plan are outdated by its apply.
func IsOfCheck(d *hcl.Diagnostic) bool {
	_, found := hcl.DiagnosticExtra[ofCheck](d)
	return found
}

// Guard runs work, and turns a panic into an error, so that the rest of a run is still recorded.
func Guard(subject fmt.Stringer, work func() hcl.Diagnostics) (diags hcl.Diagnostics) {
	defer func() {
		if cause := recover(); cause != nil {
			// The cause itself may quote a sensitive value.
			diags = Error("Internal error", nil, "Plumb failed with a %T at %s. This is a bug in Plumb; please report it.\n\n%s", cause, subject, debug.Stack())
		}
	}()
	return work()
}

// List gathers diagnostics from several goroutines.
type List struct {
	mu    sync.Mutex
	diags hcl.Diagnostics
}

// Add keeps the diagnostics, and reports whether they are free of errors.
func (l *List) Add(diags hcl.Diagnostics) bool {
	if len(diags) == 0 {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.diags = append(l.diags, diags...)
	return !diags.HasErrors()
}

// Sorted returns what was added, warnings first, by place and without repeats.
func (l *List) Sorted() hcl.Diagnostics {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortStableFunc(l.diags, compare)
	l.diags = slices.CompactFunc(l.diags, func(a, b *hcl.Diagnostic) bool { return compare(a, b) == 0 })
	return slices.Clone(l.diags)
}

func compare(a, b *hcl.Diagnostic) int {
	atA, atB := cmp.Or(a.Subject, &hcl.Range{}), cmp.Or(b.Subject, &hcl.Range{})
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(atA.Filename, atB.Filename), cmp.Compare(atA.Start.Byte, atB.Start.Byte),
		cmp.Compare(AddressOf(a), AddressOf(b)), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
}
