// Package eval computes the values of a configuration: variables, locals, outputs, the instances of
// modules and resources, and conditions. Each named value is computed once, and a resource's value
// is built once however many instances refer to it.
package eval

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// Phase is what the values are computed for.
type Phase uint8

// The phases.
const (
	Validating Phase = iota // variables, count, each and resources are unknown
	Planning
	Applying
)

// Options is the world outside the configuration.
type Options struct {
	Phase Phase
	// FromState says that resources have their stored values, as for destroy, import and console.
	// What is not stored is unknown, and may leave a block without known instances.
	FromState bool
	Console   bool
	// Lenient makes a failed precondition or postcondition a warning, where nothing is to be created or updated.
	Lenient bool

	Dir, WorkingDir, Workspace string
	PlanTime                   time.Time
	Inputs                     map[string]config.Input
	// Calls, if not nil, gathers and checks the calls of functions whose results could change.
	Calls *calls.Log
	// Targeted says that -target leaves a part of the configuration out.
	Targeted bool
	Targets  []addr.Target
	// Functions returns the functions of a provider by name.
	Functions func(addr.Provider) map[string]function.Function
}

// Evaluator holds the values of one walk. It is safe for concurrent use, provided that nodes are
// visited in the order of the graph.
type Evaluator struct {
	Options
	Graph *graph.Graph

	modules   map[*config.Module]*module
	instances atomic.Int64
	checks    results
	budget    budget.Account
	nodes     []nodeTotals // by ID
	searched  sync.Map     // the *graph.Uses that were searched for deprecated values
}

// module is what the instances of one module share.
type module struct {
	scopes    []*Scope
	functions func() *hcl.EvalContext
	unknown   func() cty.Value
}

// New returns an evaluator in which only the root module has an instance.
func New(g *graph.Graph, options Options) *Evaluator {
	e := &Evaluator{Options: options, Graph: g, modules: map[*config.Module]*module{}, nodes: make([]nodeTotals, len(g.Nodes))}
	builtin := &hcl.EvalContext{Functions: funcs.Table(funcs.Options{
		BaseDir:  options.Dir,
		Pure:     options.Phase != Applying && !options.Console,
		PlanTime: options.PlanTime,
		Console:  options.Console,
	})}
	for _, m := range g.Config.Modules {
		e.modules[m] = &module{
			functions: sync.OnceValue(func() *hcl.EvalContext { return e.withProviderFunctions(builtin, m) }),
			unknown:   sync.OnceValue(func() cty.Value { return unknownCall(m) }),
		}
	}
	e.modules[g.Config.Root].scopes = []*Scope{e.NewScope(g.Config.Root, addr.Root)}
	return e
}

func (e *Evaluator) withProviderFunctions(builtin *hcl.EvalContext, m *config.Module) *hcl.EvalContext {
	provided := map[string]function.Function{}
	for local, requirement := range m.Requirements {
		if requirement.Declared {
			for name, f := range e.Functions(requirement.Provider) {
				provided["provider::"+local+"::"+name] = f
			}
		}
	}
	if len(provided) == 0 {
		return builtin
	}
	ctx := builtin.NewChild()
	ctx.Functions = provided
	return ctx
}

// Scopes returns the instances of a module, once its Expand node has been visited.
func (e *Evaluator) Scopes(m *config.Module) []*Scope { return e.modules[m].scopes }

// Root returns the instance of the root module.
func (e *Evaluator) Root() *Scope { return e.Scopes(e.Graph.Config.Root)[0] }

// Scope returns a module instance, or nil if the configuration has none at that address.
func (e *Evaluator) Scope(at addr.ModuleInstance) *Scope {
	if at == addr.Root {
		return e.Root()
	}
	if parent := e.Scope(at.Parent()); parent != nil {
		return parent.Child(at.Last())
	}
	return nil
}

// Visit computes a node that is neither a resource nor a provider, in every instance of its module.
func (e *Evaluator) Visit(n *graph.Node) (diags hcl.Diagnostics) {
	if n.Kind == graph.Expand {
		return e.expandModule(n)
	}
	e.ExpectChecks(n)
	for _, s := range e.Scopes(n.Module) {
		switch n.Kind {
		case graph.Variable:
			diags = append(diags, s.variable(n)...)
		case graph.Local:
			diags = append(diags, s.local(n)...)
		case graph.Output:
			diags = append(diags, s.output(n)...)
		case graph.Check:
			diags = append(diags, s.check(n)...)
		}
	}
	return diags
}
