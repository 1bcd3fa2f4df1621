package behaviour

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/modelgen"
	"github.com/plumb-tf/plumb/internal/provider/server"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func init() {
	// A default, which the command line overrides.
	_ = flag.Set("rapid.checks", "300")
}

var cliSeed = flag.Int("models.seed", 0, "the first seed of the generated models that run under the CLIs")

func TestGoValuesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := modelgen.Models().Draw(t, "model")
		root := m.Schema.Root
		sent := root.WithDefaults(m.Config(t))
		object := reflect.New(m.Go).Elem()
		if err := root.Decode(sent, object); err != nil {
			t.Fatal(err)
		}
		// A computed field that is no pointer goes in as null, and comes back as zero.
		if back := must(root.Encode(object)); !match.Matches(root, sent, back, attrtree.ReadOnly|attrtree.OptionalComputed) {
			t.Fatalf("%s came back as %s", root.Render(sent), root.Render(back))
		}
	})
}

func TestApplyThenPlanSettles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCore(t)
		config := c.model.Config(t)
		for range 4 {
			c.apply(config, c.model.Obscure(t, config))
			c.settled(config)
			config = c.model.Edit(t, config)
		}
	})
}

// isHeld reports whether the API holds what is configured. A field that is switched off is nil there, which reads as its default.
func (c *core) isHeld(config, held value.Value, ignore attrtree.Trait) bool {
	root := c.model.Schema.Root
	return match.Matches(root, root.Draft(config), held, attrtree.WriteOnly|ignore)
}

func ignoresExtra(n *attrtree.Node) bool { return n.Extras != nil }

func holdsAny(n *attrtree.Node, test func(*attrtree.Node) bool) bool {
	return test(n) || n.Elem != nil && holdsAny(n.Elem, test) || slices.ContainsFunc(n.Fields, func(f *attrtree.Node) bool { return holdsAny(f, test) })
}

func TestRephrasingNeverReachesTheAPI(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCore(t)
		config := c.model.Config(t)
		c.apply(config, config)
		rephrased := c.model.Rephrase(t, config)
		if done := c.apply(rephrased, rephrased); c.api.Writes() != 1 {
			t.Fatalf("the same configuration in other words led to a %s", done)
		}
		c.settled(rephrased)
	})
}

func TestEveryEditReachesTheAPI(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCore(t)
		root, config := c.model.Schema.Root, c.model.Config(t)
		c.apply(config, config)
		edited := c.model.Edit(t, config)
		c.apply(edited, c.model.Obscure(t, edited))
		if held := c.api.Objects(); len(held) != 1 || !c.isHeld(edited, held[0], 0) {
			t.Fatalf("the API holds %d objects, the first %s; want %s", len(held), root.Render(held[0]), root.Render(edited))
		}
	})
}

func TestDriftIsUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCore(t)
		root, config := c.model.Schema.Root, c.model.Config(t)
		c.apply(config, config)
		stale, elsewhere := c.state, c.model.Edit(t, config)
		if c.apply(elsewhere, elsewhere) != replace {
			c.state = stale
		}
		c.apply(config, config)
		c.settled(config)
		if held := c.api.Objects()[0]; !c.isHeld(config, held, attrtree.NoRead|attrtree.HasNoReadIf) && !holdsAny(root, ignoresExtra) {
			t.Fatalf("the API holds %s, want %s", root.Render(held), root.Render(config))
		}
	})
}

func TestImportThenApplySettles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCore(t)
		config := c.model.Config(t)
		c.apply(config, config)
		imported, diagnostics := c.provider.Import(t.Context(), typeName, c.state.Value.GetAttr("id").AsString())
		c.ok("import", diagnostics)
		c.state = imported[0].Object
		done := c.apply(config, config)
		if root := c.model.Schema.Root; done == replace && !hidesInASet(root) || c.api.Writes() != 1 && !root.Holds(attrtree.NoRead|attrtree.HasNoReadIf|attrtree.ResetsWhenRemoved) {
			t.Fatalf("the import of an object that is as configured led to a %s", done)
		}
		c.settled(config)
	})
}

// hidesInASet reports whether elements of a set can differ only in secrets, which an import reads as one element.
func hidesInASet(n *attrtree.Node) bool {
	return n.Elem != nil && (n.Kind == value.Set && n.Elem.Holds(attrtree.NoRead|attrtree.HasNoReadIf) || hidesInASet(n.Elem)) || slices.ContainsFunc(n.Fields, hidesInASet)
}

// history is a generated model, and the configurations that it goes through.
type history struct {
	model            *modelgen.Model
	configs, unknown []value.Value
}

func TestCLIGeneratedModelsSettle(t *testing.T) {
	const models, steps = 40, 3
	histories := rapid.Custom(func(t *rapid.T) history {
		h := history{model: modelgen.Models().Filter(func(m *modelgen.Model) bool { return !m.CrashesTheCLIs() }).Draw(t, "model")}
		for config := h.model.Config(t); len(h.configs) < steps; config = h.model.Edit(t, config) {
			h.configs, h.unknown = append(h.configs, config), append(h.unknown, h.model.Obscure(t, config))
		}
		return h
	})
	clitest.Each(t, func(t *testing.T, w *workspace) {
		apis, texts := map[string]*modelgen.API{}, make([]strings.Builder, steps)
		for seed := *cliSeed; seed < *cliSeed+models; seed++ {
			h, name := histories.Example(seed), fmt.Sprint("generated_", seed)
			apis[name] = h.model.NewAPI(0)
			for i := range texts {
				fmt.Fprintf(&texts[i], "/* %s */\nresource %q \"it\" {\n%s}\n", h.model, name, h.model.HCL(h.configs[i], h.unknown[i], "terraform_data.gate.output"))
				if h.model.HasDataSource() {
					fmt.Fprintf(&texts[i], "data %q \"it\" { id = %[1]s.it.id }\n", name)
				}
			}
		}
		declared := modelgen.NewProvider(apis)
		w.Serve(modelgen.Address, func() tfprotov6.ProviderServer { return server.New(declared) })
		for i := range texts {
			w.Converge(texts[i].String() + gate(texts[i].String()))
		}
		w.Destroy()
		for name, api := range apis {
			equal(t, "the number of objects left of "+name, len(api.Objects()), 0)
		}
	})
}
