package plumb_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// compiledFunctions returns how many functions of Plumb's the compiler emits for a package in which
// a declaration is repeated, with NAME for another name each time.
func compiledFunctions(t *testing.T, declaration string, repeats int) int {
	t.Helper()
	source := "package models\nimport (\"context\"; \"github.com/plumb-tf/plumb\")\nvar _ context.Context\n"
	for i := range repeats {
		source += strings.ReplaceAll(declaration, "NAME", fmt.Sprint("Model", i)) + "\n"
	}
	file := filepath.Join(t.TempDir(), "models.go")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	assembly, err := exec.Command("go", "build", "-gcflags=-S", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, assembly)
	}
	return len(regexp.MustCompile(`(?m)^github\.com/plumb-tf/plumb.* STEXT `).FindAll(assembly, -1))
}

// The time and memory that a provider takes to compile follow the number of functions.
func TestCompiledFunctionsForEachModel(t *testing.T) {
	testenv.Slow(t)
	const model = "type NAME struct{ NAME string; Items []struct{ NAME int } }\n"
	for name, c := range map[string]struct {
		declaration string
		most        int
	}{
		"resource": {most: 2, declaration: `type handlerNAME struct{}
			func (handlerNAME) Create(_ context.Context, m NAME) (NAME, error) { return m, nil }
			func (handlerNAME) Read(_ context.Context, m NAME) (NAME, error) { return m, nil }
			func (handlerNAME) Delete(context.Context, NAME) error { return nil }
			var _ = plumb.Resource("NAME", func(int) handlerNAME { return handlerNAME{} })`},
		"untyped builder": {most: 0, declaration: `func (m *NAME) Describe(s *plumb.Schema) { plumb.String(s, &m.NAME).Doc("a"); s.Untyped(&m.Items).MaxLength(1) }`},
		"typed builder":   {most: 225, declaration: `func (m *NAME) Describe(s *plumb.Schema) { plumb.Object(s, m).Doc("a") }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			added := compiledFunctions(t, model+c.declaration, 2) - compiledFunctions(t, model+c.declaration, 1)
			if added > c.most || added == 0 && c.most > 0 {
				t.Errorf("a model adds %d functions, want at most %d", added, c.most)
			}
		})
	}
}

func TestUntypedRefusesWhatNeedsTheType(t *testing.T) {
	type Site struct {
		Zones []Zone
		Home  Zone
	}
	for want, describe := range map[string]func(*plumb.Schema, *Site){
		"Default needs the field's type": func(s *plumb.Schema, m *Site) { s.Untyped(&m.Zones).Default(nil) },
		"Canonical needs the field's type": func(s *plumb.Schema, m *Site) {
			s.Untyped(&m.Zones).Canonical(func(v plumb.Dynamic) plumb.Dynamic { return v })
		},
		"is not a pointer":     func(s *plumb.Schema, m *Site) { s.Untyped(m.Zones).Doc("a") },
		"<nil> given at":       func(s *plumb.Schema, _ *Site) { s.Untyped(nil).Doc("a") },
		"object has no length": func(s *plumb.Schema, m *Site) { s.Untyped(&m.Home).MaxLength(1) },
	} {
		if err := demo(described(describe)).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
