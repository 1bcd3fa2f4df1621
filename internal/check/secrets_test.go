package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check"
)

func TestSecretIsHiddenHoweverItIsQuoted(t *testing.T) {
	sensitive := func(name string) attribute {
		return &tfprotov6.SchemaAttribute{Name: name, Type: tftypes.String, Required: true, Sensitive: true}
	}
	for name, c := range map[string]struct{ token, format string }{
		"longer than a line":    {strings.Repeat("sesame", 50), "%s"},
		"longer than a message": {strings.Repeat("sesame", 2000), "%s"},
		"of several lines":      {"sesame\nsesame", "%s"},
		"escaped":               {"sesame\"\nsesame", "%q"},
		"holding another":       {"1234sesame", "%s"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := examples(t, fmt.Sprintf("resource \"toy_it\" \"a\" {\npin = \"1234\"\ntoken = %q\n}", c.token))
			for _, refuses := range []func(cty.Value) bool{
				func(cty.Value) bool { return true },
				func(v cty.Value) bool { return !v.GetAttr("size").IsKnown() },
			} {
				report := run(t, only(toy(func(v cty.Value) string {
					return when(refuses(v), "No: "+fmt.Sprintf(c.format, c.token))
				}, sensitive("pin"), sensitive("token"), optional("size", tftypes.Number))), check.Options{Examples: dir})
				said := fmt.Sprint(report.Warnings, report.Coverage[1].Uncovered)
				for _, f := range report.Findings {
					said += f.Summary + f.Detail
				}
				if strings.Contains(said, "sesame") || !strings.Contains(said, "(sensitive value)") {
					t.Errorf("got %.300q", said)
				}
			}
		})
	}
}
