package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// unpack reads an archive whose text before the first file is main.tf.
func unpack(text string) map[string]string {
	archive := txtar.Parse([]byte(text))
	files := map[string]string{"main.tf": string(archive.Comment)}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func mustLoad(t *testing.T, archive string) *Config {
	t.Helper()
	config, diags := loadText(unpack(archive))
	if diags.HasErrors() {
		t.Fatal(diags.Errs())
	}
	return config
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func asJSON(v cty.Value) string {
	text, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	if err != nil {
		return v.GoString()
	}
	return string(text)
}

func evaluated(expr hcl.Expression) string {
	v, _ := expr.Value(nil)
	return asJSON(v)
}

func TestEachCallHasItsOwnDeclarations(t *testing.T) {
	config := mustLoad(t, `
module "a" { source = "./x/../m/" }
module "b" { source = "./m" }
-- m/main.tf --
variable "v" { default = 1 }
check "c" {
  data "d" "d" {}
  assert {
    condition     = data.d.d.ok
    error_message = "No."
  }
}
`)
	a, b := config.Modules["module.a"], config.Modules["module.b"]
	if a.Variables["v"] == b.Variables["v"] || a.Checks["c"].Asserts[0].Test != b.Checks["c"].Asserts[0].Test {
		t.Error("two calls should share their syntax, and nothing else")
	}
	for _, m := range []*Module{a, b} {
		data := m.Resources[addr.Resource{Mode: addr.Data, Type: "d", Name: "d"}]
		if m.Dir != "m" || m.Parent != config.Root || m.Call.Module != m || m.Checks["c"].Data != data || data.Check != m.Checks["c"] || data.Addr.Module != m.Path {
			t.Errorf("%s is linked wrongly: %+v", m.Path, m)
		}
	}
}

func TestSnapshotFollowsLinksAndParents(t *testing.T) {
	dir := writeFiles(t, unpack(`
-- root/main.tf --
module "linked" { source = "./link" }
module "empty" { source = "../empty" }
-- lib/m/main.tf --
module "sibling" { source = "../n" }
-- lib/n/main.tf --
-- empty/notes.txt --
`))
	if err := os.Symlink(filepath.Join("..", "lib", "m"), filepath.Join(dir, "root", "link")); err != nil {
		t.Skip(err)
	}
	config, diags := Load(filepath.Join(dir, "root"))
	files := map[string][]byte{}
	for name, file := range config.Files {
		files[name] = file.Bytes
	}
	copied, more := LoadSnapshot(files)
	equal(t, "diagnostics", summarize(append(diags, more...)), "")
	for _, c := range []*Config{config, copied} {
		dirs := map[addr.Module]string{}
		for path, module := range c.Modules {
			dirs[path] = module.Dir
		}
		equal(t, "directories", dirs, map[addr.Module]string{"": ".", "module.empty": "../empty", "module.linked": "../lib/m", "module.linked.module.sibling": "../lib/n"})
		equal(t, "files", slices.Sorted(maps.Keys(c.Files)), []string{"../lib/m/main.tf", "../lib/n/main.tf", "link/.link", "main.tf"})
	}
}

func TestEmpty(t *testing.T) {
	config, diags := Load(writeFiles(t, map[string]string{"notes.txt": "", "m/main.tf": ""}))
	equal(t, "no files", []bool{config.Empty(), len(diags) == 0}, []bool{true, true})
	equal(t, "an empty file", mustLoad(t, "").Empty(), false)
	config, diags = Load(filepath.Join(t.TempDir(), "absent"))
	equal(t, "no directory", summarize(diags), "error: Failed to read module directory\n")
	equal(t, "its root", config.Root != nil, true)
}

// These are Plumb's own diagnostics, or Terraform's with a detail that matters.
func TestMessages(t *testing.T) {
	for _, test := range []struct{ archive, want, detail string }{
		{"terraform {\n state_store \"a\" {}\n}", "error: Unsupported block type at main.tf:2", elsewhere},
		{`module "m" { source = "acme/network/aws" }`, "error: Module not installed at main.tf:1", "Run `terraform init` or `tofu init`"},
		{"module \"m\" { source = \"a/b/c\" }\n-- .terraform/modules/modules.json --\n{", "error: Failed to read module manifest", ".terraform/modules/modules.json"},
		{"terraform {\n backend \"s4\" {}\n}", "error: Unsupported backend type at main.tf:2", `Did you mean "s3"?`},
		{`module "m" { source = "modules/m" }`, "error: Invalid module source address at main.tf:1", `Did you mean "./modules/m"?`},
		{`module "m" { source = null }`, "error: Incorrect value type at main.tf:1", "is a string"},
		{`module "m" { source = "./absent" }`, "error: Unreadable module directory at main.tf:1", "directory absent"},
		{"module \"m\" { source = \"./m\" }\n-- m/main.tf --\nmodule \"up\" { source = \"../\" }", "error: Module calls itself at m/main.tf:1", ". -> m -> ."},
		{"module \"m\" { source = \"./m\" }\n-- m/main.tf --\nimport {\n to = a.b\n id = 1\n}", "warning: Import block is ignored at m/main.tf:1", "root module"},
		{`removed { from = ephemeral.a.b }`, "error: Resource instance keys not allowed at main.tf:1", "An ephemeral resource has no object"},
		{"terraform {\n required_providers {\n a = { source = \"x/y\" }\n b = { source = \"x/y\" }\n}\n}", "warning: Duplicate required provider at main.tf:4", "as a and as b"},
		{"locals {\n x = {\n  rule {\n  }\n }\n}", "error: Missing key/value separator at main.tf:3", "rule = [{ ... }, { ... }]"},
		{"locals {\n x = [rule {}]\n}", "error: Missing item separator at main.tf:2", "rule = { ... }"},
		{"locals {\n x = {\n  dynamic \"rule\" {\n  }\n }\n}", "error: Missing key/value separator at main.tf:3", "rule = [for "},
		{"locals {\n x = { a 1 }\n}", "error: Missing key/value separator at main.tf:2", "Expected an equals sign"},
		{"variable \"region\" {}\n-- override.tf --\nvariable \"regoin\" {}", "error: Missing base variable declaration to override at override.tf:1", `Did you mean "region"?`},
		{"\xff\xfe#\x00", "error: Invalid character encoding at main.tf:1", "UTF-16"},
		{"# A comment.\rvariable \"v\" {}\r", "error: Invalid character at main.tf:1", "carriage return"},
		{"\x00#\x00\n", "error: Invalid character encoding at main.tf:1", "UTF-16"},
		{"-- a.tf.json --\n{\n\"//\": \"caf\xe9\"}", "error: Invalid character encoding at a.tf.json:2", "Save the file as UTF-8"},
	} {
		_, diags := Load(writeFiles(t, unpack(test.archive)))
		if got := summarize(diags); got != test.want+"\n" || !strings.Contains(diags[0].Detail, test.detail) {
			t.Errorf("%s\ngot %v\nwant %s, with %q", test.archive, []*hcl.Diagnostic(diags), test.want, test.detail)
		}
	}
}
