// Package diag collects the errors and warnings of one request.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// MaxDiagnostics bounds the errors, and the warnings, of one request: a fault in each of 10,000
// elements helps nobody.
const MaxDiagnostics = 50

// Diagnostic is one error or warning.
type Diagnostic struct {
	Warning bool
	Path    value.Path
	Summary string
	Detail  string
}

// Report collects diagnostics. An author's goroutines may add to it at the same time.
type Report struct {
	mu               sync.Mutex
	list             []Diagnostic
	errors, warnings int
}

// Add records d.
func (r *Report) Add(d Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := &r.errors
	if d.Warning {
		count = &r.warnings
	}
	*count++
	if *count <= MaxDiagnostics {
		r.list = append(r.list, d)
	}
}

// Errorf records an error at path.
func (r *Report) Errorf(path value.Path, summary, format string, args ...any) {
	r.Add(Diagnostic{Path: path, Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

// Fail records err, at path unless it carries a path of its own. Joined errors become one diagnostic each.
func (r *Report) Fail(path value.Path, summary string, err error) {
	if located, ok := err.(*value.Error); ok { //nolint:errorlint // only the outermost is peeled off
		r.Fail(located.Path, summary, located.Err)
		return
	}
	if parts := wordlessParts(err); len(parts) > 0 {
		for _, each := range parts {
			r.Fail(path, summary, each)
		}
		return
	}
	if located, ok := errors.AsType[*value.Error](err); ok {
		path = located.Path
	}
	if _, ok := errors.AsType[*Panic](err); ok {
		summary = summaries.Panicked
	}
	r.Add(Diagnostic{Path: path, Summary: summary, Detail: err.Error()})
}

// wordlessParts returns what err wraps, unless it adds words of its own, which splitting would lose.
func wordlessParts(err error) []error {
	parts := []error{errors.Unwrap(err)}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		parts = joined.Unwrap()
	}
	if slices.Contains(parts, nil) || len(parts) == 0 || err.Error() != errors.Join(parts...).Error() {
		return nil
	}
	return parts
}

// AddErrors records the errors of another report without its warnings, and reports whether there are any.
func (r *Report) AddErrors(other *Report) bool {
	for _, d := range other.Diagnostics() {
		if !d.Warning {
			r.Add(d)
		}
	}
	return other.Errors() > 0
}

// Errors returns the number of errors so far.
func (r *Report) Errors() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.errors
}

// Diagnostics returns what was recorded, and a count of what was left out.
func (r *Report) Diagnostics() []Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := slices.Clone(r.list)
	if omitted := r.errors + r.warnings - len(list); omitted > 0 {
		list = append(list, Diagnostic{
			Warning: r.errors <= MaxDiagnostics,
			Summary: "Too many problems",
			Detail:  fmt.Sprintf("%d more are not shown. Fix those above and run again.", omitted),
		})
	}
	return list
}
