package eval

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/schema"
)

// deprecation marks a deprecated value with the reason. The mark exists only in a second evaluation,
// of one instance of an expression that may use such a value, so nothing else has to allow for it.
type deprecation string

// deprecations warns where deprecated values end up in the result of an expression or body.
func (s *Scope) deprecations(uses *graph.Uses, b Bindings, value evaluation, locate func(cty.Path) hcl.Range) (diags hcl.Diagnostics) {
	if !uses.Deprecated || s.evaluator.FromState {
		return nil
	}
	for m := s.Module; m.Call != nil; m = m.Parent {
		if m.Call.IgnoreNestedDeprecations {
			return nil
		}
	}
	if _, done := s.evaluator.searched.LoadOrStore(uses, true); done {
		return nil
	}
	v, _ := value(s.markedContext(uses, b))
	_, found := v.UnmarkDeepWithPaths()
	if uses.Node != nil && uses.Node.Kind == graph.Local {
		// A local value that merely holds something deprecated hands it on.
		found = slices.DeleteFunc(found, func(place cty.PathValueMarks) bool { return len(place.Path) > 0 })
	}
	warned := map[hcl.Range]bool{}
	for _, place := range found {
		for mark := range place.Marks {
			if reason, deprecated := mark.(deprecation); deprecated {
				if at := locate(place.Path); !warned[at] {
					warned[at], diags = true, append(diags, problem.Warning("Deprecated value used", &at, "%s", reason)...)
				}
			}
		}
	}
	return diags
}

// markedContext is what an expression sees, with the deprecated values marked.
func (s *Scope) markedContext(uses *graph.Uses, b Bindings) *hcl.EvalContext {
	if forEach := s.evaluator.Graph.ForEachAround(uses.Node); forEach != nil && forEach.Deprecated && b.Key.Kind == addr.Named {
		collection, _ := forEach.Value(s.markedContext(&forEach.Uses, Bindings{}))
		if element, diags := hcl.Index(collection, b.Key.Value(), nil); !diags.HasErrors() {
			b.Value = element
		}
	}
	return s.context(uses.Refs, b, s.markDeprecated)
}

// markedLocal returns a local value with the marks within it. One on the whole was reported where it is defined.
func (s *Scope) markedLocal(e *graph.Expr) cty.Value {
	if v, found := s.markedLocals.Load(e); found {
		return v.(cty.Value)
	}
	v, _ := e.Value(s.markedContext(&e.Uses, Bindings{}))
	v, _ = v.Unmark()
	s.markedLocals.Store(e, v)
	return v
}

// markDeprecated returns the value of what a reference starts with, marked where it is deprecated.
func (s *Scope) markDeprecated(ref addr.Ref, v cty.Value) cty.Value {
	g := s.evaluator.Graph
	switch ref.Kind {
	case addr.VariableRef:
		if argument := g.Named(s.Module.Path, graph.Variable, ref.Name).Value; argument != nil && argument.Deprecated && s.evaluator.Phase != Validating {
			v, _ = argument.Value(s.Parent.markedContext(&argument.Uses, s.Call))
		}
	case addr.LocalRef:
		if e := g.Named(s.Module.Path, graph.Local, ref.Name).Value; e.Deprecated {
			return s.markedLocal(e)
		}
	case addr.ModuleRef:
		call := s.Module.Calls[ref.Name]
		return markInstances(v, call.KeyKind(), func(path cty.Path) string {
			if len(path) != 1 {
				return ""
			}
			name, _ := schema.StepName(path[0])
			return call.Module.Outputs[name].Deprecated
		})
	case addr.ResourceRef:
		if n := g.Resource(addr.ConfigResource{Module: s.Module.Path, Resource: ref.Resource}); n.Schema != nil {
			return markInstances(v, n.Resource.KeyKind(), func(path cty.Path) string {
				docs, name := n.Schema.Docs, ref.Resource.Type
				if f := n.Schema.FieldAt(path); f != nil {
					docs, name = f.Docs, "the attribute "+f.Name+" of "+ref.String()
				} else if len(path) > 0 {
					return ""
				}
				if !docs.Deprecated {
					return ""
				}
				return cmp.Or(docs.DeprecationMessage, "The provider has deprecated "+name+". Its documentation says what to use instead.")
			})
		}
	}
	return v
}

// markInstances marks the parts of a block's instances for whose path there is a reason.
func markInstances(v cty.Value, kind addr.KeyKind, reason func(cty.Path) string) cty.Value {
	depth := 1
	if kind == addr.Single {
		depth = 0
	}
	marked, _ := cty.Transform(v, func(path cty.Path, part cty.Value) (cty.Value, error) {
		if len(path) >= depth {
			if text := reason(path[depth:]); text != "" {
				part = part.Mark(deprecation(text))
			}
		}
		return part, nil
	})
	return marked
}
