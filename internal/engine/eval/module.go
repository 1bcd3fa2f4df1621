package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// call is the instances of one module block in one instance of the calling module.
type call struct {
	scopes map[addr.Key]*Scope

	mu     sync.Mutex
	values map[string]cty.Value // by the names of the outputs in it
}

func (e *Evaluator) expandModule(n *graph.Node) (diags hcl.Diagnostics) {
	name, shared := n.Module.Call.Name, e.modules[n.Module]
	for _, parent := range e.Scopes(n.Module.Parent) {
		instances, known, failures := parent.Expand(n)
		if diags = append(diags, failures...); failures.HasErrors() {
			return diags
		}
		if !known {
			continue
		}
		c := &call{scopes: make(map[addr.Key]*Scope, len(instances))}
		for _, b := range instances {
			s := e.NewScope(n.Module, parent.Addr.Child(name, b.Key))
			s.Parent, s.Call = parent, b
			c.scopes[b.Key] = s
			shared.scopes = append(shared.scopes, s)
		}
		parent.mu.Lock()
		put(&parent.calls, name, c)
		parent.mu.Unlock()
	}
	return diags
}

func (s *Scope) call(name string) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[name]
}

// Child returns an instance of a module that s calls, or nil.
func (s *Scope) Child(step addr.Step) *Scope {
	if c := s.call(step.Name); c != nil {
		return c.scopes[step.Key]
	}
	return nil
}

// callValue returns a module call with the outputs that refs name, as only those are sure to be ready.
func (s *Scope) callValue(name string, refs []addr.Ref) cty.Value {
	block, c := s.Module.Calls[name], s.call(name)
	if s.evaluator.Phase == Validating {
		return s.evaluator.modules[block.Module].unknown()
	}
	if c == nil {
		return cty.DynamicVal
	}
	var outputs []string
	for _, ref := range refs {
		if ref.Kind == addr.ModuleRef && ref.Name == name {
			outputs = append(outputs, ref.Output)
		}
	}
	slices.Sort(outputs)
	outputs = slices.Compact(outputs)
	key := strings.Join(outputs, " ")

	c.mu.Lock()
	defer c.mu.Unlock()
	if v, built := c.values[key]; built {
		return v
	}
	if outputs[0] == "" {
		outputs = slices.Collect(maps.Keys(block.Module.Outputs))
	}
	v := collect(block.KeyKind(), cty.DynamicVal, func(yield func(addr.Key, cty.Value) bool) {
		for key, child := range c.scopes {
			attributes := make(map[string]cty.Value, len(outputs))
			for _, output := range outputs {
				attributes[output], _ = child.Named(graph.Output, output)
			}
			yield(key, cty.ObjectVal(attributes))
		}
	})
	if block.KeyKind() != addr.Single {
		v = homogeneous(v, block.Module, outputs)
	}
	put(&c.values, key, v)
	return v
}

// homogeneous turns the instances of a module whose outputs all have exact types into a list or map.
func homogeneous(instances cty.Value, m *config.Module, outputs []string) cty.Value {
	for _, output := range m.Outputs {
		if output.Type.HasDynamicTypes() {
			return instances
		}
	}
	types := map[string]cty.Type{}
	for _, name := range outputs {
		types[name] = m.Outputs[name].Type.WithoutOptionalAttributesDeep()
	}
	switch tuple, empty := instances.Type().IsTupleType(), instances.LengthInt() == 0; {
	case tuple && empty:
		return cty.ListValEmpty(cty.Object(types))
	case empty:
		return cty.MapValEmpty(cty.Object(types))
	case tuple && cty.CanListVal(instances.AsValueSlice()):
		return cty.ListVal(instances.AsValueSlice())
	case !tuple && cty.CanMapVal(instances.AsValueMap()):
		return cty.MapVal(instances.AsValueMap())
	}
	return instances
}

// unknownCall returns a module call as validation sees it.
func unknownCall(m *config.Module) cty.Value {
	attributes, typed := map[string]cty.Value{}, false
	for name, output := range m.Outputs {
		attributes[name], typed = cty.UnknownVal(output.Type.WithoutOptionalAttributesDeep()), typed || output.Type != cty.DynamicPseudoType
	}
	instance := cty.ObjectVal(attributes)
	switch kind := m.Call.KeyKind(); {
	case kind == addr.Single:
		return instance
	case typed && instance.Type().HasDynamicTypes():
		return cty.DynamicVal
	case kind == addr.Numbered:
		return cty.UnknownVal(cty.List(instance.Type()))
	}
	return cty.UnknownVal(cty.Map(instance.Type()))
}
