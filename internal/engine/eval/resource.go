package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// resource is the instances of one block in one module instance.
type resource struct {
	kind      addr.KeyKind
	unset     cty.Value // stands for an instance that has no value
	instances []Bindings
	positions map[addr.Key]int // for for_each
	values    []cty.Value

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

// SetResource gives a declared instance its value, with marks.
func (s *Scope) SetResource(at addr.Resource, key addr.Key, v cty.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.resources[at]
	if i, found := r.position(key); found {
		if r.values[i] = v; r.whole.Type() != cty.NilType {
			put(&r.stale, key, true)
		}
	}
}

// resourceValue returns the resource with all of its instances. If a reference names only one,
// the others may be out of date: during an apply they can still be changing.
func (s *Scope) resourceValue(at addr.Resource, only addr.Key) cty.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.resources[at]
	if r == nil {
		return cty.DynamicVal
	}
	if r.whole.Type() == cty.NilType || r.stale[only] || only == addr.NoKey && len(r.stale) > 0 {
		r.whole, r.stale = collect(r.kind, r.instances, func(i int) cty.Value {
			if r.values[i].Type() == cty.NilType {
				return r.unset
			}
			return r.values[i]
		}), nil
	}
	return r.whole
}

// collect returns a block's instances as a reference sees them: one object, a tuple or an object by key.
func collect(kind addr.KeyKind, instances []Bindings, value func(i int) cty.Value) cty.Value {
	switch kind {
	case addr.Numbered:
		elements := make([]cty.Value, len(instances))
		for i := range instances {
			elements[i] = value(i)
		}
		return cty.TupleVal(elements)
	case addr.Named:
		entries := make(map[string]cty.Value, len(instances))
		for i, b := range instances {
			entries[b.Key.Name] = value(i)
		}
		return cty.ObjectVal(entries)
	}
	return value(0)
}
