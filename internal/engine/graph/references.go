package graph

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

var fixedAttributes = map[addr.RefKind][]string{
	addr.CountRef:     {"index"},
	addr.EachRef:      {"key", "value"},
	addr.PathRef:      {"module", "root", "cwd"},
	addr.TerraformRef: {"workspace", "applying"},
}

// check reports what is wrong with a reference, whatever the values.
func (s site) check(ref addr.Ref) hcl.Diagnostics {
	at, root := ref.Range().Ptr(), ref.Whole.RootName()
	if names, fixed := fixedAttributes[ref.Kind]; fixed && !slices.Contains(names, ref.Name) {
		return problem.Error(`Invalid "`+root+`" attribute`, at, "There is no %s: %s has only %q.%s", ref, root, names, suggest.Closest(ref.Name, names))
	}
	switch ref.Kind {
	case addr.VariableRef:
		return declared(s, ref, s.module.Variables, "input variable")
	case addr.LocalRef:
		return declared(s, ref, s.module.Locals, "local value")
	case addr.ModuleRef:
		return declared(s, ref, s.module.Calls, "module")
	case addr.ResourceRef:
		return s.checkResource(ref)
	case addr.CountRef:
		if s.keys != addr.Numbered {
			return problem.Error(`Reference to "count" in non-counted context`, at,
				"count.index has a value only in the arguments of a resource, data or module block that sets count.")
		}
	case addr.EachRef:
		summary := `Reference to "each" in context without for_each`
		if ref.Name == "value" {
			summary = "each.value cannot be used in this context"
		}
		if s.keys != addr.Named {
			return problem.Error(summary, at, "%s has a value only in the arguments of a resource, data, module or import block that sets for_each.", ref)
		}
	case addr.ActionRef:
		return problem.Error("Invalid reference", at, "An action has no value. Only the actions of an action_trigger block can name it.")
	case addr.SelfRef:
		if !s.self {
			return problem.Error(`Invalid "self" reference`, at, "self has a value only in a provisioner or a postcondition, where the object exists.")
		}
	}
	return nil
}

func declared[T any](s site, ref addr.Ref, declarations map[string]*T, sort string) hcl.Diagnostics {
	if declarations[ref.Name] != nil {
		return nil
	}
	hint := s.hint(func() string { return suggest.Closest(ref.Name, slices.Sorted(maps.Keys(declarations))) })
	return problem.Error("Reference to undeclared "+sort, ref.Range().Ptr(), "%s declares no %s named %q.%s", moduleTitle(s.module), sort, ref.Name, hint)
}

// Each hint reads all of a module's names, so only the first errors get one.
const mostHints = 100

func (s site) hint(find func() string) string {
	if s.node != nil {
		if s.graph.hints++; s.graph.hints > mostHints {
			return ""
		}
	}
	return find()
}

func moduleTitle(m *config.Module) string {
	if m.Call == nil {
		return "The root module"
	}
	return string(m.Path)
}

func (s site) checkResource(ref addr.Ref) hcl.Diagnostics {
	at := ref.Range().Ptr()
	target := s.graph.resources[addr.ConfigResource{Module: s.module.Path, Resource: ref.Resource}]
	if target == nil {
		return problem.Error("Reference to undeclared resource", at, "%s declares no %s.%s", moduleTitle(s.module), ref, s.hint(func() string { return s.similarResource(ref.Resource) }))
	}
	r := target.Resource
	if r.Check != nil && (s.node == nil || s.node != target && s.node != s.graph.Named(s.module.Path, Check, r.Check.Name)) {
		return problem.Error("Reference to scoped resource", at, "%s belongs to check.%s, and only that block can use it. Move it out of the block to share it.", ref, r.Check.Name)
	}
	var diags hcl.Diagnostics
	first, named := firstAttribute(ref.Rest)
	switch repeated := r.KeyKind() != addr.Single; {
	case !repeated && ref.Key != addr.NoKey:
		diags = problem.Error("Unexpected resource instance key", at, "%s has neither count nor for_each, so it is one object. Remove %s; an attribute is written %s.NAME.", ref, ref.Key, ref)
	case repeated && ref.Key == addr.NoKey && named:
		example := "[count.index]"
		if r.ForEach != nil {
			example = "[each.key]"
		}
		diags = problem.Error("Missing resource instance key", at, "%s has several instances. Choose one before the attribute, as in %s%s.%s.", ref, ref, example, first)
	}
	switch {
	case target.Schema == nil:
		return diags
	case first == "count":
		return append(diags, problem.Error("Invalid resource count attribute", at, "A resource has no count attribute. Write length(%s).", ref)...)
	}
	return append(diags, decode.CheckTraversal(target.Schema.Object, ref.Rest)...)
}

func firstAttribute(rest hcl.Traversal) (string, bool) {
	if len(rest) == 0 {
		return "", false
	}
	step, named := rest[0].(hcl.TraverseAttr)
	return step.Name, named
}

func (s site) similarResource(missing addr.Resource) string {
	var names []string
	for r := range s.module.Resources {
		if r.Type == missing.Type && r.Name == missing.Name {
			return " Did you mean " + r.String() + "?"
		}
		names = append(names, r.String())
	}
	slices.Sort(names)
	return suggest.Closest(missing.String(), names)
}

// IsSelf reports whether a reference in a resource's block names that resource.
func (n *Node) IsSelf(ref addr.Ref) bool {
	return ref.Kind == addr.ResourceRef && ref.Resource == n.Resource.Addr.Resource
}

// SelfReferences reports where a resource's expressions, which may be nil, refer to the resource.
// Like Terraform, only a plan does so: to validation the value is merely unknown.
func (n *Node) SelfReferences(expressions ...*Expr) (diags hcl.Diagnostics) {
	for _, e := range expressions {
		if e == nil {
			continue
		}
		for _, ref := range e.Refs {
			if n.IsSelf(ref) {
				diags = append(diags, problem.Error("Self-referential block", ref.Range().Ptr(),
					"%s refers to itself, and a block's instances are all planned at once. Move the shared value to a local, or split the block in two.", ref)...)
			}
		}
	}
	return diags
}
