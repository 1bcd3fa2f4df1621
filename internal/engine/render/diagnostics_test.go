package render_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/testsupport/rendertest"
)

// evaluate returns what is wrong with the arguments of the first block in source.
func evaluate(t *testing.T, source string) (hcl.Diagnostics, map[string]*hcl.File) {
	file, diags := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	secret := cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal("hunter2")})
	scope := &hcl.EvalContext{
		Functions: map[string]function.Function{"max": stdlib.MaxFunc},
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{
			"text":    cty.StringVal("\x1b[2J"),
			"late":    cty.UnknownVal(cty.Number),
			"secret":  secret.Mark(marks.Sensitive),
			"passing": secret.Mark(marks.Ephemeral),
			"secrets": cty.ListVal([]cty.Value{secret}).Mark(marks.Sensitive),
		})},
	}
	for _, attribute := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		_, more := attribute.Expr.Value(scope)
		diags = append(diags, more...)
	}
	return diags, map[string]*hcl.File{"main.tf": file}
}

func diagnosticText(diags hcl.Diagnostics, files map[string]*hcl.File, options render.Options) (stdout, stderr string) {
	var out, errs strings.Builder
	render.NewText(&out, &errs, options).Diagnostics(diags, files)
	return out.String(), errs.String()
}

const faulty = `resource "a" "b" {
  call   = max(var.late,
    "é${var.text}") # ` + "\x1b[2J" + `
  hidden = "${var.secret.key}${var.passing.key}" + 1
  symbol = [for each_one in var.secrets : each_one.key + 1]
}
`

func TestErrors(t *testing.T) {
	for _, source := range []string{faulty, "\ufeff" + strings.ReplaceAll(faulty, "\n", "\r\n")} {
		diags, files := evaluate(t, source)
		at, _ := addr.ParseInstance("a.b[0]")
		diags = append(diags, problem.About(at, hcl.Diagnostics{{
			Severity: hcl.DiagError, Summary: "From\a a provider",
			Detail: strings.Repeat("Wrapped words. ", 7) + "\n\n  " + strings.Repeat("code ", 20) + "stays",
		}})...)
		stdout, plain := diagnosticText(diags, files, render.Options{})
		rendertest.Golden(t, "errors.txt", plain)
		_, colored := diagnosticText(diags, files, render.Options{Color: true})
		if want := "\x1b[4m\"${var.secret.key}${var.passing.key}\"\x1b[0m + 1"; !strings.Contains(colored, want) || stdout != "" {
			t.Errorf("want %q in %q, and nothing in %q", want, colored, stdout)
		}
		if strings.Contains(plain, "hunter2") {
			t.Errorf("a secret is shown:\n%s", plain)
		}
	}
}

func TestWarnings(t *testing.T) {
	diags, files := evaluate(t, faulty)
	for _, diag := range diags {
		diag.Severity = hcl.DiagWarning
	}
	full, stderr := diagnosticText(diags, files, render.Options{})
	compact, _ := diagnosticText(diags, files, render.Options{CompactWarnings: true})
	rendertest.Golden(t, "warnings.txt", full+stderr+compact)
}

func TestAnyRangeIsSafe(t *testing.T) {
	source := "\ufeffa\r\n\né" + strings.Repeat("é", 3000)
	files := map[string]*hcl.File{"f": {Bytes: []byte(source)}}
	offsets := []int{-1, 0, 1, 3, 4, 5, 6, 7, 3001, len(source) - 1, len(source), len(source) + 1}
	for _, start := range offsets {
		for _, end := range offsets {
			at := hcl.Range{Filename: "f", Start: hcl.Pos{Line: 1, Byte: start}, End: hcl.Pos{Line: 1, Byte: end}}
			_, text := diagnosticText(hcl.Diagnostics{{Severity: hcl.DiagError, Subject: &at}}, files, render.Options{})
			if !strings.Contains(text, "on f line 1") || len(text) > max(end-start, 0)+2200 {
				t.Errorf("%d to %d gives %d bytes: %.80q", start, end, len(text), text)
			}
		}
	}
}
