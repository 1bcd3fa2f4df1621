package openapi

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
)

const acme = "testdata/acme.yaml"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t testing.TB, dir, name string, content []byte) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// started writes a new provider, with each file as edit returns it.
func started(t *testing.T, document string, edit func([]byte) []byte) *Project {
	dir := t.TempDir()
	for name, content := range must(New(document, "acme", "example.com/you/acme")).Files {
		write(t, dir, name, edit(content))
	}
	return must(Load(dir))
}

func pending(p *Project) (paths []string) {
	for _, f := range must(p.Changes()).Files {
		paths = append(paths, f.Path)
	}
	return paths
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	if !reflect.DeepEqual(must(New(acme, "acme", "a/b/c")).Files, must(New(acme, "acme", "a/b/c")).Files) {
		t.Error("two runs differ")
	}
	asOnWindows := func(content []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(withUnixLines(content), []byte("\n"), []byte("\r\n"))...)
	}
	for _, edit := range []func([]byte) []byte{bytes.Clone, asOnWindows} {
		if paths := pending(started(t, acme, edit)); paths != nil {
			t.Errorf("a new provider is not current: %q", paths)
		}
	}
}

func TestOnlyGeneratedFilesAreTouched(t *testing.T) {
	p := started(t, acme, bytes.Clone)
	own := []string{"mine_gen.go", "examples/resources/acme_role/resource.tf", "examples/resources/acme_server/resource.tf"}
	for _, name := range own {
		write(t, p.Dir, name, []byte("mine"))
	}
	if paths := pending(p); paths != nil {
		t.Errorf("edits made these stale: %q", paths)
	}
	p.Learned.Resources["acme_role"] = &learned.Resource{Reason: "it <failed>"}
	want := []string{
		reportFile, "provider_gen.go", "role_resource_gen.go",
		"examples/data-sources/acme_role/data-source.tf", "examples/resources/acme_role/import.sh", sumsFile,
	}
	if paths := pending(p); !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
	if err := must(p.Changes()).Write(); err != nil || pending(p) != nil {
		t.Fatalf("%v; still stale: %q", err, pending(p))
	}
	for _, name := range own {
		if got := string(must(os.ReadFile(filepath.Join(p.Dir, name)))); got != "mine" {
			t.Errorf("%s became %s", name, got)
		}
	}
	if report := must(os.ReadFile(filepath.Join(p.Dir, reportFile))); !bytes.Contains(report, []byte("`acme_role`: not verified: it \\<failed\\>. It is not served.")) {
		t.Errorf("the report lacks the reason:\n%s", report)
	}

	write(t, p.Dir, "server_resource_gen.go", []byte("package main"))
	if _, err := p.Changes(); err == nil || !strings.Contains(err.Error(), "server_resource_gen.go") {
		t.Errorf("a file of the author's would be overwritten: %v", err)
	}
}

func TestReferredFilesAreCopied(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "specs/v1/main.json", []byte(`{"openapi": "3.0.0", "paths": {"/settings": {"$ref": "../shared/acme.yaml#/paths/~1settings"}}}`))
	write(t, dir, "specs/shared/acme.yaml", must(os.ReadFile(acme)))
	p := started(t, filepath.Join(dir, "specs/v1/main.json"), bytes.Clone)
	if p.Mapping.Provider.Document != "openapi/v1/main.json" || must(p.Model()).Resource("acme_settings") == nil {
		t.Errorf("the copy at %s lacks the resource", p.Mapping.Provider.Document)
	}
}

func TestAFileThatIsNotCopiedLeavesTheProviderCurrent(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "api/acme.yaml", must(os.ReadFile(acme)))
	write(t, dir, "api/main.yaml", []byte(`{openapi: 3.0.0, paths: {/settings: {$ref: "acme.yaml#/paths/~1settings"}, /keys: {$ref: keys.json}}}`))
	write(t, dir, "credentials.json", []byte(`{"token": "hunter2"}`))
	if err := os.Symlink("../credentials.json", filepath.Join(dir, "api/keys.json")); err != nil {
		t.Skip(err)
	}
	start := must(New(filepath.Join(dir, "api/main.yaml"), "acme", "a/b/c"))
	if summary := start.Report.Summary(); start.Files["openapi/keys.json"] != nil || !strings.Contains(summary, "neither used nor copied") {
		t.Errorf("the file is copied, or the reason is missing:\n%s", summary)
	}
	if paths := pending(started(t, filepath.Join(dir, "api/main.yaml"), bytes.Clone)); paths != nil {
		t.Errorf("a new provider is not current: %q", paths)
	}
}

// Each level holds the next twice, and the last holds the first.
func TestEndlessObjectsAreBounded(t *testing.T) {
	document := `swagger: "2.0"
paths:
  /things: {post: {parameters: [{in: body, schema: {$ref: "#/l0"}}]}}
  /things/{id}: {get: {responses: {200: {schema: {$ref: "#/l0"}}}}, delete: {}}
`
	for i := range 40 {
		next := fmt.Sprintf(`{$ref: "#/l%d"}`, (i+1)%40)
		document += fmt.Sprintf("l%d: {properties: {id: {type: string}, a: %s, b: %[2]s, c: {items: %[2]s}, d: {additionalProperties: %[2]s}}}\n", i, next)
	}
	dir := t.TempDir()
	write(t, dir, "api.yaml", []byte(document))
	if source := must(New(filepath.Join(dir, "api.yaml"), "acme", "a/b/c")).Files["thing_resource_gen.go"]; len(source) == 0 || len(source) > 200_000 {
		t.Errorf("the resource has %d bytes", len(source))
	}
}

// FuzzNew holds the draft to being a valid mapping, and each file to its language.
func FuzzNew(f *testing.F) {
	f.Add(must(os.ReadFile(acme)))
	f.Fuzz(func(t *testing.T, document []byte) {
		dir := t.TempDir()
		write(t, dir, "api.yaml", document)
		start, err := New(filepath.Join(dir, "api.yaml"), "acme", "a/b/c")
		if err != nil && !strings.HasPrefix(err.Error(), dir) {
			t.Fatalf("the error is not the document's: %v", err)
		}
		for name, content := range start.Files {
			switch filepath.Ext(name) {
			case ".go":
				must(parser.ParseFile(token.NewFileSet(), name, content, 0))
			case ".tf":
				if _, diags := hclsyntax.ParseConfig(content, name, hcl.InitialPos); diags.HasErrors() {
					t.Fatalf("%v\n%s", diags, content)
				}
			}
		}
	})
}
