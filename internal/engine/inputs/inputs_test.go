package inputs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

const module = `
variable "a" { default = null }
variable "b" { default = null }
variable "text" {
  type    = string
  default = null
}
variable "any" {
  type    = any
  default = null
}
variable "secret" {
  type      = any
  default   = null
  sensitive = true
}
`

type scenario struct {
	files   map[string]string
	environ []string
	flags   []string
	want    string // the diagnostics, then without errors the values
}

func file(text string) map[string]string { return map[string]string{"terraform.tfvars": text} }

var scenarios = map[string]scenario{
	"environment": {environ: []string{"TF_VAR_a=x=y", "TF_VAR_any=[1]", "TF_VAR_undeclared=1", "TF_VAR_text="}, want: `{"a":"x=y","any":[1],"text":""}`},
	"automatic files": {
		environ: []string{"TF_VAR_a=0"},
		files: map[string]string{
			"terraform.tfvars": "a = 1\nb = 1\nany = 1", "terraform.tfvars.json": `{"b": 2, "any": 2, "text": "2"}`,
			"a.auto.tfvars.json": `{"any": "${3}", "text": "3"}`, "b.auto.tfvars": `text = "4"`, "other.tfvars": "a = 5",
		},
		want: `{"a":1,"any":"${3}","b":2,"text":"4"}`,
	},
	"flags in order": {
		files: map[string]string{"z.auto.tfvars": `text = "0"`, "my vars": "a = 2\nb = 2"},
		flags: []string{"-var=a=1", "-var-file=my vars", "-var=b=3", "-var=text=[4]"}, want: `{"a":2,"b":"3","text":"[4]"}`,
	},
	"CRLF and BOM":       {files: file("\uFEFFa = \"é\"\r\nb = 1\r\n"), want: `{"a":"é","b":1}`},
	"overridden mistake": {files: map[string]string{"v": "a = nope"}, flags: []string{"-var-file=v", "-var=any=[", "-var=a=1", "-var=any=2"}, want: `{"a":"1","any":2}`},
	"no equals sign":     {flags: []string{"-var=a"}, want: "error: Invalid -var option\n"},
	"space":              {flags: []string{"-var=a =1"}, want: "error: Invalid -var option\n"},
	"unclosed":           {flags: []string{"-var=any=["}, want: "error: Missing expression at <value for var.any>:1\n"},
	"bare word":          {environ: []string{"TF_VAR_any=word"}, want: "error: Variables not allowed at <value for var.any>:1\n"},
	"function":           {files: file("\na = upper(\"x\")"), want: "error: Function calls not allowed at terraform.tfvars:2\n"},
	"undeclared flag":    {flags: []string{"-var=c=1"}, want: "error: Value for undeclared variable\n"},
	"undeclared in file": {files: file("c = nope\nd = 1"), want: "warning: Value for undeclared variable\n{}"},
	"many undeclared":    {files: file("c = 1\nd = 1\ne = 1"), want: "warning: Value for undeclared variable\nwarning: Values for undeclared variables\n{}"},
	"absent file":        {flags: []string{"-var-file=absent"}, want: "error: Failed to read variables file\n"},
	"directory":          {flags: []string{"-var-file=."}, want: "error: Failed to read variables file\n"},
	"declaration":        {files: file(`variable "a" {}`), want: "error: Variable declaration in .tfvars file at terraform.tfvars:1\n"},
	"block":              {files: file(`a {}`), want: "error: Unexpected \"a\" block at terraform.tfvars:1\n"},
	"set twice":          {files: file("a = 1\na = 2"), want: "error: Attribute redefined at terraform.tfvars:2\n"},
	"JSON array":         {files: map[string]string{"v.json": "[]"}, flags: []string{"-var-file=./v.json"}, want: "error: Incorrect JSON value type at ./v.json:1\n"},
}

func (s scenario) write(t *testing.T) string {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("main.tf", module)
	for name, text := range s.files {
		write(name, text)
	}
	return dir
}

func (s scenario) collect(t *testing.T) (map[string]config.Input, map[string]*hcl.File, hcl.Diagnostics) {
	dir := s.write(t)
	loaded, diags := config.Load(dir)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	var flags []Flag
	for _, flag := range s.flags {
		name, text, _ := strings.Cut(flag, "=")
		flags = append(flags, Flag{File: name == "-var-file", Text: text})
	}
	return Collect(dir, loaded.Root, s.environ, flags)
}

func diagnosticLine(severity, summary string, at *hcl.Range) string {
	if at == nil {
		return fmt.Sprintf("%s: %s\n", severity, summary)
	}
	return fmt.Sprintf("%s: %s at %s:%d\n", severity, summary, at.Filename, at.Start.Line)
}

func (s scenario) check(t *testing.T, lines []string, values func() ([]byte, error)) {
	t.Helper()
	slices.Sort(lines)
	got := strings.Join(slices.Compact(lines), "")
	if !strings.HasPrefix(got, "error") {
		text, err := values()
		if err != nil {
			t.Fatal(err)
		}
		got += string(text)
	}
	if got != s.want {
		t.Errorf("got\n%s\nwant\n%s", got, s.want)
	}
}

func TestCollect(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			inputs, _, diags := s.collect(t)
			var lines []string
			for _, diag := range diags {
				lines = append(lines, diagnosticLine(map[bool]string{true: "error", false: "warning"}[diag.Severity == hcl.DiagError], diag.Summary, diag.Subject))
			}
			values := map[string]cty.Value{}
			for name, input := range inputs {
				values[name] = input.Value
			}
			s.check(t, lines, ctyjson.SimpleJSONValue{Value: cty.ObjectVal(values)}.MarshalJSON)
		})
	}
}

func TestCLICollect(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			dir := s.write(t)
			run := func(args ...string) ([]byte, error) {
				cmd := exec.CommandContext(t.Context(), testenv.Program(t, "terraform"), args...)
				cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), s.environ, []string{"CHECKPOINT_DISABLE=1"})
				return cmd.Output()
			}
			out, _ := run(append([]string{"plan", "-json", "-input=false", "-out=plan"}, s.flags...)...) // a failure shows in the diagnostics
			var lines []string
			for text := range bytes.Lines(out) {
				var message struct {
					Diagnostic *struct {
						Severity, Summary string
						Range             *hcl.Range
					}
				}
				if err := json.Unmarshal(text, &message); err != nil {
					t.Fatalf("%v: %s", err, text)
				}
				if diag := message.Diagnostic; diag != nil {
					lines = append(lines, diagnosticLine(diag.Severity, diag.Summary, diag.Range))
				}
			}
			s.check(t, lines, func() ([]byte, error) {
				out, err := run("show", "-json", "plan")
				if err != nil {
					return nil, err
				}
				var plan struct {
					Variables map[string]struct{ Value any }
				}
				if err := json.Unmarshal(out, &plan); err != nil {
					return nil, err
				}
				values := map[string]any{}
				for name, v := range plan.Variables {
					if v.Value != nil {
						values[name] = v.Value
					}
				}
				return json.Marshal(values)
			})
		})
	}
}

func TestSources(t *testing.T) {
	inputs, files, _ := scenario{files: file("\nb = 1"), environ: []string{"TF_VAR_a=1"}, flags: []string{"-var=text=1"}}.collect(t)
	got := fmt.Sprintln(inputs["a"].Source, inputs["a"].Range == nil, inputs["b"].Source, inputs["b"].Range, inputs["text"].Source, files["terraform.tfvars"] != nil)
	if want := "TF_VAR_a true terraform.tfvars terraform.tfvars:2,5-6 the -var flag true\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestSecretsReachNoMessage(t *testing.T) {
	cases := []scenario{
		{flags: []string{"-var=hunter2"}},
		{files: map[string]string{"terraform.tfvars.json": `{"secret": hunter2}`}},
		{files: file("secret = \"hunter2\"\na = nope")},
	}
	for _, text := range []string{`hunter2`, `"hunter2`, `hunter2()`, `"%{hunter2}"`, `{a = 1}.hunter2`, "1\nhunter2 {}", `{for k in [1, 2] : "hunter2" => k}`} {
		cases = append(cases, scenario{files: file("secret = " + text)}, scenario{flags: []string{"-var=secret=" + text}})
	}
	for _, s := range cases {
		_, files, diags := s.collect(t)
		if !diags.HasErrors() || len(files) > 0 || strings.Contains(fmt.Sprint(diags.Errs()), "hunter2") {
			t.Errorf("%v gives %v, and %d files to show", s, diags.Errs(), len(files))
		}
	}
}
