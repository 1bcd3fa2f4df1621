// Package leaks looks in plans and states for the values that were given to write-only arguments.
package leaks

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// Watch follows one workspace through its steps.
type Watch struct {
	schemas render.Schemas

	mu       sync.Mutex
	secrets  map[string]*secret
	ordinary map[string]bool // the strings that were given to arguments which are stored
}

type secret struct {
	typeName, names string // of the first argument that had it
	searched        bool
	excused         bool // it has a way into the state that is not the provider's fault
}

// New returns a watch that has heard nothing.
func New(schemas render.Schemas) *Watch {
	return &Watch{schemas: schemas, secrets: map[string]*secret{}, ordinary: map[string]bool{}}
}

// Listener returns the listener for the jobs of a configuration, or nil if there is nothing to hear.
func (w *Watch) Listener(c *config.Config) driver.Listener {
	if len(w.secrets) > 0 {
		return w.hear
	}
	for _, module := range c.Modules {
		for at, resource := range module.Resources {
			if found, err := render.SchemaOf(w.schemas, resource.Provider.Provider, at); err == nil && found.Contains(schema.WriteOnlyField) {
				return w.hear
			}
		}
	}
	return nil
}

func (w *Watch) hear(typeName string, body *schema.Object, arguments cty.Value) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, v := range cty.DeepValues(arguments) {
		if !v.IsKnown() || v.IsNull() {
			continue
		}
		fields := slices.DeleteFunc(body.Along(path), func(f *schema.Field) bool { return f == nil })
		switch {
		case slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.WriteOnly }):
			if v.Type() == cty.String && w.secrets[v.AsString()] == nil {
				w.secrets[v.AsString()] = &secret{typeName: typeName, names: namesOf(fields)}
			}
		case typeName == "" && slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.Sensitive }): // not stored either
		case v.Type() == cty.String:
			w.ordinary[v.AsString()] = true
		case v.Type().IsMapType():
			for key := range v.AsValueMap() {
				w.ordinary[key] = true
			}
		}
	}
}

func namesOf(fields []*schema.Field) string {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return strings.Join(names, ".")
}

// Values returns all that write-only arguments have been given.
func (w *Watch) Values() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(maps.Keys(w.secrets))
}

// InPlan returns an error that names each place of a plan which has such a value. The attributes in exposed may.
func (w *Watch) InPlan(p *driver.Plan, exposed []string) error {
	return w.search("the plan", p.Job, exposed, func() []place { return inPlan(p.Plan) })
}

// InState is [Watch.InPlan] for the state that a job led to.
func (w *Watch) InState(job driver.Job, s *state.State, exposed []string) error {
	return w.search("the state", job, exposed, func() []place { return inState(s) })
}

func (w *Watch) search(where string, job driver.Job, exposed []string, list func() []place) error {
	all := slices.DeleteFunc(w.Values(), func(value string) bool { return !distinctive(value) })
	if len(all) == 0 {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	places, before := list(), sync.OnceValue(func() []place { return inState(job.State) })
	var lines []string
	for _, value := range all {
		s := w.secrets[value]
		lacks := func(p place) bool { return !p.holds(value) }
		if !s.searched { // what was stored before any provider was given it is no copy
			s.searched, s.excused = true, slices.ContainsFunc(before(), func(p place) bool { return !lacks(p) })
		}
		found := slices.DeleteFunc(slices.Clone(places), lacks)
		if s.excused = s.excused || len(found) > 0 && (w.isOrdinary(value, found) || w.mayComeFrom(found, s, value, job)); s.excused {
			continue
		}
		for _, p := range found {
			if !slices.ContainsFunc(exposed, p.inside) && !w.readsBack(p) {
				lines = append(lines, fmt.Sprintf("%s has the value of %s's %s", p.shown, s.typeName, s.names))
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	return fmt.Errorf("%s holds a write-only value:\n  %s\n\nPlans and states are kept in clear. Keep only a version or a salted hash of the value, or name with Exposes an attribute that is meant to have it",
		where, strings.Join(slices.Compact(lines), "\n  "))
}

// isOrdinary reports whether a stored argument was given the value too, in whatever case.
func (w *Watch) isOrdinary(value string, found []place) bool {
	if slices.ContainsFunc(found, func(p place) bool { return p.provider == addr.Builtin }) {
		return true // no listener hears terraform_data, which holds nothing but its arguments
	}
	for given := range w.ordinary {
		if strings.Contains(strings.ToLower(given), strings.ToLower(value)) || redact.Read(given).Find(value) != "" {
			return true
		}
	}
	return false
}

// mayComeFrom reports whether one of the places may be the value's source, as in password_wo = random_password.p.result.
func (w *Watch) mayComeFrom(places []place, s *secret, value string, job driver.Job) bool {
	if spells(job, value) {
		return false
	}
	g, _ := graph.Build(job.Config, func(provider addr.Provider) (*client.Schema, hcl.Diagnostics) {
		found, _ := w.schemas(provider) // the job has been planned with them
		return found, nil
	}, graph.Options{})
	return g != nil && slices.ContainsFunc(g.Nodes, func(n *graph.Node) bool {
		return n.Block.Type == s.typeName && slices.ContainsFunc(places, func(p place) bool { return slices.Contains(n.Dependencies, p.at.Config()) })
	})
}

// spells reports whether the test itself is the source of a value.
func spells(job driver.Job, value string) bool {
	for _, file := range job.Config.Files {
		if bytes.Contains(file.Bytes, []byte(`"`+value+`"`)) {
			return true
		}
	}
	for _, text := range stringsIn(values.ToJSON(cty.ObjectVal(job.Variables))) {
		if text == value {
			return true
		}
	}
	return false
}

// readsBack reports whether the place is a secret that the configuration asked a data source for.
func (w *Watch) readsBack(p place) bool {
	if p.at.Mode != addr.Data {
		return false
	}
	found, err := render.SchemaOf(w.schemas, p.provider, p.at.Resource)
	name, _, _ := strings.Cut(p.names, ".")
	return err == nil && found.Field(name) != nil && found.Field(name).Contains(schema.SensitiveField)
}
