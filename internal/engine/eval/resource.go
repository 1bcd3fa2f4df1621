package eval

import (
	"iter"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

// resource is the instances of one block in one module instance.
type resource struct {
	kind       addr.KeyKind
	unset      cty.Value // stands for an instance that has no value
	instances  []Bindings
	positions  map[addr.Key]int // for for_each
	values     []cty.Value
	undeclared map[addr.Key]cty.Value

	whole cty.Value
	stale map[addr.Key]bool // set since whole was built
}

// Declare gives a resource its instances, whose values are unknown until they are set.
func (s *Scope) Declare(n *graph.Node, instances []Bindings) {
	r := &resource{kind: n.Resource.KeyKind(), unset: cty.UnknownVal(n.Schema.Type), instances: instances, values: make([]cty.Value, len(instances))}
	if r.kind == addr.Named {
		r.positions = make(map[addr.Key]int, len(instances))
		for i, b := range instances {
			r.positions[b.Key] = i
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	put(&s.resources, n.Resource.Addr.Resource, r)
}

func (r *resource) position(key addr.Key) (int, bool) {
	switch {
	case r == nil || key.Kind != r.kind:
		return 0, false
	case r.kind == addr.Named:
		i, found := r.positions[key]
		return i, found
	}
	return key.Index, 0 <= key.Index && key.Index < len(r.instances)
}

// Instance returns the bindings of a resource instance, with its value as Self, if it is declared.
func (s *Scope) Instance(at addr.Resource, key addr.Key) (Bindings, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.resources[at]
	i, found := r.position(key)
	if !found {
		return Bindings{}, false
	}
	b := r.instances[i]
	b.Self = r.values[i]
	return b, true
}

// Instance is [Scope.Instance] by absolute address. The scope is nil if the instance is not declared.
func (e *Evaluator) Instance(at addr.Instance) (*Scope, Bindings) {
	if s := e.Scope(at.Module); s != nil {
		if b, declared := s.Instance(at.Resource, at.Key); declared {
			return s, b
		}
	}
	return nil, Bindings{}
}

// SetResource gives an instance its value, with marks. It need not be declared, but its block must.
func (s *Scope) SetResource(at addr.Resource, key addr.Key, v cty.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.resources[at]
	if r == nil || key.Kind != r.kind || key.Index < 0 || key.Index > maxInstances {
		return
	}
	if i, declared := r.position(key); declared {
		r.values[i] = v
	} else {
		put(&r.undeclared, key, v)
	}
	if r.whole.Type() != cty.NilType {
		put(&r.stale, key, true)
	}
}

// resourceValue returns the resource with all of its instances. If a reference names only one,
// the others may be out of date: during an apply they can still be changing.
func (s *Scope) resourceValue(at addr.Resource, only addr.Key) cty.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.resources[at]
	if r == nil && at.Mode == addr.Ephemeral {
		return cty.DynamicVal.Mark(marks.Ephemeral)
	}
	if r == nil {
		return cty.DynamicVal
	}
	if r.whole.Type() == cty.NilType || r.stale[only] || only == addr.NoKey && len(r.stale) > 0 {
		r.whole, r.stale = r.build(s.evaluator.FromState), nil
	}
	return r.whole
}

// build leaves out the instances that a targeted or refresh-only run has no object for, unless all are wanted.
func (r *resource) build(all bool) cty.Value {
	return collect(r.kind, r.unset, func(yield func(addr.Key, cty.Value) bool) {
		for i, v := range r.values {
			if v.Type() != cty.NilType {
				yield(r.instances[i].Key, v)
			} else if all {
				yield(r.instances[i].Key, r.unset)
			}
		}
		for key, v := range r.undeclared {
			yield(key, v)
		}
	})
}

// collect returns a block's instances as a reference sees them: one object, an object by key, or a
// tuple in which gap stands for a missing index.
func collect(kind addr.KeyKind, gap cty.Value, instances iter.Seq2[addr.Key, cty.Value]) cty.Value {
	single := cty.DynamicVal
	var elements []cty.Value
	var entries map[string]cty.Value
	for key, v := range instances {
		switch kind {
		case addr.Single:
			single = v
		case addr.Named:
			put(&entries, key.Name, v)
		case addr.Numbered:
			for len(elements) <= key.Index {
				elements = append(elements, gap)
			}
			elements[key.Index] = v
		}
	}
	switch kind {
	case addr.Numbered:
		return cty.TupleVal(elements)
	case addr.Named:
		return cty.ObjectVal(entries)
	}
	return single
}
