package output

import (
	"encoding/json"
	"io"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// JSON writes the report as one document, with each finding's advice in it.
func JSON(w io.Writer, report finding.Report) error {
	report = ByCause(report)
	type explained struct {
		finding.Finding
		finding.Advice `json:"advice"`
	}
	document := struct {
		Findings []explained `json:"findings"`
		finding.Report
	}{[]explained{}, report}
	for _, f := range report.Findings {
		document.Findings = append(document.Findings, explained{f, rules.AdviceFor(f)})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
