package addr

import "slices"

// Target is an address as a user writes it in -target, moved, removed or a state command: a
// module, a resource, or an instance of either. Without its last key it means every instance.
type Target struct {
	Modules  []Step
	Resource Resource // zero for a module
	Key      Key
}

// TargetOf returns the target that names an instance.
func TargetOf(i Instance) Target { return Target{i.Module.Steps(), i.Resource, i.Key} }

// IsModule reports whether t names a module rather than a resource.
func (t Target) IsModule() bool { return t.Resource == Resource{} }

// LastKey returns the key that t ends in.
func (t Target) LastKey() Key {
	if t.IsModule() && len(t.Modules) > 0 {
		return t.Modules[len(t.Modules)-1].Key
	}
	return t.Key
}

// Instance reads t as the address of exactly one resource instance.
func (t Target) Instance() Instance {
	return Instance{AbsResource{Root.Descend(t.Modules), t.Resource}, t.Key}
}

// Config returns the block that t names, or for a module only its Module, if t is written in from.
func (t Target) Config(from Module) ConfigResource {
	for _, step := range t.Modules {
		from = from.Child(step.Name)
	}
	return ConfigResource{from, t.Resource}
}

func (t Target) String() string {
	if t.IsModule() {
		return Root.Descend(t.Modules).String()
	}
	return t.Instance().String()
}

// Contains reports whether an instance is t or lies inside it.
func (t Target) Contains(i Instance) bool {
	if !t.IsModule() && (t.Resource != i.Resource || t.Key != NoKey && t.Key != i.Key) {
		return false
	}
	steps := i.Module.Steps()
	if len(steps) < len(t.Modules) || !t.IsModule() && len(steps) != len(t.Modules) {
		return false
	}
	for n, want := range t.Modules {
		everyInstance := t.IsModule() && n == len(t.Modules)-1 && want.Key == NoKey
		if want.Name != steps[n].Name || want.Key != steps[n].Key && !everyInstance {
			return false
		}
	}
	return true
}

// Targeted reports whether the targets, if there are any, contain an instance.
func Targeted(targets []Target, i Instance) bool {
	return len(targets) == 0 || slices.ContainsFunc(targets, func(t Target) bool { return t.Contains(i) })
}

// Covers reports whether t, its keys aside, names the block or a module around it.
func (t Target) Covers(r ConfigResource) bool {
	named := t.Config("")
	return named == r || t.IsModule() && named.Module.Contains(r.Module)
}
