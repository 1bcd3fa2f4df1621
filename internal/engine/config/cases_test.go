package config

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var record = flag.Bool("record", false, "with -run TestCLIDiagnostics, write Terraform's diagnostics to the cases in testdata")

// A diagnosticCase is a directory in an archive of testdata. Its file named want holds the
// diagnostics that Terraform gives on its way to a plan.
type diagnosticCase struct {
	name  string
	files map[string]string
	want  *txtar.File
}

func readCases(t testing.TB) (cases []diagnosticCase, archives map[string]*txtar.Archive) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	archives = map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[path] = archive
		files := map[string]string{}
		for i, file := range archive.Files {
			dir, name, _ := strings.Cut(file.Name, "/")
			if name != "want" {
				files[name] = string(file.Data)
				continue
			}
			cases = append(cases, diagnosticCase{strings.TrimSuffix(filepath.Base(path), ".txtar") + "/" + dir, files, &archive.Files[i]})
			files = map[string]string{}
		}
	}
	return cases, archives
}

func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my é config")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func loadText(files map[string]string) (*Config, hcl.Diagnostics) {
	raw := map[string][]byte{}
	for name, text := range files {
		raw[name] = []byte(text)
	}
	return LoadSnapshot(raw)
}

// summarize lists what must match Terraform: each diagnostic's severity, summary and line.
func summarize(diags hcl.Diagnostics) string {
	var lines []string
	for _, diag := range diags {
		text := map[hcl.DiagnosticSeverity]string{hcl.DiagError: "error: ", hcl.DiagWarning: "warning: "}[diag.Severity] + diag.Summary
		if diag.Subject != nil {
			text += " at " + line(*diag.Subject)
		}
		lines = append(lines, text+"\n")
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

func TestDiagnostics(t *testing.T) {
	cases, _ := readCases(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			config, diags := Load(writeFiles(t, c.files))
			if !diags.HasErrors() {
				diags = slices.Concat(diags, config.RemoteState, config.CheckForPlan())
			}
			if got := summarize(diags); got != string(c.want.Data) {
				t.Errorf("got\n%swant\n%s", got, c.want.Data)
			}
			for _, diag := range diags {
				if diag.Detail == "" || strings.Contains(diag.Detail, "%!") {
					t.Errorf("%s has the detail %q", diag.Summary, diag.Detail)
				}
				if diag.Subject != nil && config.Files[diag.Subject.Filename] == nil {
					t.Errorf("%s is in a file that Files lacks", diag)
				}
			}
		})
	}
}

func TestCLIDiagnostics(t *testing.T) {
	cases, archives := readCases(t)
	if *record {
		t.Cleanup(func() {
			for path, archive := range archives {
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := writeFiles(t, c.files)
			diags := terraform(t, dir, "validate")
			if got := summarize(diags); !diags.HasErrors() || strings.Contains(got, "Module not installed") || strings.Contains(got, "error: Missing required provider\n") {
				if diags = terraform(t, dir, "init", "-plugin-dir="+testenv.Mirror(t)); !diags.HasErrors() {
					diags = terraform(t, dir, "plan", "-input=false")
				}
			}
			if got := summarize(diags); *record {
				c.want.Data = []byte(got)
			} else if got != string(c.want.Data) {
				t.Errorf("Terraform says\n%sthe case says\n%s", got, c.want.Data)
			}
		})
	}
}

// terraform runs a command with -json, and returns its diagnostics.
func terraform(t *testing.T, dir string, args ...string) hcl.Diagnostics {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "terraform"), append(args, "-json")...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	out, runErr := cmd.Output()
	type diagnostic struct {
		Severity, Summary string
		Range             *hcl.Range
	}
	var diags hcl.Diagnostics
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var message struct {
			Diagnostic  diagnostic
			Diagnostics []diagnostic
		}
		if err := decoder.Decode(&message); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
		for _, diag := range append(message.Diagnostics, message.Diagnostic) {
			if severity, ok := map[string]hcl.DiagnosticSeverity{"error": hcl.DiagError, "warning": hcl.DiagWarning}[diag.Severity]; ok {
				diags = append(diags, &hcl.Diagnostic{Severity: severity, Summary: diag.Summary, Subject: diag.Range})
			}
		}
	}
	if runErr != nil && !diags.HasErrors() {
		t.Fatalf("%s: %v\n%s", args[0], runErr, out)
	}
	return diags
}
