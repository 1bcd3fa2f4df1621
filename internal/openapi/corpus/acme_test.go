package corpus

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/command"
)

func (p provider) generate(want command.Outcome, options command.GenerateOptions, says string) {
	p.Helper()
	if output := p.plumb(want, command.Generate, command.Options{Generate: options}); !strings.Contains(output, says) {
		p.Fatalf("the output lacks %q:\n%s", says, output)
	}
}

func (p provider) editMapping(old, replacement string) {
	p.write("plumb.hcl", bytes.Replace(must(os.ReadFile(filepath.Join(p.dir, "plumb.hcl"))), []byte(old), []byte(replacement), 1))
}

// testdata/acme has learned facts, an author's own Go, and tests against a server that behaves as the facts say.
func TestGeneratedProvider(t *testing.T) {
	t.Parallel()
	p := newProvider(t, "../testdata/acme.yaml", "acme")
	if err := os.CopyFS(p.dir, os.DirFS("../testdata/acme")); err != nil {
		t.Fatal(err)
	}
	check := command.GenerateOptions{Check: true}
	p.generate(command.FoundChanges, check, "project_resource_gen.go: stale")
	p.generate(command.Failed, command.GenerateOptions{}, "acme_settings")
	p.generate(command.FoundChanges, check, "settings_resource_gen.go: left over")
	p.generate(command.Succeeded, command.GenerateOptions{AllowBreaking: true}, "settings_resource_gen.go: removed")
	p.generate(command.Succeeded, check, "current")
	p.goCommand("test", ".")

	const block = "resource \"acme_project\" {\n"
	p.editMapping(block, block+"omit = [\"colour\"]\n")
	p.generate(command.Failed, command.GenerateOptions{}, `resource "acme_project" { acme_project has no attribute "colour". Did you mean "color"?`)
	p.editMapping("colour", "color")
	p.generate(command.Failed, command.GenerateOptions{}, "m.Color undefined")
	p.editMapping(`omit = ["color"]`, `attribute "quota" { type = "integer" }`)
	p.generate(command.Succeeded, command.GenerateOptions{}, "project_resource_gen.go: rewritten")
	p.plumb(command.Succeeded, command.Check, command.Options{}, ".")
	p.plumb(command.Succeeded, command.Docs, command.Options{})
	page := string(must(os.ReadFile(filepath.Join(p.dir, "docs/resources/odd_s.md"))))
	if _, body, _ := strings.Cut(page, "\n# "); strings.Contains(body, " <script") || strings.Contains(body, "![") || strings.Contains(body, "javascript") {
		t.Errorf("the document's text became markup:\n%s", page)
	}
}
