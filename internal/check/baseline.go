package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// baseline is the file of accepted findings. The output of -json is one too.
type baseline struct {
	Findings []entry `json:"findings"`
}

type entry struct {
	finding.Key
	finding.Origin
	Also []entry `json:"also,omitempty"` // in the output of -json
}

// wasLookedFor reports whether the part of the check that covered so much would have shown the finding.
func (e entry) wasLookedFor(c finding.Coverage) bool {
	source := e.Subject
	if e.MovedFrom != "" {
		source.Type = e.MovedFrom
	}
	live := e.Live || e.Kind == finding.Function || !slices.Contains([]finding.Rule{rules.UnknownValue.Name, rules.NullElement.Name, rules.Crash.Name}, e.Rule)
	return c.Subject == source && c.Live == live && c.Uncovered == "" && (!live || !c.Cut)
}

func readBaseline(options Options) ([]entry, error) {
	if options.Baseline == "" {
		if options.UpdateBaseline {
			return nil, errors.New("-update-baseline needs -baseline=FILE")
		}
		return nil, nil
	}
	text, err := os.ReadFile(options.Baseline)
	if options.UpdateBaseline && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the baseline, which -update-baseline writes: %w", err)
	}
	var b baseline
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &b); err != nil {
		return nil, fmt.Errorf("the baseline %s is not the UTF-8 JSON that -update-baseline writes: %w", options.Baseline, err)
	}
	if b.Findings == nil {
		return nil, fmt.Errorf(`%s is not a baseline: it has no "findings"`, options.Baseline)
	}
	for i, listed := range slices.Clone(b.Findings) {
		b.Findings[i].Also = nil
		b.Findings = append(b.Findings, listed.Also...)
	}
	for i, key := range b.Findings {
		if rules.Named(key.Rule) == nil || key.Type == "" || !slices.Contains(finding.Kinds, key.Kind) {
			return nil, fmt.Errorf(`finding %d of the baseline %s needs a known "rule", a "type", and a "kind" of provider, resource, data, ephemeral or function`, i+1, options.Baseline)
		}
	}
	return b.Findings, nil
}

// writeBaseline accepts the report's findings, and keeps the entries that this run could not have found.
func writeBaseline(path string, old []entry, report finding.Report) ([]entry, error) {
	entries := slices.DeleteFunc(append([]entry{}, old...), func(e entry) bool { return slices.ContainsFunc(report.Coverage, e.wasLookedFor) })
	for _, f := range report.Findings {
		entries = append(entries, entry{Key: f.Key, Origin: f.Origin})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Compare(b.Key) })
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.Key == b.Key })
	text, err := json.MarshalIndent(baseline{entries}, "", "  ")
	if err == nil {
		err = maybe.WriteFile(path, append(text, '\n'), 0o644)
	}
	if err != nil {
		return old, fmt.Errorf("cannot write the baseline: %w", err)
	}
	return entries, nil
}

// accepts reports whether a finding is the entry's fault. A live check reports a fault at the first
// path that shows it, and takes it for the same at a path inside or around that one.
func (e entry) accepts(f finding.Finding) bool {
	switch {
	case e.Site != "" && f.Site != "":
		return e.Site == f.Site && e.Subject == f.Subject
	case e.Rule != f.Rule || e.Subject != f.Subject:
		return false
	}
	return e.Path == f.Path || e.Live && f.Live && rules.Overlap(e.Path, f.Path)
}

// accept moves the findings that are listed to Accepted.
func accept(report finding.Report, entries []entry) finding.Report {
	found := report.Findings
	// An entry may give a live crash no site. If it is not at its path, it stands for one other of its type.
	unplaced := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return e.Rule != rules.Crash.Name || !e.Live || e.Site != "" || slices.ContainsFunc(found, e.accepts)
	})
	report.Findings = []finding.Finding{}
	for _, f := range found {
		accepted := slices.ContainsFunc(entries, func(e entry) bool { return e.accepts(f) })
		i := slices.IndexFunc(unplaced, func(e entry) bool { return e.Rule == f.Rule && e.Subject == f.Subject && e.Origin == f.Origin })
		if !accepted && i >= 0 {
			accepted, unplaced = true, slices.Delete(unplaced, i, i+1)
		}
		if accepted {
			report.Accepted = append(report.Accepted, f)
		} else {
			report.Findings = append(report.Findings, f)
		}
	}
	return report
}
