package syntax

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

var (
	fragments = []string{
		"a", "b c", " ", "  ", "\t", "é", " \u0301", "\u00a0", "$", "%", "$${", "%%{", "$$", "\\n", "\\\"", "~", "}", ".", "E", "${x}", "${~ x ~}", "${ x.y[0] ~}",
		`${"$a$b$ ${~x} %"}`, `${x["$a$b$c"]}`, "${f(-x + 1)}", "%{ if x }", "%{ for a in x ~}",
	}
	lineBreaks = []string{"\n", "\n  ", "\n    ", "\n  ", "\r\n  ", "\n\n  ", "${\nx\n}", "${<<-F\n  a\n   b\n  F\n}"}
	faults     = []string{"${", "${}", "${x y}", "%{ endif }", "%{ else }", "%{ if x }", "%{ fi }", "\\q", "\xff", "\"", "\r", "\n"}
)

func body(t *rapid.T, multiline bool) string {
	var text, closers strings.Builder
	for range rapid.IntRange(0, 12).Draw(t, "length") {
		from := fragments
		switch choice := rapid.IntRange(0, 39).Draw(t, "kind"); {
		case choice == 20:
			from = faults
		case multiline && choice%3 == 1:
			from = lineBreaks
		}
		fragment := rapid.SampledFrom(from).Draw(t, "fragment")
		text.WriteString(fragment)
		if keyword, opens := strings.CutPrefix(fragment, "%{ "); opens && strings.Contains(keyword, "x") && closers.Len() == 0 {
			closers.WriteString(" %{~ end" + strings.Fields(keyword)[0] + " }")
		}
	}
	return text.String() + closers.String()
}

func anySource(t *rapid.T) string {
	form := rapid.SampledFrom([]string{"a = <<E\n%s\nE\n", "a = <<-E\n  %s\n  E\n", "a = [<<-E\r\n    %s\r\nE\r\n, 1]\n", `a = "%s"` + "\n", `b "%s" {}` + "\n"}).Draw(t, "form")
	after := rapid.SampledFrom([]string{"c {\n  d = e[*].f # g\n}\n", "", "a = 2\n", "d = 1\nd = 2\n"}).Draw(t, "after")
	return rapid.SampledFrom([]string{"", "\uFEFF", "# é\n"}).Draw(t, "before") + fmt.Sprintf(form, body(t, strings.Contains(form, "<<"))) + after
}

var exactly = cmp.Options{
	cmp.Comparer(cty.Value.RawEquals), cmp.Comparer(func(a, b *hclsyntax.Operation) bool { return a == b }),
	cmp.Exporter(func(reflect.Type) bool { return true }),
}

// parsesAsHCL fails unless a text gives HCL's errors, or else its tree, as a file and as a template.
func parsesAsHCL(t rapid.TB, src []byte) {
	compare := func(got, want any, gotDiags, wantDiags hcl.Diagnostics) {
		if diff := cmp.Diff(wantDiags, gotDiags, exactly); diff != "" {
			t.Fatalf("%q: %s", src, diff)
		}
		if diff := cmp.Diff(want, got, exactly); diff != "" && !wantDiags.HasErrors() {
			t.Fatalf("%q: %s", src, diff)
		}
	}
	wantFile, wantDiags := hclsyntax.ParseConfig(src, "a.tf", hcl.InitialPos)
	gotFile, gotDiags := ParseConfig(src, "a.tf", hcl.InitialPos)
	compare(gotFile, wantFile, gotDiags, wantDiags)
	start := hcl.Pos{Line: 3, Column: 5, Byte: 20}
	want, wantDiags := hclsyntax.ParseTemplate(src, "a.tpl", start)
	got, gotDiags := ParseTemplate(src, "a.tpl", start)
	compare(got, want, gotDiags, wantDiags)
}

func coverEverything(t testing.TB) {
	usual := manyJoins
	t.Cleanup(func() { manyJoins = usual })
	manyJoins = 1
}

func TestTreesAndErrorsAreHCLs(t *testing.T) {
	coverEverything(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			parsesAsHCL(t, []byte(anySource(t)))
		}
	})
}

func FuzzParse(f *testing.F) {
	coverEverything(f)
	for seed := range 20 {
		f.Add([]byte(rapid.Custom(anySource).Example(seed)))
	}
	f.Fuzz(func(t *testing.T, src []byte) { parsesAsHCL(t, src[:min(len(src), 500)]) })
}

// HCL copies the text so far for each line, so the bytes allocated show which way a template was parsed.
func TestLongTemplatesAreParsedInLinearTime(t *testing.T) {
	for _, c := range [][3]string{
		{"a = <<E\n", "a plain line\n", "E\n"}, {"a = <<-E\n  %{ if x }\n", "  ${x}\n  costs 5$\n", "  %{ endif }\nE\n"},
		{`a = "`, "5$, ", `"`}, {"a = 1\na = <<E\n", "an unfinished line\n", ""},
	} {
		allocated := func(lines int) uint64 {
			src := []byte(c[0] + strings.Repeat(c[1], lines) + c[2])
			if covered := cover(hclsyntax.LexConfig, src, "", hcl.InitialPos, true).covered; strings.Count(string(covered), "\n") > 5 {
				t.Errorf("%q: its lines were left to HCL", c)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, _ = ParseConfig(src, "", hcl.InitialPos)
			_, _ = ParseTemplate(src, "", hcl.InitialPos)
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(1000), allocated(8000); many > 14*few {
			t.Errorf("%q: 8 times the lines take %d times the memory", c, many/few)
		}
	}
}
