package lifecycle

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Validate checks every block once, with variables, count, each and resources unknown.
func (r *Run) Validate() hcl.Diagnostics {
	r.Walk(r.Graph.Needs, func(id int) bool {
		n := r.Graph.Nodes[id]
		sound := r.Problems.Add(n.Problems)
		if n.Kind == graph.Action {
			return sound && r.Try(n, func() hcl.Diagnostics { return r.validateAction(n) })
		}
		if n.Kind != graph.Resource {
			return r.Compute(n) && sound
		}
		return n.Schema != nil && r.Try(n, func() hcl.Diagnostics { return r.validateResource(n) }) && sound
	})
	return r.Problems.Sorted()
}

func (r *Run) validateResource(n *graph.Node) hcl.Diagnostics {
	s := r.Scopes(n.Module)[0]
	instances, _, diags := s.Expand(n)
	i := r.Declared(n, s, eval.Bindings{Self: unknownObject(n.Schema.Object)})
	if n.IsEphemeral() {
		i.Bindings.Self = i.Bindings.Self.Mark(marks.Ephemeral)
	}
	if n.Resource.KeyKind() == addr.Single {
		s.Declare(n, instances)
		s.SetResource(i.Addr.Resource, addr.NoKey, i.Bindings.Self)
	}
	var failures hcl.Diagnostics
	if i.client, failures = r.setup.Pool.Any(r.calls, n.ProviderAddr.Provider); !failures.HasErrors() {
		_, failures = i.Configuration()
	}
	_, ofImports := r.Imports(n)
	diags = slices.Concat(diags, failures, ofImports, checkIgnored(n), i.Conditions(eval.Precondition), i.Conditions(eval.Postcondition))
	for _, p := range n.Provisioners {
		failures := i.validateProvisioner(p)
		diags = append(diags, failures...)
		if failures.HasErrors() {
			break
		}
	}
	return diags
}

func (i *Instance) validateProvisioner(p graph.Provisioner) hcl.Diagnostics {
	arguments, diags := i.Scope.Body(p.Body, i.Bindings)
	if !diags.HasErrors() {
		diags = append(diags, checkAlternatives(p, arguments)...)
	}
	if p.Connection != nil {
		_, failures := i.Scope.Body(p.Connection, i.Bindings)
		diags = append(diags, failures...)
	}
	return diags
}

// checkAlternatives holds the file and remote-exec provisioners to exactly one of the arguments that say what to send.
func checkAlternatives(p graph.Provisioner, arguments cty.Value) hcl.Diagnostics {
	countSet := func(names ...string) int {
		return len(slices.DeleteFunc(names, func(name string) bool { return arguments.GetAttr(name).IsNull() }))
	}
	const oneOfTwo = "A file provisioner copies either a source or a content."
	switch {
	case p.Type == "remote-exec" && countSet("inline", "script", "scripts") != 1:
		return problem.Error("Invalid remote-exec provisioner configuration", &p.Range, "Set exactly one of inline, script and scripts.")
	case p.Type == "file" && countSet("source", "content") == 0:
		return problem.Error("Must provide one of 'source' or 'content'", &p.Range, oneOfTwo)
	case p.Type == "file" && countSet("source", "content") == 2:
		return problem.Error("Cannot set both 'source' and 'content'", &p.Range, oneOfTwo)
	}
	return nil
}

// validateAction holds an action's arguments to its schema. Its provider is not asked, as Plumb never invokes it.
func (r *Run) validateAction(n *graph.Node) hcl.Diagnostics {
	s := r.Scopes(n.Module)[0]
	_, _, diags := s.Expand(n)
	_, failures := s.Body(n.Body, eval.Bindings{})
	return append(diags, failures...)
}

func unknownObject(o *schema.Object) cty.Value {
	attributes := make(map[string]cty.Value, len(o.Fields))
	for _, f := range o.Fields {
		attributes[f.Name] = cty.UnknownVal(f.Type)
	}
	return cty.ObjectVal(attributes)
}

func checkIgnored(n *graph.Node) (diags hcl.Diagnostics) {
	for _, traversal := range n.Resource.IgnoreChanges {
		failures := decode.CheckTraversal(n.Schema.Object, traversal)
		if failures.HasErrors() {
			diags = append(diags, failures...)
		} else if field := n.Schema.FieldAt(ctyvalue.PathOf(traversal)); field != nil && field.Computed && !field.Optional && !diags.HasErrors() {
			diags = append(diags, problem.Warning("Redundant ignore_changes element", &n.Resource.TypeRange,
				"%s is set by the provider alone, so there is no configured change to ignore. Remove it from ignore_changes.", schema.FormatPath(ctyvalue.PathOf(traversal)))...)
		}
	}
	return diags
}

// Configuration is the evaluated arguments of an instance.
type Configuration struct {
	Value  cty.Value
	marked cty.Value
	secrets
}

// Configuration evaluates the instance's arguments, and has the provider validate them.
func (i *Instance) Configuration() (Configuration, hcl.Diagnostics) {
	marked, diags := i.Scope.Body(i.Node.Body, i.Bindings)
	if diags.HasErrors() {
		return Configuration{}, diags
	}
	c := Configuration{marked: marked}
	c.Value, c.secrets = unmark(marked)
	i.note(c.Value, c.all())
	for _, path := range c.ephemeral {
		if i.Addr.Mode != addr.Ephemeral && !i.schema.WriteOnlyAt(path) {
			at, found := i.Node.Body.Range(path)
			if !found {
				at = i.Node.Range
			}
			diags = append(diags, problem.Error("Invalid use of ephemeral value", &at,
				"%s is stored in the state, so it cannot take an ephemeral value. Only a write-only argument can.", schema.FormatPath(path))...)
		}
	}
	if diags.HasErrors() {
		return c, diags
	}
	if i.Node.EvaluateOnly {
		i.reportEvaluated(c.Value)
		return c, diags
	}
	validate := i.client.ValidateResource
	switch i.Addr.Mode {
	case addr.Data:
		validate = i.client.ValidateDataSource
	case addr.Ephemeral:
		validate = i.client.ValidateEphemeral
	}
	return c, append(diags, i.place(validate(i.context(), i.Addr.Type, c.Value), c.Value, c.all())...)
}
