package client

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/summaries"
)

// Diagnostic is an error or warning of a provider, or about one.
type Diagnostic struct {
	Warning         bool
	Summary, Detail string
	Path            cty.Path
	Cause           Cause
}

// Error makes it an error, which is how a function's call fails.
func (d Diagnostic) Error() string { return d.Summary + ": " + d.Detail }

// IsPanic reports whether the provider crashed, or whether Plumb's library recovered from its panic.
func (d Diagnostic) IsPanic() bool { return d.Cause == Crashed || d.Summary == summaries.Panicked }

// Cause says what kind of error a diagnostic is, so that no code depends on its words. The engine's
// diagnostics have theirs as their Extra.
type Cause uint8

// The causes.
const (
	Unclassified Cause = iota // above all, what a provider chose to say

	Crashed   // the provider panicked or its process ended; Detail has what it printed
	TimedOut  // the caller gave up waiting
	Withheld  // the caller's own safeguard did not send the call, or disowned its result
	Protected // the plan would destroy an object that must not be

	// The rest are breaches of the contract between Terraform and a provider.
	InvalidObject    // an object does not fit its schema
	InvalidIdentity  // an identity does not fit its schema, or is unknown
	InvalidPlan      // a plan does not follow the configuration
	InconsistentPlan // the plan made during an apply contradicts the saved one
	InvalidResult    // the result of an apply cannot be stored
	OtherBreach
)

// IsBreach reports whether the provider has broken the contract.
func (c Cause) IsBreach() bool { return c >= InvalidObject }

// BreachNamed returns the breach for which Terraform has this summary, or Unclassified. The framework and
// the SDK borrow these summaries when they catch a breach first, and only the text crosses the protocol.
func BreachNamed(summary string) Cause {
	switch summary {
	case "Provider produced invalid object":
		return InvalidObject
	case "Provider produced invalid identity":
		return InvalidIdentity
	case "Provider produced invalid plan":
		return InvalidPlan
	case "Provider produced inconsistent final plan":
		return InconsistentPlan
	case "Provider returned invalid result object after apply":
		return InvalidResult
	}
	if strings.HasPrefix(summary, "Provider produced") {
		return OtherBreach
	}
	return Unclassified
}

// Diagnostics is all that one call reported.
type Diagnostics []Diagnostic

// HasErrors reports whether any is not a warning.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning })
}

// Find returns the first error that has one of the causes.
func (ds Diagnostics) Find(causes ...Cause) (Diagnostic, bool) {
	for _, d := range ds {
		if !d.Warning && slices.Contains(causes, d.Cause) {
			return d, true
		}
	}
	return Diagnostic{}, false
}

// Has reports whether an error has one of the causes.
func (ds Diagnostics) Has(causes ...Cause) bool {
	_, found := ds.Find(causes...)
	return found
}

// Matches reports whether the summary and detail of an error match a pattern.
func (ds Diagnostics) Matches(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning && pattern.MatchString(d.Summary+" "+d.Detail) })
}
