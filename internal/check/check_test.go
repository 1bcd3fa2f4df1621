package check_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/testsupport/checktest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func run(t *testing.T, p checktest.Provider, options check.Options) finding.Report {
	t.Helper()
	report, err := check.Run(t.Context(), p.Factory(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func only(ty checktest.Type) checktest.Provider {
	return checktest.Provider{Resources: map[string]checktest.Type{"toy_it": ty}}
}

func keys(findings []finding.Finding) []string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Key.String()+when(f.Framework, " (framework)"))
	}
	slices.Sort(all)
	return all
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func examples(t *testing.T, content string) string {
	dir := filepath.Join(t.TempDir(), "my examples")
	write(t, filepath.Join(dir, "resources", "toy_it", "resource.tf"), content)
	return dir
}

func TestFindsEveryFaultAndNoOther(t *testing.T) {
	p, want := toys()
	report := run(t, p, check.Options{})
	equal(t, keys(report.Findings), want)
	for _, c := range report.Coverage {
		if c.Uncovered != "" || c.Reached != c.Paths || c.Cut {
			t.Errorf("incomplete: %+v", c)
		}
	}
	equal(t, run(t, p, check.Options{}), report)
}

func TestReproducerIsShrunk(t *testing.T) {
	report := run(t, only(faults["by_choice"].Type), check.Options{Out: t.TempDir(), Source: checktest.Source})
	got, err := os.ReadFile(filepath.Join(report.Findings[0].Reproducer, "main.tf"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, string(got), `terraform {
  required_providers {
    toy = { source = "example.com/test/toy" }
  }
}

variable "unknown" {
  type = string
}

resource "toy_it" "test" {
  cert = var.unknown
  mode = "tls"
}
`)
}

// guarded accepts one secret token that nothing hints at, and has a fault behind it.
var guarded = toy(func(v cty.Value) string {
	if token := text(v, "token"); v.GetAttr("token").IsKnown() && !strings.HasSuffix(token, "-sesame") {
		return "No"
	}
	return when(!v.GetAttr("size").IsKnown(), "Too small for "+text(v, "token"))
}, &tfprotov6.SchemaAttribute{Name: "token", Type: tftypes.String, Required: true, Sensitive: true}, optional("size", tftypes.Number))

func TestUncoveredIsNotClean(t *testing.T) {
	report := run(t, only(guarded), check.Options{})
	if c := report.Coverage[1]; len(report.Findings) > 0 || c.Reached > 0 || !strings.Contains(c.Uncovered, "no valid configuration") {
		t.Errorf("got %+v", report)
	}
	_, err := check.Run(t.Context(), only(guarded).Factory(), check.Options{Types: []string{"toy_*"}})
	fails(t, err, "none of the selected types could be checked")
}

func TestCrashIsFoundWithoutControl(t *testing.T) {
	report := run(t, only(toy(func(v cty.Value) string {
		return "Never" + when(!v.GetAttr("name").IsNull() && v.GetAttr("name").AsString() == "", " empty")
	}, optional("name", tftypes.String))), check.Options{})
	equal(t, keys(report.Findings), []string{"crash toy_it.name"})
}

func TestExampleTeachesValuesAndKeepsItsSecrets(t *testing.T) {
	const example = `variable "word" { default = "open" }
variable "size" {}
resource "toy_it" "a" {
  count = 2
  token = lower("${var.word}-SESAME")
  size  = other_thing.b.size + var.size + length(file("absent"))
  lifecycle { prevent_destroy = true }
}`
	for _, content := range []string{example, "\ufeff" + strings.ReplaceAll(example, "\n", "\r\n")} {
		report := run(t, only(guarded), check.Options{Examples: examples(t, content)})
		equal(t, keys(report.Findings), []string{"unknown-value toy_it.size"})
		for _, f := range report.Findings {
			equal(t, f.Detail, "Too small for (sensitive value)")
			equal(t, strings.Contains(f.Summary, "sesame"), false)
		}
	}
}

func TestRefusedExampleIsAWarning(t *testing.T) {
	report := run(t, only(guarded), check.Options{Examples: examples(t, `resource "toy_it" "a" { token = "wrong" }`)})
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "resource.tf:1: the provider refuses this example: No") {
		t.Errorf("got %q", report.Warnings)
	}
}

func TestBadInput(t *testing.T) {
	baseline := func(content string) string {
		path := filepath.Join(t.TempDir(), "baseline.json")
		write(t, path, content)
		return path
	}
	for want, options := range map[string]check.Options{
		"resource.tf:1: Unclosed":     {Examples: examples(t, `resource "toy_it" "a" {`)},
		"Unsupported argument":        {Examples: examples(t, "resource \"toy_it\" \"a\" {\ntoken = \"a\"\nsise = 1\n}")},
		"cannot read the examples":    {Examples: "absent"},
		`Did you mean "toy_it"`:       {Types: []string{"toy_its"}},
		"Repeat the flag":             {Types: []string{"toy_it,toy_other"}},
		"is not a glob":               {Types: []string{"["}},
		"is not a provider's address": {Source: "a/b/c/d"},
		"cannot read the baseline":    {Baseline: "absent"},
		"is not the UTF-8 JSON":       {Baseline: baseline("{"), UpdateBaseline: true},
		`it has no "findings"`:        {Baseline: baseline("{}")},
		"finding 1 of the baseline":   {Baseline: baseline(`{"findings":[{"rule":"typo"}]}`)},
		"needs -baseline":             {UpdateBaseline: true},
	} {
		_, err := check.Run(t.Context(), only(guarded).Factory(), options)
		fails(t, err, want)
	}
}

func TestLiveFlagsAreCheckedBeforeAnyWork(t *testing.T) {
	for want, options := range map[string]check.Options{
		"-config applies only":    {Config: "a"},
		"-skip-offline applies":   {SkipOffline: true},
		"-budget=lots is neither": {Live: true, Examples: t.TempDir(), Budget: "lots"},
		"-budget applies only":    {Budget: "5"},
		"-seed applies only":      {Seed: 1},
	} {
		report, err := check.Run(t.Context(), only(guarded).Factory(), options)
		fails(t, err, want)
		equal(t, len(report.Coverage), 0)
	}
}

func TestUnwrittenReproducerIsNotNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	write(t, file, "")
	report, err := check.Run(t.Context(), only(faults["by_choice"].Type).Factory(), check.Options{Out: file})
	fails(t, err, "cannot write a reproducer")
	equal(t, report.Findings[0].Reproducer, "")
}

func TestBaselineAcceptsOnlyWhatItLists(t *testing.T) {
	p, _ := toys()
	path := filepath.Join(t.TempDir(), "baseline.json")
	for _, glob := range []string{"toy_one_of", "data.toy_*"} {
		equal(t, keys(run(t, p, check.Options{Types: []string{glob}, Baseline: path, UpdateBaseline: true}).Findings), nil)
	}
	options := check.Options{Types: []string{"toy_one_of", "toy_lookup", "provider"}, Baseline: path}
	report := run(t, p, options)
	equal(t, keys(report.Findings), []string{"unknown-value ephemeral.toy_lookup.inline", "unknown-value provider.url"})
	equal(t, keys(report.Accepted), []string{"unknown-value data.toy_lookup.inline", "unknown-value toy_one_of.inline"})

	// An update drops what has been fixed, so that it would be new if it came back.
	run(t, checktest.Provider{Resources: map[string]checktest.Type{"toy_one_of": {}}}, check.Options{Baseline: path, UpdateBaseline: true})
	equal(t, keys(run(t, p, options).Accepted), []string{"unknown-value data.toy_lookup.inline"})
}

func TestHangs(t *testing.T) {
	testenv.Slow(t)
	hangingIf := func(condition func(cty.Value) bool) checktest.Provider {
		return only(toy(func(v cty.Value) string {
			if condition(v) {
				<-t.Context().Done()
			}
			return ""
		}, optional("name", tftypes.String)))
	}
	options := check.Options{Timeout: 2 * time.Second}
	report := run(t, hangingIf(func(v cty.Value) bool { return !v.IsWhollyKnown() }), options)
	equal(t, keys(report.Findings), []string{"crash toy_it.name"})

	_, err := check.Run(t.Context(), hangingIf(func(cty.Value) bool { return true }).Factory(), options)
	fails(t, err, "the provider hangs: it did not validate toy_it within 2s")

	slow := hangingIf(func(v cty.Value) bool {
		time.Sleep(options.Timeout / 4)
		return !v.IsWhollyKnown()
	})
	if report = run(t, slow, options); len(report.Findings) > 0 || !strings.Contains(report.Coverage[1].Uncovered, "raise -timeout") {
		t.Errorf("a slow provider gave %+v", report)
	}
}

func TestInterruptCoversNothingAndFindsNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	p := only(toy(func(v cty.Value) string {
		if !v.IsWhollyKnown() {
			interrupt()
		}
		return ""
	}, optional("name", tftypes.String)))
	report, err := check.Run(ctx, p.Factory(), check.Options{Types: []string{"toy_it"}})
	if !errors.Is(err, context.Canceled) || len(report.Findings) > 0 || report.Coverage[0].Uncovered == "" {
		t.Errorf("got %+v, %v", report, err)
	}
}
