package addr

import (
	"cmp"
	"slices"
	"strings"
	"unique"
)

// Module is a module call in the configuration, such as module.a.module.b. The root is "".
type Module string

// Child returns the module that m calls by this name.
func (m Module) Child(name string) Module { return Module(m.Prefix() + "module." + name) }

// Names returns the names of the calls that lead to m.
func (m Module) Names() []string {
	var names []string
	for i, part := range strings.Split(string(m), ".") {
		if i%2 == 1 {
			names = append(names, part)
		}
	}
	return names
}

// Contains reports whether other is m or lies inside it.
func (m Module) Contains(other Module) bool {
	return m == other || strings.HasPrefix(string(other), m.Prefix())
}

// Prefix is what the address of anything in m starts with.
func (m Module) Prefix() string { return prefix(string(m)) }

func prefix(text string) string {
	if text == "" {
		return ""
	}
	return text + "."
}

// Step is one call on the way to a module instance.
type Step struct {
	Name string
	Key  Key
}

// ModuleInstance is one instance of a module, such as module.a[0].module.b. The zero value is the root.
type ModuleInstance struct {
	handle unique.Handle[moduleLink]
}

type moduleLink struct {
	parent ModuleInstance
	step   Step
	module Module
	text   string
	depth  int
}

// Root is the instance of the root module.
var Root ModuleInstance

func (m ModuleInstance) link() moduleLink {
	if m == Root {
		return moduleLink{}
	}
	return m.handle.Value()
}

// Child returns an instance of the module that m calls by this name.
func (m ModuleInstance) Child(name string, key Key) ModuleInstance {
	at := m.link()
	return ModuleInstance{unique.Make(moduleLink{
		parent: m,
		step:   Step{name, key},
		module: at.module.Child(name),
		text:   prefix(at.text) + "module." + name + key.String(),
		depth:  at.depth + 1,
	})}
}

// Descend follows steps from m.
func (m ModuleInstance) Descend(steps []Step) ModuleInstance {
	for _, step := range steps {
		m = m.Child(step.Name, step.Key)
	}
	return m
}

// Parent returns the instance that calls m. The root is its own parent.
func (m ModuleInstance) Parent() ModuleInstance { return m.link().parent }

// Last returns the call that makes m.
func (m ModuleInstance) Last() Step { return m.link().step }

// Module returns m without its keys.
func (m ModuleInstance) Module() Module { return m.link().module }

// Steps returns the calls from the root to m.
func (m ModuleInstance) Steps() []Step {
	var steps []Step
	for ; m != Root; m = m.Parent() {
		steps = append(steps, m.Last())
	}
	slices.Reverse(steps)
	return steps
}

func (m ModuleInstance) String() string { return m.link().text }

// Prefix is what the address of anything in m starts with.
func (m ModuleInstance) Prefix() string { return prefix(m.String()) }

// Compare orders instances as Terraform lists them: the shallower first, then by name and key.
func (m ModuleInstance) Compare(other ModuleInstance) int {
	if m == other {
		return 0
	}
	a, b := m.link(), other.link()
	if a.depth != b.depth {
		return cmp.Compare(a.depth, b.depth)
	}
	return cmp.Or(a.parent.Compare(b.parent), cmp.Compare(a.step.Name, b.step.Name), a.step.Key.Compare(b.step.Key))
}
