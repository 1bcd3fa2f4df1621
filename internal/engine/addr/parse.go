package addr

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// reader takes the steps of a traversal one at a time.
type reader struct {
	rest hcl.Traversal
}

// peek returns the next step's name, or "" if it has none.
func (r *reader) peek() string {
	if len(r.rest) > 0 {
		switch step := r.rest[0].(type) {
		case hcl.TraverseRoot:
			return step.Name
		case hcl.TraverseAttr:
			return step.Name
		}
	}
	return ""
}

func (r *reader) name() string {
	name := r.peek()
	if name != "" {
		r.rest = r.rest[1:]
	}
	return name
}

// key takes an index step if one is next.
func (r *reader) key() (Key, error) {
	if len(r.rest) == 0 {
		return NoKey, nil
	}
	index, ok := r.rest[0].(hcl.TraverseIndex)
	if !ok {
		return NoKey, nil
	}
	r.rest = r.rest[1:]
	return KeyOf(index.Key)
}

func (r *reader) modules() ([]Step, error) {
	var steps []Step
	for r.peek() == "module" {
		r.name()
		name := r.name()
		if name == "" {
			return nil, fmt.Errorf(`"module." must be followed by the name of a module call`)
		}
		key, err := r.key()
		if err != nil {
			return nil, err
		}
		steps = append(steps, Step{name, key})
	}
	return steps, nil
}

func invalid(summary string, at hcl.Range, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}}
}

// ParseTarget reads the address of a module, a resource or an instance of either.
func ParseTarget(traversal hcl.Traversal) (Target, hcl.Diagnostics) {
	summary := "Invalid address"
	fail := func(cause any) (Target, hcl.Diagnostics) {
		return Target{}, invalid(summary, traversal.SourceRange(),
			"This is not an address such as module.a[0] or TYPE.NAME[\"key\"]: %s.", cause)
	}
	r := &reader{traversal}
	var target Target
	var err error
	if target.Modules, err = r.modules(); err != nil {
		summary = "Invalid address operator"
		return fail(err)
	}
	if len(r.rest) == 0 && len(target.Modules) > 0 {
		return target, nil
	}
	first := r.peek()
	switch mode, prefixed := modes[first]; {
	case prefixed:
		target.Resource.Mode = mode
		r.name()
	case isKeyword(first):
		return fail(fmt.Sprintf("%s is a keyword; a resource type of that name is written resource.%[1]s.NAME", first))
	}
	target.Resource.Type, target.Resource.Name = r.name(), r.name()
	if target.Resource.Name == "" {
		return fail("a resource has both a type and a name")
	}
	if target.Key, err = r.key(); err != nil {
		return fail(err)
	}
	if len(r.rest) > 0 {
		return fail("nothing may follow the resource's name but one key")
	}
	return target, nil
}

// Traversal parses text that is not in any file, such as a flag's value.
func Traversal(text string) (hcl.Traversal, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf("%q is not an address: %s", text, diags[0].Detail)
	}
	return traversal, nil
}

// ParseTargetText is [ParseTarget] for text that is not in any file.
func ParseTargetText(text string) (Target, error) {
	traversal, err := Traversal(text)
	if err != nil {
		return Target{}, err
	}
	target, diags := ParseTarget(traversal)
	if diags.HasErrors() {
		return Target{}, fmt.Errorf("%s: %s", text, diags[0].Detail)
	}
	return target, nil
}

// ParseInstance reads the address of a resource instance.
func ParseInstance(text string) (Instance, error) {
	target, err := ParseTargetText(text)
	if err == nil && target.IsModule() {
		err = fmt.Errorf("%s is a module; name a resource instance in it", text)
	}
	return target.Instance(), err
}

// ParseModuleInstance reads the address of a module instance; "" is the root.
func ParseModuleInstance(text string) (ModuleInstance, error) {
	if text == "" {
		return Root, nil
	}
	target, err := ParseTargetText(text)
	if err == nil && !target.IsModule() {
		err = fmt.Errorf("%s is not the address of a module", text)
	}
	return Root.Descend(target.Modules), err
}

// ParseProviderConfig reads what [ProviderConfig.String] writes.
func ParseProviderConfig(text string) (ProviderConfig, error) {
	malformed := fmt.Errorf(`%q is not a provider configuration such as provider["host/namespace/type"].alias`, text)
	traversal, err := Traversal(text)
	if err != nil {
		return ProviderConfig{}, malformed
	}
	r := &reader{traversal}
	steps, err := r.modules()
	keyed := slices.ContainsFunc(steps, func(step Step) bool { return step.Key != NoKey })
	if err != nil || keyed || r.name() != "provider" {
		return ProviderConfig{}, malformed
	}
	source, err := r.key()
	if err != nil || source.Kind != Named {
		return ProviderConfig{}, malformed
	}
	provider, err := tfaddr.ParseProviderSource(source.Name)
	alias := r.name()
	if err != nil || !provider.HasKnownNamespace() || len(r.rest) > 0 {
		return ProviderConfig{}, malformed
	}
	return ProviderConfig{Root.Descend(steps).Module(), provider, alias}, nil
}
