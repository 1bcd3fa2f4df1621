package eval

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/hoist"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

// Scope is the values of one module instance.
type Scope struct {
	Addr   addr.ModuleInstance
	Module *config.Module
	Parent *Scope
	Call   Bindings // of the module block, in Parent

	evaluator *Evaluator
	shared    hoist.Cache
	mu        sync.Mutex
	values    map[slot]cty.Value
	resources map[addr.Resource]*resource
	calls     map[string]*call

	markedLocals sync.Map // by *graph.Expr; see [deprecation]
}

type slot struct {
	kind graph.Kind
	name string
}

// Bindings is what count, each and self mean in one instance of a block.
type Bindings struct {
	Key   addr.Key  // NoKey in validation, where count.index and each.key are unknown
	Value cty.Value // each.value
	Self  cty.Value

	importKey cty.Value // each.key in an import block
}

// NewScope returns a module instance without values. On its own, it serves the destroy-time
// provisioners of an instance that the configuration no longer has.
func (e *Evaluator) NewScope(m *config.Module, at addr.ModuleInstance) *Scope {
	return &Scope{Addr: at, Module: m, evaluator: e}
}

func (s *Scope) set(kind graph.Kind, name string, v cty.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	put(&s.values, slot{kind, name}, v)
}

// put makes the map on first use, as most instances of most modules need few of them.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// Named returns the value of a variable, local or output, and whether it has been computed.
func (s *Scope) Named(kind graph.Kind, name string) (cty.Value, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, found := s.values[slot{kind, name}]
	return orUnknown(v), found
}

func orUnknown(v cty.Value) cty.Value {
	if v.Type() == cty.NilType {
		return cty.DynamicVal
	}
	return v
}

// Expr evaluates an expression. With errors, the value is unknown.
func (s *Scope) Expr(e *graph.Expr, b Bindings) (cty.Value, hcl.Diagnostics) {
	v, diags := s.passOn(e, b)
	if diags.HasErrors() {
		return v, diags
	}
	return v, append(diags, s.deprecations(&e.Uses, b, e.Value, func(cty.Path) hcl.Range { return e.Range() })...)
}

// passOn is Expr for a value that is only handed on, and so is no use of anything deprecated in it.
func (s *Scope) passOn(e *graph.Expr, b Bindings) (cty.Value, hcl.Diagnostics) {
	return s.evaluate(e.Uses, b, s.exprTask(e))
}

// Body evaluates the arguments of a block.
func (s *Scope) Body(body *graph.Body, b Bindings) (cty.Value, hcl.Diagnostics) {
	v, diags := s.evaluate(body.Uses, b, s.bodyTask(body, b))
	if diags.HasErrors() {
		return v, diags
	}
	return v, append(diags, s.deprecations(&body.Uses, b, body.Value, body.Source)...)
}

type evaluation func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics)

func (s *Scope) evaluate(uses graph.Uses, b Bindings, t task) (cty.Value, hcl.Diagnostics) {
	if uses.Problems.HasErrors() {
		return cty.DynamicVal, slices.Clip(uses.Problems)
	}
	if len(uses.Unbound) > 0 && s.evaluator.Phase != Validating {
		return cty.DynamicVal, slices.Clone(uses.Unbound)
	}
	ctx := s.Context(uses.Refs, b)
	if uses.Shares {
		s.sharing(uses.Refs, b).Attach(ctx)
	}
	v, diags := s.evaluator.perform(t, b, ctx)
	for _, d := range diags {
		explainUnknownFunction(d)
	}
	return v, append(diags, uses.Problems...)
}

// Context returns what an expression with these references sees.
func (s *Scope) Context(refs []addr.Ref, b Bindings) *hcl.EvalContext {
	return s.context(refs, b, func(_ addr.Ref, v cty.Value) cty.Value { return v })
}

func (s *Scope) context(refs []addr.Ref, b Bindings, adapt func(addr.Ref, cty.Value) cty.Value) *hcl.EvalContext {
	var names tree
	for _, ref := range refs {
		root := ref.Whole.RootName()
		switch {
		case ref.Kind == addr.SelfRef:
			names.at(root).value = orUnknown(b.Self)
		case ref.Kind == addr.ModuleRef:
			names.at(root).at(ref.Name).value = adapt(ref, s.callValue(ref.Name, refs))
		case ref.Kind != addr.ResourceRef:
			names.at(root).at(ref.Name).value = adapt(ref, s.lookUp(ref, b))
		case root == "resource" || ref.Resource.Mode != addr.Managed:
			names.at(root).at(ref.Resource.Type).at(ref.Resource.Name).value = adapt(ref, s.resourceValue(ref.Resource, ref.Key))
		default:
			names.at(root).at(ref.Resource.Name).value = adapt(ref, s.resourceValue(ref.Resource, ref.Key))
		}
	}
	ctx := s.evaluator.modules[s.Module].functions().NewChild()
	ctx.Variables = names.attributes()
	return ctx
}

func (s *Scope) lookUp(ref addr.Ref, b Bindings) cty.Value {
	e := s.evaluator
	switch ref.Kind {
	case addr.VariableRef:
		return s.variableValue(ref.Name)
	case addr.LocalRef:
		v, _ := s.Named(graph.Local, ref.Name)
		return v
	case addr.PathRef:
		return cty.StringVal(map[string]string{"module": s.Module.Dir, "root": e.Graph.Config.Root.Dir, "cwd": e.WorkingDir}[ref.Name])
	case addr.TerraformRef:
		if ref.Name == "applying" {
			return cty.BoolVal(e.Phase == Applying).Mark(marks.Ephemeral)
		}
		return cty.StringVal(e.Workspace)
	}
	switch {
	case ref.Name == "value":
		return orUnknown(b.Value)
	case b.importKey.Type() != cty.NilType:
		return b.importKey
	case b.Key != addr.NoKey:
		return b.Key.Value()
	case ref.Kind == addr.CountRef:
		return cty.UnknownVal(cty.Number)
	}
	return cty.UnknownVal(cty.String)
}

// tree is nested objects under construction.
type tree struct {
	value    cty.Value
	children map[string]*tree
}

func (t *tree) at(name string) *tree {
	if t.children[name] == nil {
		put(&t.children, name, &tree{})
	}
	return t.children[name]
}

func (t *tree) attributes() map[string]cty.Value {
	attributes := make(map[string]cty.Value, len(t.children))
	for name, child := range t.children {
		if attributes[name] = child.value; child.children != nil {
			attributes[name] = cty.ObjectVal(child.attributes())
		}
	}
	return attributes
}
