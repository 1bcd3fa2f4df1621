// Package diag collects the errors and warnings of one request.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/value"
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
	if *count++; *count <= MaxDiagnostics {
		r.list = append(r.list, d)
	}
}

// Errorf records an error at path.
func (r *Report) Errorf(path value.Path, summary, format string, args ...any) {
	r.Add(Diagnostic{Path: path, Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

// Fail records err, at path unless it carries a path of its own.
func (r *Report) Fail(path value.Path, summary string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && isJoin(err, joined.Unwrap()) {
		for _, each := range joined.Unwrap() {
			r.Fail(path, summary, each)
		}
		return
	}
	detail := err.Error()
	if located, ok := errors.AsType[*value.Error](err); ok {
		path = located.Path
	}
	if _, ok := errors.AsType[*Panic](err); ok {
		summary = "The provider panicked"
	}
	r.Add(Diagnostic{Path: path, Summary: summary, Detail: detail})
}

// isJoin tells errors.Join from fmt.Errorf with two %w, whose own words would be lost by splitting.
func isJoin(err error, parts []error) bool {
	return len(parts) > 0 && err.Error() == errors.Join(parts...).Error()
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
