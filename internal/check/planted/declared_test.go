package planted

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/plumbtest"
)

// project has the declarations by which an import rightly differs from what was applied.
type project struct {
	Name   string            `tf:",replace"`
	Labels map[string]string `tf:",optional"`
	Users  []string          `tf:",optional"`
	Policy string            `tf:",optional"`
	Hosts  []string          `tf:",optional"`
	Masked bool
	Value  string
	Target string
	Seed   string `tf:",optional,noread"`
}

func (p *project) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &p.Name))
	plumb.Map(s, &p.Labels).IgnoreExtraKeys("it is uid", func(key string) bool { return key == "uid" })
	plumb.List(s, &p.Users).IgnoreExtra()
	plumb.String(s, &p.Policy).JSON().IgnoreExtra()
	plumb.List(s, &p.Hosts).DropNulls()
	plumb.String(s, &p.Value).NoReadIf(plumb.Is(s, &p.Masked, true))
	plumb.EquivalentGiven(s, &p.Target, &p.Name, func(name, asked, got string) bool { return got == name+"/"+asked })
}

type projects struct {
	stored  *sync.Map
	misread func(*project) // after an import
}

func (h projects) Create(_ context.Context, p project) (project, error) {
	p.Labels = maps.Collect(maps.All(p.Labels))
	p.Labels["uid"] = "7"
	if !slices.Contains(p.Users, "root") {
		p.Users = append(slices.Clone(p.Users), "root")
	}
	if p.Policy == `{"a":1}` {
		p.Policy = `{"a":1,"uid":7}`
	}
	p.Seed = ""
	if p.Masked {
		p.Value = ""
	}
	if !strings.HasPrefix(p.Target, p.Name+"/") {
		p.Target = p.Name + "/" + p.Target
	}
	h.stored.Store(p.Name, p)
	return p, nil
}

func (h projects) Read(_ context.Context, have project) (project, error) {
	stored, found := h.stored.Load(have.Name)
	if !found {
		return project{}, plumb.ErrNotFound
	}
	p := stored.(project)
	if have.Target == "" && h.misread != nil {
		h.misread(&p)
	}
	return p, nil
}

func (h projects) Update(ctx context.Context, _, want project) (project, error) {
	return h.Create(ctx, want)
}

func (h projects) Delete(_ context.Context, have project) error {
	h.stored.Delete(have.Name)
	return nil
}

func (h projects) provider() *plumb.Provider {
	h.stored = &sync.Map{}
	return plumb.NewProvider("example.com/plumb/x", func(context.Context, struct{}) (projects, error) { return h, nil },
		plumb.Resource("x_project", func(h projects) projects { return h }))
}

var declaredProject = block("x_project", `name = "a"; labels = { a = "b" }; users = ["ada"]; policy = jsonencode({ a = 1 }); hosts = ["h", null]; masked = true; value = "v"; target = "t"; seed = "s"`)

func TestDeclaredDifferencesAreNoImportMismatch(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		misread  func(*project)
		findings []string
	}{
		"correct":         {},
		"an element lost": {func(p *project) { p.Users = []string{"root"} }, []string{"import-mismatch x_project.users[*]"}},
		"a key lost":      {func(p *project) { p.Policy = `{"uid":7}` }, []string{"import-mismatch x_project.policy"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := check.Run(t.Context(), client.InProcess6(projects{misread: c.misread}.provider().Server), check.Options{
				Live: true, Budget: "5", Examples: writeExamples(t.TempDir(), map[string]string{"x_project": declaredProject}),
			})
			if expectFindings(t, report, c.findings...); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestDeclaredDifferencesPassTheImportStep(t *testing.T) {
	t.Parallel()
	w := plumbtest.New(t, plumbtest.Protocol6("x", projects{}.provider().Server))
	w.Apply(declaredProject)
	w.Import("x_project.a", plumbtest.Ignore("seed"))
}
