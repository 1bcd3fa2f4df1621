package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/internal/workspace"
)

const before = `
resource "terraform_data" "kept" { input = toset([1.5]) }
resource "terraform_data" "updated" { input = { a = ["x", sensitive("y")] } }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "deleted" { count = 1 }
resource "terraform_data" "old" {}
output "kept" { value = tolist(["a"]) }
output "dropped" { value = 1 }`

const after = `
resource "terraform_data" "kept" { input = toset([1.5]) }
resource "terraform_data" "updated" { input = { a = ["x", sensitive("z")] } }
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "deleted" { count = 0 }
resource "terraform_data" "new" {}
resource "terraform_data" "imported" {}
resource "terraform_data" "created" { input = tomap({ id = terraform_data.replaced.id }) }
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
import {
  to = terraform_data.imported
  id = "7"
}
output "kept" { value = tolist(["a"]) }
output "secret" {
  value     = "s"
  sensitive = true
}`

func spell(p *Plan) (lines []string) {
	paths := func(list []cty.Path) (texts []string) {
		for _, path := range list {
			texts = append(texts, schema.FormatPath(path))
		}
		return texts
	}
	for _, c := range p.Changes {
		lines = append(lines, fmt.Sprintf("%s from %s: %v %s %q %q, %#v to %#v, secret %v", c.Addr, c.Previous, c.Action, c.Reason, c.ImportID,
			paths(c.ReplacePaths), c.Before, cty.UnknownAsNull(c.After), strings.Contains(fmt.Sprint(paths(c.AfterSensitive)), "input.a[1]")))
	}
	for _, o := range p.Outputs {
		lines = append(lines, fmt.Sprintf("%s: %v, %#v to %#v, secret %q", o.Name, o.Action, o.Before, o.After, paths(o.AfterSensitive)))
	}
	return lines
}

func TestCLIPlanFileReadsAsTheEnginePlans(t *testing.T) {
	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli, err := NewCLI(testenv.Program(t, name), Engine{Dir: t.TempDir(), Activity: NewActivity()})
			if err != nil {
				t.Fatal(err)
			}
			plan := func(d Driver, text string, stored *state.State) *Plan {
				loaded, _ := workspace.Parse(map[string]string{"main.tf": text})
				p, trace := d.Plan(t.Context(), Job{Config: loaded, State: stored})
				if trace.Failed() {
					t.Fatal(Describe(trace.Diagnostics, nil))
				}
				return p
			}
			stored, _ := cli.Apply(t.Context(), plan(cli, before, state.New()))
			if diff := cmp.Diff(spell(plan(cli.Engine, after, stored)), spell(plan(cli, after, stored))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func FuzzPlanEntry(f *testing.F) {
	f.Add([]byte("\x08\x03\x12\x03\x0a\x01\xc0\x1a\x07\x0a\x05\x12\x03\x0a\x01\x01"))
	f.Fuzz(func(_ *testing.T, encoded []byte) { _, _ = readDiff(encoded, cty.String) })
}

func TestOldOrForeignProgramIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	for printed, want := range map[string]string{
		"Terraform v1.3.10":                     "is Terraform v1.3.10, and plumbtest needs 1.4 or later",
		"Terraform v0.15.5":                     "needs 1.4 or later",
		"Python 3.12.1":                         "names no release of Terraform or OpenTofu",
		"Terraform v1.4.0":                      "<nil>",
		"Switching version\nOpenTofu v2.0.0-rc": "<nil>",
	} {
		program := filepath.Join(t.TempDir(), "terraform")
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho '"+printed+"'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		if _, err := NewCLI(program, Engine{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", printed, err, want)
		}
	}
}
