package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Address is what a user asks about. It is well formed, but may name nothing.
type Address struct {
	text string
	path cty.Path
}

func (a Address) String() string { return a.text }

// ParseAddress reads an address, which may go on into attributes and elements.
func ParseAddress(text string) (Address, hcl.Diagnostics) {
	traversal, diags := hclsyntax.ParseTraversalPartial([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return Address{}, invalidAddress(text, mistake(diags[0].Detail+
			` Write an address such as TYPE.NAME["key"].id, local.NAME or module.NAME.OUTPUT, in single quotes so that the shell keeps it whole.`))
	}
	return Address{text, pathOf(traversal)}, nil
}

func invalidAddress(text string, cause error) hcl.Diagnostics {
	return problem.Error("Invalid address", nil, "Plumb cannot explain %s. %s", text, cause)
}

// mistake is an error in whole sentences.
type mistake string

func (m mistake) Error() string { return string(m) }

func lacks(owner, name string, candidates []string) error {
	return mistake(fmt.Sprintf("%s has no %s.%s", owner, name, suggest.Closest(name, candidates)))
}

var namedKinds = map[string]graph.Kind{"var": graph.Variable, "local": graph.Local, "output": graph.Output}

// prefixes are the words that may stand before a resource's type.
var prefixes = map[string]addr.Mode{"data": addr.Data, "ephemeral": addr.Ephemeral, "resource": addr.Managed}

func nameAt(path cty.Path, i int) string {
	if i < len(path) {
		step, _ := path[i].(cty.GetAttrStep)
		return step.Name
	}
	return ""
}

// resolve returns what a path names in some instances of one module.
func (t *tracer) resolve(scopes []*eval.Scope, path cty.Path) (found []subject, err error) {
	if len(scopes) == 0 {
		return nil, nil
	}
	m, first, second := scopes[0].Module, nameAt(path, 0), nameAt(path, 1)
	r, rest := addr.Resource{Type: first, Name: second}, path[min(2, len(path)):]
	if mode, prefixed := prefixes[first]; prefixed && len(rest) > 0 {
		r, rest = addr.Resource{Mode: mode, Type: second, Name: nameAt(path, 2)}, rest[1:]
	}
	kind, named := namedKinds[first]
	switch {
	case len(path) == 0:
		return t.contents(scopes), nil
	case first == "module" && m.Calls[second] != nil:
		return t.resolveModule(scopes, m.Calls[second], rest)
	case m.Resources[r] != nil:
		return t.resolveResource(scopes, r, rest)
	case named && t.Graph.Named(m.Path, kind, second) != nil:
	case m.Outputs[first] != nil:
		kind, second, rest = graph.Output, first, path[1:]
	default:
		if found = t.leaving(scopes, path); len(found) > 0 {
			return found, nil
		}
		return nil, t.undeclared(m, strings.TrimPrefix(spell(path[:len(path)-len(rest)]), "."), first)
	}
	for _, scope := range scopes {
		found = append(found, t.declared(scope, kind, second, rest))
	}
	return t.existing(found)
}

func (t *tracer) undeclared(m *config.Module, name, first string) error {
	owner, names := "The root module", slices.Collect(maps.Keys(m.Outputs))
	if m.Call != nil {
		owner = string(m.Path)
	}
	if suggest.Closest(first, names) != "" {
		return lacks(owner, first, names)
	}
	for _, n := range t.Graph.Nodes {
		if n.Module == m && n.Kind <= graph.Resource {
			if names = append(names, n.LocalName()); n.LocalName() == "data."+name {
				return mistake(fmt.Sprintf("%s has no %s. Did you mean %q?", owner, name, n.LocalName()))
			}
		}
	}
	for called := range m.Calls {
		names = append(names, "module."+called)
	}
	return lacks(owner, name, names)
}

// leaving returns the objects at or under an address that the configuration no longer has.
func (t *tracer) leaving(scopes []*eval.Scope, path cty.Path) (found []subject) {
	wanted := map[string]bool{}
	for _, scope := range scopes {
		wanted[scope.Addr.Prefix()+strings.TrimPrefix(spell(path), ".")] = true
	}
	for _, c := range t.plan.Changes {
		if c.Addr.Deposed != "" || c.Action != plan.Delete && c.Action != plan.Forget {
			continue
		}
		text := c.Addr.String() + "."
		for end, letter := range text {
			if (letter == '.' || letter == '[') && wanted[text[:end]] {
				found = append(found, t.subjectOf(c.Addr.Instance))
				break
			}
		}
	}
	return found
}

// keyed lets an address leave out the key, to mean all instances.
func keyed(kind addr.KeyKind, path cty.Path) cty.Path {
	if kind != addr.Single && nameAt(path, 0) != "" {
		return prepend(every, path)
	}
	return path
}

func (t *tracer) resolveModule(scopes []*eval.Scope, block *config.ModuleCall, path cty.Path) ([]subject, error) {
	key, all, rest := takeKey(block.KeyKind(), keyed(block.KeyKind(), path))
	var children []*eval.Scope
	var unexpanded []subject
	var keys []string
	for _, scope := range scopes {
		instances := t.children[call{scope, block.Name}]
		if len(instances) == 0 && (t.plan.Errored || len(t.plan.Targets) > 0) {
			unexpanded = append(unexpanded, subject{place: place{node: t.Graph.Named(block.Module.Path, graph.Expand, ""), scope: scope}})
		}
		for _, child := range instances {
			if keys = append(keys, child.Addr.Last().Key.String()); all || child.Addr.Last().Key == key {
				children = append(children, child)
			}
		}
	}
	if !all && len(children)+len(unexpanded) == 0 {
		if found := t.leaving(scopes, slices.Concat(cty.GetAttrPath("module").GetAttr(block.Name), path)); len(found) > 0 {
			return found, nil
		}
		return nil, noInstance(string(block.Module.Path), key, keys)
	}
	found, err := t.resolve(children, rest)
	return append(unexpanded, found...), err
}

func noInstance(block string, key addr.Key, keys []string) error {
	if len(keys) == 0 {
		return mistake(block + " has no instances.")
	}
	return mistake(fmt.Sprintf("%s has no instance %s. It has %s.", block, key, enumerate(keys)))
}

func (t *tracer) resolveResource(scopes []*eval.Scope, r addr.Resource, path cty.Path) (found []subject, err error) {
	kind := scopes[0].Module.Resources[r].KeyKind()
	path = keyed(kind, path)
	key, all, _ := takeKey(kind, path)
	var keys []string
	for _, scope := range scopes {
		at := addr.AbsResource{Module: scope.Addr, Resource: r}
		instances := slices.DeleteFunc(t.instances(scope, r, path), func(s subject) bool {
			_, declared := scope.Instance(r, s.at.Key)
			return !declared && t.changes[s.at] == nil
		})
		if len(instances) == 0 && (t.plan.Errored || len(t.plan.Targets) > 0) && !slices.ContainsFunc(t.keys[at], func(key addr.Key) bool { return t.changes[at.Instance(key)] != nil }) {
			instances = []subject{t.subjectOf(at.Instance(addr.NoKey))}
		}
		for _, key := range t.keys[at] {
			keys = append(keys, key.String())
		}
		found = append(found, instances...)
	}
	if len(found) == 0 && !all {
		return nil, noInstance(scopes[0].Module.Path.Prefix()+r.String(), key, keys)
	}
	return t.existing(found)
}

// existing returns the subjects whose value has their path. It is an error if none does.
func (t *tracer) existing(subjects []subject) (found []subject, err error) {
	for _, s := range subjects {
		if lacking := t.check(s); lacking == nil {
			found = append(found, s)
		} else if len(found) == 0 && err == nil {
			err = lacking
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	return nil, err
}

func (t *tracer) check(s subject) error {
	v, _ := t.value(s.place)
	for i, step := range s.path {
		// Whether a sensitive value has a key is part of the secret.
		if v.IsMarked() || isEvery(step) || !v.IsKnown() && !v.Type().IsObjectType() {
			return nil
		}
		name, _ := schema.StepName(step)
		owner := subject{place: s.place, path: s.path[:i]}
		switch {
		case v.Type().IsSetType():
			return mistake(fmt.Sprintf("%s is a set, whose elements have no address. Write [*] for all of them.", owner))
		case !v.IsKnown() && v.Type().HasAttribute(name):
			v = v.GetAttr(name)
		case has(v, step):
			v = partAt(v, step)
		default:
			var names []string
			for other := range parts(v, every) {
				names = append(names, keyText(other))
			}
			return mistake(fmt.Sprintf("%s has no %s.%s", owner, strings.TrimPrefix(spell(cty.Path{step}), "."), suggest.Closest(name, names)))
		}
	}
	return nil
}

// contents returns what is unknown or changes in some module instances, at any depth.
func (t *tracer) contents(scopes []*eval.Scope) (found []subject) {
	inside := map[addr.ModuleInstance]bool{}
	for _, scope := range scopes {
		inside[scope.Addr] = true
	}
	contains := func(m addr.ModuleInstance) bool {
		for m != addr.Root && !inside[m] {
			m = m.Parent()
		}
		return inside[m]
	}
	for _, s := range t.stuck {
		if contains(s.scope.Addr) {
			found = append(found, s)
		}
	}
	for _, c := range t.plan.Changes {
		if c.Action != plan.NoOp && c.Addr.Deposed == "" && contains(c.Addr.Module) {
			found = append(found, t.subjectOf(c.Addr.Instance))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(scopes[0].Module.Outputs)) {
		for _, scope := range scopes {
			if v, _ := scope.Named(graph.Output, name); !v.IsWhollyKnown() {
				found = append(found, t.declared(scope, graph.Output, name, nil))
			}
		}
	}
	return found
}
