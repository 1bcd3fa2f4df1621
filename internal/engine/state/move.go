package state

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Instances returns the instances that lie in any of the targets, or all if there is none, in order.
func (s *State) Instances(targets ...addr.Target) []addr.Instance {
	var found []addr.Instance
	for at := range s.Objects {
		if len(targets) == 0 || slices.ContainsFunc(targets, func(t addr.Target) bool { return t.Contains(at.Instance) }) {
			found = append(found, at.Instance)
		}
	}
	slices.SortFunc(found, addr.Instance.Compare)
	return slices.Compact(found)
}

// Forget removes the instances that lie in any of the targets, with their deposed objects, and returns them.
func (s *State) Forget(targets ...addr.Target) []addr.Instance {
	if len(targets) == 0 {
		return nil
	}
	found := s.Instances(targets...)
	maps.DeleteFunc(s.Objects, func(at addr.Object, _ *Object) bool {
		_, gone := slices.BinarySearchFunc(found, at.Instance, addr.Instance.Compare)
		return gone
	})
	return found
}

// Move moves a module instance, a resource or an instance from one state to another, which may be
// the same. It changes nothing if it refuses. An object that depended on what has moved loses its
// list of dependencies, which the next apply writes anew. It returns the old and new address of what
// moved; for a module, of each module instance in it that has objects.
func Move(source *State, from addr.Target, destination *State, to addr.Target) ([][2]string, hcl.Diagnostics) {
	refuse := func(summary, cause string) ([][2]string, hcl.Diagnostics) {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf("Cannot move %s to %s: %s.", from, to, cause)}}
	}
	moving := source.objectsAt(from)
	whole := !from.IsModule() && from.Key == addr.NoKey && slices.ContainsFunc(moving, func(at addr.Object) bool { return at.Key != addr.NoKey })
	switch {
	case len(moving) == 0:
		return refuse("Invalid source address", `the state has nothing at the first address. "plumb state list" shows what it has`)
	case from.IsModule() != to.IsModule():
		return refuse("Invalid target address", "a module moves only to a module's address, and a resource to a resource's")
	case whole && to.Key != addr.NoKey:
		return refuse("Invalid target address", "the resource has keyed instances, so it moves only to an address without a key. Name one instance to move that")
	case from.Resource.Mode != to.Resource.Mode:
		return refuse("Invalid state move request", "a data source and a managed resource cannot become each other")
	case from.Resource.Type != to.Resource.Type:
		return refuse("Invalid state move request", "the resource types differ")
	}
	rename := func(at addr.Object) addr.Object {
		if from.IsModule() {
			at.Module = addr.Root.Descend(to.Modules).Descend(at.Module.Steps()[len(from.Modules):])
		} else if at.AbsResource = to.Instance().AbsResource; !whole {
			at.Key = to.Key
		}
		return at
	}
	arriving := map[addr.ModuleInstance]bool{}
	var renamed [][2]string
	for _, at := range moving {
		if module := rename(at).Module; !arriving[module] {
			arriving[module], renamed = true, append(renamed, [2]string{at.Module.String(), module.String()})
		}
	}
	if !from.IsModule() {
		renamed = [][2]string{{from.String(), to.String()}}
	}
	var sibling *Object
	for _, at := range destination.objectsAt(addr.Target{Modules: to.Modules, Resource: to.Resource}) {
		if from.IsModule() && arriving[at.Module] || !from.IsModule() && (whole || at.Key == to.Key) {
			return refuse("Invalid target address", fmt.Sprintf("the state already has %s. Move or remove that first", at))
		} else if !from.IsModule() {
			sibling = destination.Objects[at]
		}
	}
	var arrivals []Edit
	for _, at := range moving {
		moved := *source.Objects[at]
		if sibling != nil {
			moved.Provider = sibling.Provider // a resource has one
		}
		arrivals = append(arrivals, Edit{rename(at), &moved})
		delete(source.Objects, at)
	}
	destination.Apply(arrivals...)
	destination.dropDependenciesOn(from)
	return renamed, nil
}

// objectsAt differs from [addr.Target.Contains] in that a module without a key is not all its instances.
func (s *State) objectsAt(target addr.Target) []addr.Object {
	return slices.DeleteFunc(s.Addresses(), func(at addr.Object) bool {
		return !target.Contains(at.Instance) || !slices.Equal(at.Module.Steps()[:len(target.Modules)], target.Modules)
	})
}

func (s *State) dropDependenciesOn(moved addr.Target) {
	if moved.IsModule() && slices.ContainsFunc(moved.Modules, func(step addr.Step) bool { return step.Key != addr.NoKey }) {
		return // a dependency is on every instance of a module, and the others are still there
	}
	for at, o := range s.Objects {
		if at.Deposed == "" && slices.ContainsFunc(o.Dependencies, moved.Covers) {
			freed := *o
			freed.Dependencies = nil
			s.Objects[at] = &freed
		}
	}
}
