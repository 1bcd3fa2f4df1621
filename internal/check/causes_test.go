package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
)

func TestOneFindingForEachCauseInOrderOfUrgency(t *testing.T) {
	t.Parallel()
	// The API changes the example's text, and lowers the letters of the names of two types.
	f := &forge{stored: func(object any) {
		switch o := object.(type) {
		case *forgeUser:
			o.Name = strings.ToLower(o.Name)
		case *forgeNote:
			o.Name, o.Text = strings.ToLower(o.Name), strings.ReplaceAll(o.Text, "int", "number")
		}
	}}
	options := check.Options{Examples: repositoryOf(t, note(`text = "int"`)+userPage), Types: []string{"forge_note", "forge_user"}, Budget: "100"}
	report, err := f.check(t, options)
	shown := output.ByCause(report).Findings
	if err != nil || len(shown) != 2 {
		t.Fatalf("got %v and %v", err, shown)
	}
	first, second := shown[0], shown[1]
	equal(t, []string{first.Place(), string(first.Trigger), string(second.Trigger)}, []string{"forge_note.text", "example", "invented"})
	if !slices.ContainsFunc(second.Also, func(other finding.Finding) bool { return other.Type != second.Type }) {
		t.Errorf("%s has only %v with it", second, second.Also)
	}

	// The JSON is a baseline for all of them.
	options.Baseline = filepath.Join(t.TempDir(), "baseline.json")
	var text strings.Builder
	if err := output.JSON(&text, report); err != nil {
		t.Fatal(err)
	}
	write(t, options.Baseline, text.String())
	report, err = (&forge{stored: f.stored}).check(t, options)
	if err != nil || len(report.Findings) > 0 || len(report.Accepted) < 3 {
		t.Errorf("got %v and %v", err, report.Findings)
	}
}

func TestLibraryIsToldFromTheExecutable(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, check.Libraries(self), []finding.Library{finding.Plumb})
	equal(t, check.Libraries("check.go"), nil)
}
