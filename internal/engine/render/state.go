package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// State writes every object and output, for the show command.
func (t *Text) State(s *state.State, schemas Schemas) error {
	if len(s.Objects)+len(s.Outputs) == 0 {
		t.Message("The state file is empty. No resources are represented.")
		return nil
	}
	addresses := s.Addresses()
	slices.SortStableFunc(addresses, func(a, b addr.Object) int { return compareModules(a.Module, b.Module) })
	values := make([]*diff.Change, len(addresses))
	for i, at := range addresses {
		var err error
		if values[i], err = stored(at, s.Objects[at], schemas); err != nil {
			return err
		}
	}
	t.print(func(p page) {
		p.Bare = true
		for i, at := range addresses {
			if i > 0 && at.Module != addresses[i-1].Module {
				p.Text("\n")
			}
			if i > 0 {
				p.Text("\n")
			}
			p.object(at, s.Objects[at], values[i])
		}
		if len(s.Outputs) > 0 {
			p.Text("\n\nOutputs:\n\n")
		}
		for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
			output := s.Outputs[name]
			value := tree.New(output.Value, nil)
			value.Sensitive = output.Sensitive
			p.Text(diff.Name(name), " = ")
			p.Change(diff.Value(value, output.Value.Type()), true)
			p.Text("\n")
		}
	})
	return nil
}

// compareModules puts each module before those inside it, and siblings in the order of their text.
func compareModules(a, b addr.ModuleInstance) int {
	return strings.Compare(a.Prefix(), b.Prefix())
}

// Object writes one object, for state show.
func (t *Text) Object(at addr.Object, object *state.Object, schemas Schemas) error {
	value, err := stored(at, object, schemas)
	if err != nil {
		return err
	}
	t.print(func(p page) {
		p.Bare = true
		p.object(at, object, value)
	})
	return nil
}

func stored(at addr.Object, object *state.Object, schemas Schemas) (*diff.Change, error) {
	v, found, err := decode(schemas, at, object)
	if err != nil {
		return nil, err
	}
	copies := secret.Copies(found.Object, secret.Object{Value: v, Sensitive: object.Sensitive})
	value := tree.NewObject(v, slices.Concat(object.Sensitive, copies), found.Object)
	return diff.Resource(found.Object, value, value, nil, diff.Everything), nil
}

func (p page) object(at addr.Object, object *state.Object, value *diff.Change) {
	p.Text("# ", at.Instance.String(), ":")
	switch {
	case at.Deposed != "":
		p.Text(" (deposed object ", diff.Visible(at.Deposed), ")")
	case object.Tainted:
		p.Text(" (tainted)")
	}
	p.Text("\n")
	p.blockHeader(at.Resource)
	p.Change(value, true)
	p.Text("\n")
}

// Outputs writes a line of "name = value" for each output, hiding the sensitive ones.
func (t *Text) Outputs(outputs map[string]state.Output) { t.print(func(p page) { p.outputs(outputs) }) }

func (p page) outputs(outputs map[string]state.Output) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		text := "<sensitive>"
		if !outputs[name].Sensitive {
			text = Value(outputs[name].Value)
		}
		p.Text(diff.Name(name), " = ", text, "\n")
	}
}
