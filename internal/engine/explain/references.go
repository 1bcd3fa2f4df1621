package explain

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// reference follows a name. path starts with that name, and goes on to the part that matters.
func (w *walker) reference(f *frame, e *hclsyntax.ScopeTraversalExpr, path cty.Path) bool {
	if follow := f.symbol(e.Traversal.RootName()); follow != nil {
		return follow(w, path[1:])
	}
	ref, diags := addr.ParseRef(e.Traversal)
	if diags.HasErrors() {
		return false // the name of a type
	}
	var found []subject
	switch rest := path[min(2, len(path)):]; {
	case ref.Kind == addr.VariableRef:
		found = []subject{w.declared(f.scope, graph.Variable, ref.Name, rest)}
	case ref.Kind == addr.LocalRef:
		found = []subject{w.declared(f.scope, graph.Local, ref.Name, rest)}
	case ref.Kind == addr.ModuleRef:
		found = w.outputs(f.scope, ref.Name, rest)
	case ref.Kind == addr.ResourceRef:
		if _, prefixed := prefixes[e.Traversal.RootName()]; prefixed {
			rest = rest[1:]
		}
		found = slices.DeleteFunc(w.instances(f.scope, ref.Resource, rest), func(s subject) bool {
			_, declared := s.scope.Instance(s.at.Resource, s.at.Key)
			return !declared
		})
	case ref.Kind == addr.EachRef && ref.Name == "value":
		return w.walk(w.frame(f.block), f.block.node.ForEach.Expression, prepend(keyStep(f.bindings.Key.Value()), rest))
	default:
		return w.origin(e.Range(), "%s is %s", ref, w.show(f.value(e), nil, w.secret))
	}
	before := len(w.subjects)
	for _, s := range found {
		if v, _ := w.value(s.place); w.known || unknownAt(v, s.path) {
			s.secret = w.secret
			w.subjects = append(w.subjects, s)
		}
	}
	return len(w.subjects) > before
}

func (t *tracer) declared(scope *eval.Scope, kind graph.Kind, name string, path cty.Path) subject {
	return subject{place: place{node: t.Graph.Named(scope.Module.Path, kind, name), scope: scope}, path: path}
}

// takeKey splits the key of an instance from a path. Without one, all instances are meant.
func takeKey(kind addr.KeyKind, path cty.Path) (key addr.Key, all bool, rest cty.Path) {
	if kind == addr.Single {
		return addr.NoKey, false, path
	}
	step, rest := split(path)
	switch {
	case isEvery(step):
		return addr.NoKey, true, rest
	case isOutline(step):
		return addr.NoKey, true, path
	}
	if index, err := strconv.Atoi(keyText(step)); err == nil && kind == addr.Numbered {
		return addr.IntKey(index), false, rest
	}
	return addr.StringKey(keyText(step)), false, rest
}

// instances returns the parts that a path selects in the value of a resource.
func (t *tracer) instances(scope *eval.Scope, r addr.Resource, path cty.Path) (found []subject) {
	at := addr.AbsResource{Module: scope.Addr, Resource: r}
	n := t.Graph.Resource(at.Config())
	if n == nil {
		return nil
	}
	key, all, rest := takeKey(n.Resource.KeyKind(), path)
	keys := []addr.Key{key}
	if all {
		keys = t.keys[at]
	}
	for _, key := range keys {
		found = append(found, subject{place: place{n, scope, at.Instance(key)}, path: rest})
	}
	return found
}

// outputs returns the parts that a path selects in the value of a module call.
func (t *tracer) outputs(scope *eval.Scope, name string, path cty.Path) (found []subject) {
	block := scope.Module.Calls[name]
	key, all, path := takeKey(block.KeyKind(), path)
	children := t.children[call{scope, name}]
	if !all {
		children = []*eval.Scope{scope.Child(addr.Step{Name: name, Key: key})}
	}
	step, rest := split(path)
	for _, output := range slices.Sorted(maps.Keys(block.Module.Outputs)) {
		for _, child := range children {
			if child != nil && selects(step, cty.GetAttrStep{Name: output}) {
				found = append(found, t.declared(child, graph.Output, output, rest))
			}
		}
	}
	return found
}
