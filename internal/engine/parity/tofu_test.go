package parity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// applied returns a directory that a CLI has applied, with Plumb to run what follows.
func applied(t *testing.T, cli, files string) *workspace {
	w := newWorkspace(t, testenv.Program(t, cli), txtar.Parse([]byte(files)))
	w.expect(0, "", "apply", "-auto-approve")
	w.binary = testenv.Engine(t)
	return w
}

func only(name, text string) *txtar.Archive {
	return &txtar.Archive{Files: []txtar.File{{Name: name, Data: []byte(text)}}}
}

// expect runs a command with -json, and wants its exit status and a part of what it prints.
func (w *workspace) expect(status int, text, verb string, args ...string) {
	w.t.Helper()
	out, got := w.run(append([]string{verb, "-json"}, args...)...)
	if got != status || !strings.Contains(string(out), text) {
		w.t.Fatalf("%s %s exits %d, want %d and %q:\n%s", verb, args, got, status, text, out)
	}
}

func TestCLITofuFilesAreReadAsOpenTofuReadsThem(t *testing.T) {
	t.Parallel()
	w := applied(t, "tofu", `
-- main.tf --
resource "terraform_data" "shadowed" {}
-- main.tofu --
terraform {
  required_version = "~> 1.11.0"
  backend "local" { path = "elsewhere.tfstate" }
}
module "m" { source = "./m" }
resource "terraform_data" "a" { input = "base" }
-- main.tf.json --
{"resource": {"terraform_data": {"beside": {}}}}
-- more.tf.json --
{"resource": {"terraform_data": {"shadowed_json": {}}}}
-- more.tofu.json --
{"resource": {"terraform_data": {"b": {"input": "${terraform_data.a.input}"}}}}
-- a_override.tofu --
resource "terraform_data" "a" { input = "first" }
-- override.tf --
resource "terraform_data" "a" { triggers_replace = "shadowed" }
-- override.tofu --
resource "terraform_data" "a" { input = "last" }
-- .hidden.tofu --
not HCL
-- m/main.tf --
not HCL
-- m/main.tofu --
resource "terraform_data" "inner" {}
-- @edited/m/main.tofu --
resource "terraform_data" "added" {}
removed { from = terraform_data.inner }
`)
	w.expect(0, "", "plan", "-detailed-exitcode")
	w.edit("@edited/")
	w.expect(0, `"action":"remove"`, "plan", "-out=tfplan")
	w.must(os.Rename(filepath.Join(w.dir, "m"), filepath.Join(w.dir, "away")))
	w.expect(0, "1 added, 0 changed, 0 destroyed", "apply", "tfplan")
	w.must(os.Rename(filepath.Join(w.dir, "away"), filepath.Join(w.dir, "m")))
	w.binary = testenv.Program(t, "tofu")
	w.expect(0, "", "plan", "-detailed-exitcode")
}

func TestCLITofuFilesDestroyNothingThatTerraformKeeps(t *testing.T) {
	const kept = "resource \"terraform_data\" \"a\" {\ncount = 2\ntriggers_replace = local.v\n}\n"
	for name, files := range map[string]string{
		"block":    "-- main.tofu --\n",
		"instance": "-- main.tofu --\n" + strings.Replace(kept, "2", "1", 1),
		"value":    "-- values.tofu --\nlocals { v = 2 }",
		"override": "-- override.tofu --\nlocals { v = 2 }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied(t, "terraform", "-- main.tf --\n"+kept+"-- values.tf --\nlocals { v = 1 }\n"+files)
			w.expect(1, "The .tf and .tofu files disagree", "apply", "-auto-approve")
			w.binary = testenv.Program(t, "terraform")
			w.expect(0, "", "plan", "-detailed-exitcode")
		})
	}
	t.Run("variable that only Terraform sees", func(t *testing.T) {
		w := applied(t, "terraform", "-- main.tf --\nvariable \"v\" {}\nresource \"terraform_data\" \"a\" {}\n-- main.tofu --\n-- terraform.tfvars --\nv = 1")
		w.expect(1, "The .tf and .tofu files disagree", "plan")
	})
	t.Run("both destroy", func(t *testing.T) {
		w := applied(t, "terraform", "-- main.tf --\n"+kept+"-- main.tofu --\n"+kept+"-- v.tf --\nlocals { v = 1 }\n-- @2/v.tf --\nlocals { v = 2 }")
		w.edit("@2/")
		w.expect(0, "2 added, 0 changed, 2 destroyed", "apply", "-auto-approve")
	})
}

func TestCLIRemovedBlockThatOpenTofuReadsOtherwiseIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, testenv.Program(t, "tofu"), txtar.Parse([]byte(`providers
-- main.tf --
resource "null_resource" "a" {}
-- @removed/main.tf --
removed { from = null_resource.a }
`)))
	w.expect(0, "", "apply", "-auto-approve")
	w.edit("@removed/")
	w.expect(0, `"action":"remove"`, "plan")
	w.binary = testenv.Engine(t)
	w.edit("@removed/")
	w.expect(1, "Ambiguous removed block", "plan")
}

func TestWhatOnlyOpenTofuRunsIsRefused(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.tofu", "terraform {\nencryption {}\n}", "does not support encryption"},
		{"a.tofu", "resource \"terraform_data\" \"a\" {\nlifecycle { enabled = false }\n}", "Unsupported argument"},
		{"a.tofu", "module \"m\" {\nsource = \"./m\"\nlifecycle { enabled = false }\n}", "Reserved block type"},
		{"a.tofu", "provider \"terraform\" {\nalias = \"a\"\nfor_each = {}\n}", "Reserved argument name"},
		{"a.tofu", "terraform {\nbackend \"local\" { path = local.p }\n}\nlocals { p = \"p\" }", "Variables not allowed"},
		{"a.tofu", `output "o" { value = try(tofu.workspace, "") }`, "Reference to undeclared resource"},
		{"a.tofu", `output "o" { value = try(urldecode("a"), "") }`, "Only OpenTofu has"},
		{"a.tofu.json", `{"output": {"o": {"value": "${try(urldecode(\"a\"), 1)}"}}}`, "Only OpenTofu has"},
	} {
		newWorkspace(t, testenv.Engine(t), only(c.name, c.text)).expect(1, c.want, "plan")
	}
}
