package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// frame is what some expressions see: those of one instance, or of one turn of a loop in it.
type frame struct {
	scope    *eval.Scope
	bindings eval.Bindings
	block    place // that count and each belong to
	ctx      *hcl.EvalContext

	outer   *frame
	symbols map[string]symbol

	results map[hcl.Expression]result
	loops   map[hcl.Expression]*loop
	config  cty.Value
}

// symbol follows a loop's variable to the collection that it is taken from.
type symbol func(w *walker, path cty.Path) bool

type result struct {
	value cty.Value
	diags hcl.Diagnostics
}

// frame returns the frame of a declaration's expressions. A module's arguments stand in its caller.
func (t *tracer) frame(p place) *frame {
	if t.frames[p] != nil {
		return t.frames[p]
	}
	n := p.node
	f := &frame{scope: p.scope, block: p}
	var refs []addr.Ref
	for _, e := range []*graph.Expr{n.Value, n.Count, n.ForEach} {
		if e != nil {
			refs = append(refs, e.Refs...)
		}
	}
	switch n.Kind {
	case graph.Variable:
		f.scope, f.bindings = p.scope.Parent, p.scope.Call
		f.block = place{node: t.Graph.Named(n.Module.Path, graph.Expand, ""), scope: f.scope}
	case graph.Resource:
		f.bindings, _ = p.scope.Instance(p.at.Resource, p.at.Key)
		f.block.at.Key = addr.NoKey
		refs = append(refs, n.Body.Refs...)
	}
	f.ctx = f.scope.Context(refs, f.bindings)
	t.frames[p] = f
	return f
}

// within returns the frame of one turn of a loop.
func (f *frame) within(values map[string]cty.Value, symbols map[string]symbol) *frame {
	inner := &frame{scope: f.scope, bindings: f.bindings, block: f.block, ctx: f.ctx.NewChild(), outer: f, symbols: symbols}
	inner.ctx.Variables = values
	return inner
}

func (f *frame) symbol(name string) symbol {
	for ; f != nil; f = f.outer {
		if found := f.symbols[name]; found != nil {
			return found
		}
	}
	return nil
}

// evaluate computes an expression once. With errors, its value is null: it is no cause of an unknown.
func (f *frame) evaluate(e hcl.Expression) (cty.Value, hcl.Diagnostics) {
	r, done := f.results[e]
	if !done {
		if r.value, r.diags = e.Value(f.ctx); r.diags.HasErrors() {
			r.value = cty.NullVal(cty.DynamicPseudoType)
		}
		if f.results == nil {
			f.results = map[hcl.Expression]result{}
		}
		f.results[e] = r
	}
	return r.value, r.diags
}

func (f *frame) value(e hcl.Expression) cty.Value {
	v, _ := f.evaluate(e)
	return v
}

// configuration returns the arguments of a resource instance.
func (f *frame) configuration() cty.Value {
	if f.config.Type() == cty.NilType {
		f.config, _ = f.block.node.Body.Value(f.ctx)
	}
	return f.config
}
