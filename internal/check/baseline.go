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
)

// baseline is the file of accepted findings. The output of -json is one too.
type baseline struct {
	Findings []finding.Key `json:"findings"`
}

func readBaseline(options Options) ([]finding.Key, error) {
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
	for i, key := range b.Findings {
		if key.Rule.Advice().Rule == "" || key.Type == "" || !slices.Contains([]finding.Kind{finding.Provider, finding.Resource, finding.DataSource}, key.Kind) {
			return nil, fmt.Errorf(`finding %d of the baseline %s needs a known "rule", a "type", and a "kind" of provider, resource or data`, i+1, options.Baseline)
		}
	}
	return b.Findings, nil
}

// writeBaseline accepts the report's findings, and keeps the entries that this run could not have found.
func writeBaseline(path string, old []finding.Key, report finding.Report) ([]finding.Key, error) {
	keys := slices.DeleteFunc(append([]finding.Key{}, old...), func(key finding.Key) bool {
		live := !slices.Contains([]finding.Rule{finding.UnknownValue, finding.NullElement, finding.Crash}, key.Rule)
		return slices.ContainsFunc(report.Coverage, func(c finding.Coverage) bool {
			return c.Subject == key.Subject && c.Live == live && c.Uncovered == ""
		})
	})
	for _, f := range report.Findings {
		keys = append(keys, f.Key)
	}
	slices.SortFunc(keys, finding.Key.Compare)
	keys = slices.Compact(keys)
	text, err := json.MarshalIndent(baseline{keys}, "", "  ")
	if err == nil {
		err = maybe.WriteFile(path, append(text, '\n'), 0o644)
	}
	if err != nil {
		return old, fmt.Errorf("cannot write the baseline: %w", err)
	}
	return keys, nil
}

// accept moves the findings that are listed to Accepted.
func accept(report finding.Report, keys []finding.Key) finding.Report {
	found := report.Findings
	report.Findings = []finding.Finding{}
	for _, f := range found {
		if slices.Contains(keys, f.Key) {
			report.Accepted = append(report.Accepted, f)
		} else {
			report.Findings = append(report.Findings, f)
		}
	}
	return report
}
