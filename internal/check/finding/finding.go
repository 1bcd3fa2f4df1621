// Package finding is what a check reports: findings, coverage, and the rules that they name.
package finding

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is the sort of block that a type is written in, or Function.
type Kind string

// The kinds.
const (
	Provider   Kind = "provider"
	Resource   Kind = "resource"
	DataSource Kind = "data"
	Ephemeral  Kind = "ephemeral"
	Function   Kind = "function"
)

// Kinds is every kind, in the order of a report.
var Kinds = []Kind{Provider, Resource, DataSource, Ephemeral, Function}

// Folder returns the folder of the kind's examples, as terraform-plugin-docs names it.
func (k Kind) Folder() string {
	return map[Kind]string{Resource: "resources", DataSource: "data-sources", Ephemeral: "ephemeral-resources", Function: "functions"}[k]
}

// Subject is a resource type, a data source, an ephemeral resource type, a function, or the provider block.
type Subject struct {
	Kind Kind   `json:"kind"`
	Type string `json:"type"`
}

// ProviderBlock is the subject of the provider's own configuration.
var ProviderBlock = Subject{Kind: Provider, Type: "provider"}

// String spells the subject as a reference would begin.
func (s Subject) String() string {
	if s.Kind == Provider || s.Kind == Resource {
		return s.Type
	}
	return string(s.Kind) + "." + s.Type
}

// Compare orders subjects as Kinds does, and then by name.
func (s Subject) Compare(other Subject) int {
	return cmp.Or(cmp.Compare(slices.Index(Kinds, s.Kind), slices.Index(Kinds, other.Kind)), strings.Compare(s.Type, other.Type))
}

// Key tells one finding from another, within a run and between runs.
type Key struct {
	Rule Rule `json:"rule"`
	Subject
	Path string `json:"path"` // with [*] for any element; empty for the whole block
	// Site is the function of the provider in which a crash happens, or says that a type's computed values go wrong
	// together. Which path shows such a fault first depends on the budget and the seed, so between runs the site counts.
	Site string `json:"site,omitempty"`
}

// Origin is the part of a check that showed a finding.
type Origin struct {
	Live      bool   `json:"live,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"` // the type whose object was moved to the finding's
}

// Finding is one fault.
type Finding struct {
	Key
	Origin
	Summary string `json:"summary"`          // what happened, in one line
	Detail  string `json:"detail,omitempty"` // the evidence, such as the provider's own words
	// Framework is set when the fault is terraform-plugin-framework's, and not the provider's.
	Framework bool `json:"framework_defect,omitempty"`
	// Trigger is what a user must write to meet the fault. It is empty for an offline finding, which counts as an edit.
	Trigger Trigger `json:"trigger,omitempty"`
	// LosesData is set if an object is lost, stays behind or is replaced, or if a secret leaks.
	LosesData bool `json:"loses_data,omitempty"`
	// Cause is the same for the findings that come from one mistake, whatever their types. It may be empty.
	Cause string `json:"-"`
	// Also is the other findings that this one's fix should end. It is set only when a report is shown.
	Also []Finding `json:"also,omitempty"`
	// Libraries are those that the type may be written with. It is empty if that is not known.
	Libraries []Library `json:"libraries,omitempty"`
	// Steps reproduce the fault. The checker writes them to a folder, whose path is Reproducer.
	Steps      []Step `json:"-"`
	Reproducer string `json:"reproducer"`
}

// Step is one step of a reproducer.
type Step struct {
	Note     string   // what to do or to look for, as plain text
	Config   string   // the blocks of main.tf, without the terraform block; empty keeps the last step's
	Commands []string // such as "terraform apply"
}

// Coverage is how far one subject was checked.
type Coverage struct {
	Subject
	Live bool `json:"live,omitempty"` // of lifecycles or calls, rather than of validation
	// Uncovered says why the subject could not be checked. With it, a lack of findings means nothing.
	Uncovered string `json:"uncovered,omitempty"`
	Paths     int    `json:"paths"`   // that a configuration can set
	Reached   int    `json:"reached"` // paths that were tried in a valid configuration or, if live, in a lifecycle that succeeded
	Trials    int    `json:"trials"`  // validations, lifecycles or calls
	// Cut is set when the budget ended before all that was planned had been tried.
	Cut bool `json:"cut,omitempty"`
	// Unreached is given only for lifecycles.
	Unreached []Unreached `json:"unreached,omitempty"`
}

// Unreached is a path that no successful lifecycle had.
type Unreached struct {
	Path   string `json:"path"`
	Reason string `json:"reason"` // such as the provider's refusal
}

// Leftover is a real object that a live check made or changed, or may have, and did not destroy.
type Leftover struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Report is the result of a check.
type Report struct {
	Findings  []Finding  `json:"findings"`
	Accepted  []Finding  `json:"accepted,omitempty"` // those that the baseline file lists
	Coverage  []Coverage `json:"coverage"`
	Leftovers []Leftover `json:"leftovers,omitempty"`
	Warnings  []string   `json:"warnings,omitempty"` // about the check itself, such as an example that was of no use
}

// Merge adds another report, and sorts. Of findings with one key, the first is kept.
func (r *Report) Merge(other Report) {
	r.Findings = append(r.Findings, other.Findings...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return a.Compare(b.Key) })
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Finding) bool { return a.Key == b.Key })
	r.Coverage = append(r.Coverage, other.Coverage...)
	slices.SortStableFunc(r.Coverage, func(a, b Coverage) int { return a.Compare(b.Subject) })
	r.Leftovers = append(r.Leftovers, other.Leftovers...)
	for _, warning := range other.Warnings {
		if !slices.Contains(r.Warnings, warning) { // each example of a type may give the same
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// Compare orders keys by subject, path, rule and site.
func (k Key) Compare(other Key) int {
	return cmp.Or(k.Subject.Compare(other.Subject), strings.Compare(k.Path, other.Path), cmp.Compare(k.Rule, other.Rule), strings.Compare(k.Site, other.Site))
}

// Place is the subject and the path, such as data.helm_template.set[*].
func (k Key) Place() string { return strings.TrimSuffix(k.Subject.String()+"."+k.Path, ".") }

// String is the rule and the place.
func (k Key) String() string { return string(k.Rule) + " " + k.Place() }

// String is the key and the summary.
func (f Finding) String() string { return f.Key.String() + ": " + f.Summary }

// Progress says that Done of the Total subjects of one half of the check have been finished.
type Progress struct {
	Subject               // the last that was finished or, if Live and with no Coverage, the one that starts
	Live                  bool
	Coverage              *Coverage // of a subject whose lifecycles have been finished
	Done, Total, Findings int
}
