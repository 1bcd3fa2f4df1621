package plumb_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/plumb-tf/plumb"
)

// RequiresReplace replaces on any change, as the replace tag does.
func ExampleBuilder_RequiresReplaceIf() {
	type Model struct{ Size int }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Int(s, &m.Size).RequiresReplaceIf("it shrinks", func(prior, planned int) bool { return planned < prior })
	})
	apply(thing, `size = 10`, `size = 20`, `size = 5`)
	// Output:
	// create {"size":10}
	// update {"size":20}
	// replace {"size":5}
}

func ExampleBuilder_RequiresReplaceIfConfigured() {
	type Model struct{ Image *string }
	thing := described(func(s *plumb.Schema, m *Model) { plumb.String(s, m.Image).RequiresReplaceIfConfigured() })
	apply(thing, `image = "a"`, `image = "b"`, ``)
	// Output:
	// create {"image":"a"}
	// replace {"image":"b"}
	// update {}
}

func ExampleBuilder_KeepPrior() {
	type Model struct{ Version int }
	thing := described(func(s *plumb.Schema, m *Model) { plumb.Int(s, &m.Version).Default(17).KeepPrior() })
	apply(thing, `version = 15`, ``)
	// Output:
	// create {"version":15}
	// no-op {"version":15}
}

func ExampleBuilder_ChangesWith() {
	type Model struct{ Name, Note, Slug string }
	create := func(_ context.Context, want Model) (Model, error) {
		want.Slug = strings.ToLower(want.Name)
		return want, nil
	}
	thing := handler[Model]{create: create}.thing(plumb.Describe(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &m.Slug).ChangesWith(plumb.Attr(s, &m.Name))
	}))
	apply(thing, `name = "A"; note = "x"`, `name = "A"; note = "y"`, `name = "B"; note = "y"`)
	// Output:
	// create {"name":"A","note":"x","slug":"?"}
	// update {"name":"A","note":"y","slug":"a"}
	// update {"name":"B","note":"y","slug":"?"}
}

// announce is one plan modifier for attributes of every type.
type announce[T any] struct{}

func (announce[T]) Description() string           { return "A change is warned of." }
func (a announce[T]) MarkdownDescription() string { return a.Description() }

func (announce[T]) ModifyPlan(_ context.Context, p *plumb.Plan[T]) error {
	if !p.Creating() && p.Changed() {
		p.Warn("Changing", fmt.Sprintf("goes from %s to %s", p.Prior(), p.Planned()))
	}
	return nil
}

func ExamplePlanModifier() {
	type Model struct {
		Public bool
		Ports  []int
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Bool(s, &m.Public).Modify(announce[bool]{})
		plumb.List(s, &m.Ports).Modify(announce[[]int]{})
	})
	apply(thing, `public = false; ports = [80]`, `public = true; ports = [80]`, `public = true; ports = [443]`)
	// Output:
	// create {"ports":[80],"public":false}
	// warning: public: goes from false to true
	// update {"ports":[80],"public":true}
	// warning: ports: goes from [80] to [443]
	// update {"ports":[443],"public":true}
}

func ExampleField() {
	type Model struct {
		Name  string
		Title *string `tf:",optional,computed"`
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		// docs:begin default
		plumb.String(s, m.Title).ModifyFunc("Defaults to the name.", func(_ context.Context, p *plumb.Plan[string]) error {
			if !p.Config().IsNull() {
				return nil
			}
			if name, known := plumb.Field(p, func(m *Model) *string { return &m.Name }).Planned().Get(); known {
				p.Set(name)
			} else {
				p.SetUnknown()
			}
			return nil
		})
		// docs:end
	})
	apply(thing, `name = "a"`, `name = "b"`, `name = "b"; title = "Bee"`)
	// Output:
	// create {"name":"a","title":"a"}
	// update {"name":"b","title":"b"}
	// update {"name":"b","title":"Bee"}
}

func ExampleNamed() {
	type Model struct {
		Size   int
		Resize bool
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Int(s, &m.Size).ModifyFunc("Without resize, a change replaces.", func(_ context.Context, p *plumb.Plan[int]) error {
			if resize, _ := plumb.Named[bool](p, "resize").Planned().Get(); !resize {
				p.RequireReplace()
			}
			return nil
		})
	})
	apply(thing, `size = 1; resize = true`, `size = 2; resize = true`, `size = 3; resize = false`)
	// Output:
	// create {"resize":true,"size":1}
	// update {"resize":true,"size":2}
	// replace {"resize":false,"size":3}
}

// Entries does the same for a map.
func ExampleElements() {
	type Model struct {
		Hosts []string `tf:",unordered"`
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.List(s, &m.Hosts).ModifyFunc("New hosts are warned of.", func(_ context.Context, p *plumb.Plan[[]string]) error {
			for _, host := range plumb.Elements(p) {
				if !p.Creating() && host.Prior().IsNull() {
					host.Warn("New host", host.Planned().String()+" is new in "+host.PathExpression())
				}
			}
			return nil
		})
	})
	apply(thing, `hosts = ["a"]`, `hosts = ["b", "a"]`)
	// Output:
	// create {"hosts":["a"]}
	// warning: hosts[0]: "b" is new in hosts[*]
	// update {"hosts":["b","a"]}
}

func ExampleClient() {
	type Model struct {
		Region string `tf:",computed"`
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &m.Region).ModifyFunc("It is the provider's region.", func(ctx context.Context, p *plumb.Plan[string]) error {
			if api, configured := plumb.Client[*API](ctx); configured {
				p.Set(api.Region)
			} else {
				p.SetUnknown()
			}
			return nil
		})
	})
	apply(thing, ``)
	// Output:
	// create {"region":"north"}
}
