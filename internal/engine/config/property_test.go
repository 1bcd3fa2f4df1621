package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

// A spelling is one argument or nested block in both syntaxes.
type spelling struct{ name, native, json string }

var twins = []struct {
	header  []string
	choices [][]spelling // at most one of each row is used
}{
	{[]string{"variable"}, [][]spelling{
		{{"type", "= list(number)", `"list(number)"`}, {"type", "= set(string)", `"set(string)"`}, {"type", "= any", `"any"`}, {"type", "= list", `"list"`}},
		{{"default", `= [1, "2"]`, `[1, "2"]`}, {"default", "= null", "null"}, {"default", `= ["$${x}"]`, `["${x}"]`}},
		{{"sensitive", "= true", "true"}},
		{{"nullable", `= "false"`, `"false"`}},
		{{"description", `= "größe"`, `"gr\u00f6ße"`}},
	}},
	{[]string{"resource", "a_b"}, [][]spelling{
		{{"count", "= var.n", `"${var.n}"`}, {"for_each", "= local.m", `"${local.m}"`}},
		{{"provider", "= c.d", `"c.d"`}, {"provider", "= C", `"C"`}},
		{{"depends_on", "= [module.m, x.y[0]]", `["module.m", "x.y[0]"]`}},
		{
			{"lifecycle", "{ ignore_changes = all }", `{"ignore_changes": "all"}`},
			{"lifecycle", `{ ignore_changes = [tags["a"]] }`, `{"ignore_changes": ["tags[\"a\"]"]}`},
			{"lifecycle", "{ prevent_destroy = true }", `{"prevent_destroy": true}`},
			{"lifecycle", "{ replace_triggered_by = [x.y[count.index]] }", `{"replace_triggered_by": ["x.y[count.index]"]}`},
		},
		{
			{"provisioner", `"local-exec" { when = destroy }`, `{"local-exec": {"when": "destroy"}}`},
			{"provisioner", `"local-exec" { on_failure = continue }`, `{"local-exec": {"on_failure": "continue"}}`},
		},
	}},
	{[]string{"output"}, [][]spelling{
		{{"value", `= "a${var.b}"`, `"a${var.b}"`}},
		{{"precondition", "{\ncondition = var.ok\nerror_message = \"No.\"\n}", `{"condition": "${var.ok}", "error_message": "No."}`}},
	}},
}

func drawTwins(t *rapid.T) (native, inJSON string) {
	var blocks []string
	for range rapid.IntRange(1, 3).Draw(t, "blocks") {
		kind := rapid.SampledFrom(twins).Draw(t, "kind")
		header := append(slices.Clone(kind.header), rapid.SampledFrom([]string{"a", "b", "c-1", "é"}).Draw(t, "name"))
		native += header[0] + ` "` + strings.Join(header[1:], `" "`) + "\" {\n"
		body := map[string]json.RawMessage{}
		for _, row := range kind.choices {
			if i := rapid.IntRange(0, len(row)).Draw(t, "choice"); i < len(row) {
				native += row[i].name + " " + row[i].native + "\n"
				body[row[i].name] = json.RawMessage(row[i].json)
			}
		}
		native += "}\n"
		text, err := json.MarshalIndent(body, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		blocks = append(blocks, `{"`+strings.Join(header, `": {"`)+`": `+string(text)+strings.Repeat("}", len(header)))
	}
	return native, "[" + strings.Join(blocks, ",\n") + "]"
}

// describe writes out what a file declares or, if it has errors, their summaries.
func describe(name, text string) string {
	config, diags := loadText(map[string]string{name: text})
	var lines []string
	for _, diag := range diags {
		lines = append(lines, diag.Summary)
	}
	refs := func(exprs ...hcl.Expression) (all []string) {
		for _, expr := range exprs {
			if expr != nil {
				all = append(all, fmt.Sprint(references(expr)))
			}
		}
		return all
	}
	if !diags.HasErrors() {
		for _, v := range config.Root.Variables {
			value := "required"
			if v.Default != cty.NilVal {
				value = v.Default.GoString()
			}
			lines = append(lines, fmt.Sprintln(v.Name, v.Type.GoString(), value, v.Sensitive, v.Nullable, v.ParsesAsHCL, v.Description))
		}
		for _, o := range config.Root.Outputs {
			lines = append(lines, fmt.Sprintln(o.Name, refs(o.Expr), len(o.Preconditions)))
		}
		for _, r := range config.Root.Resources {
			lines = append(lines, fmt.Sprintln(r.Addr, r.KeyKind(), refs(r.Count, r.ForEach), r.Provider, len(r.DependsOn),
				r.IgnoreAll, len(r.IgnoreChanges), r.PreventDestroy, refs(r.ReplaceTriggeredBy...)))
			for _, p := range r.Provisioners {
				lines = append(lines, fmt.Sprintln(r.Addr, p.AtDestroy, p.ContinueOnFailure))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func fromWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestTwinsLoadAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		native, inJSON := drawTwins(t)
		want := describe("main.tf", native)
		for _, got := range []string{describe("main.tf.json", inJSON), describe("main.tf", fromWindows(native)), describe("main.tf.json", fromWindows(inJSON))} {
			if got != want {
				t.Fatalf("%s\n%s\ngot\n%s\nwant\n%s", native, inJSON, got, want)
			}
		}
	})
}

func TestWindowsFilesHaveTheSameDiagnostics(t *testing.T) {
	cases, _ := readCases(t)
	for _, c := range cases {
		_, want := loadText(c.files)
		for name, text := range c.files {
			c.files[name] = fromWindows(text)
		}
		_, got := loadText(c.files)
		equal(t, c.name, summarize(got), summarize(want))
	}
}

var word = regexp.MustCompile(`"[^"\n]*"|[\w.]+|(?s:.)`)

func TestMutatedFilesNeverPanic(t *testing.T) {
	cases, _ := readCases(t)
	odd := []string{"", "null", "[]", "{}", `""`, "1.5", "true", "var.x", "f()", "a[b]", "(null)", `"${`, "}", "\n", "=", "\xff", "[for a in b : a]", "true ? null : \"\"", "1/0"}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			files := maps.Clone(cases[rapid.IntRange(0, len(cases)-1).Draw(t, "case")].files)
			name := rapid.SampledFrom(names(files)).Draw(t, "file")
			words := append(word.FindAllString(files[name], -1), "")
			for range rapid.IntRange(1, 3).Draw(t, "edits") {
				words[rapid.IntRange(0, len(words)-1).Draw(t, "at")] = rapid.SampledFrom(slices.Concat(odd, words)).Draw(t, "with")
			}
			files[name] = strings.Join(words, "")
			config, diags := loadText(files)
			if !diags.HasErrors() {
				diags = config.CheckForPlan()
			}
			for _, diag := range diags {
				if at := diag.Subject; at != nil && at.Filename != "" && config.Files[at.Filename] == nil || diag.Summary == "" {
					t.Fatalf("%v, from\n%s", diag, files[name])
				}
			}
		}
	})
}
