package config

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

const invalidRequirement = "Invalid required_providers object"

func (d *directory) requiredProviders(block *hcl.Block) {
	if d.requirementsBlock != nil && !d.overriding {
		d.fail(block.DefRange, "Duplicate required providers configuration", "A module has one required_providers block. Merge this one with that at %s.", line(d.requirementsBlock.DefRange))
	}
	d.requirementsBlock = block
	attrs, diags := block.Body.JustAttributes()
	d.add(diags)
	for name, attr := range attrs {
		if !d.providerName(name, attr.Expr.Range()) {
			continue
		}
		r := &Requirement{Provider: addr.ImpliedProvider(name), Declared: true, Range: attr.Expr.Range(), Aliases: map[addr.LocalProvider]bool{}}
		d.requirements[name] = r
		if value, diags := attr.Expr.Value(nil); !diags.HasErrors() && value.Type().IsPrimitiveType() {
			r.Versions = d.versionArgument(attr)
			continue
		}
		pairs, diags := hcl.ExprMap(attr.Expr)
		if diags.HasErrors() {
			d.fail(r.Range, invalidRequirement, `Write %[1]s = { source = "NAMESPACE/%[1]s", version = "~> 1.0" }.`, name)
		}
		for _, pair := range pairs {
			d.requirementPart(name, r, pair)
		}
	}
}

func (d *directory) requirementPart(name string, r *Requirement, pair hcl.KeyValuePair) {
	key, diags := pair.Key.Value(nil)
	if !d.add(diags) {
		return
	}
	if key.Type() != cty.String || key.IsNull() || !key.IsKnown() {
		d.fail(pair.Key.Range(), "Invalid Attribute", "The keys of a requirement are source, version and configuration_aliases.")
		return
	}
	switch key := key.AsString(); key {
	case "source":
		d.providerSource(r, pair.Value)
	case "version":
		value, _ := pair.Value.Value(nil) // unknown after an error, which is then no constraint
		r.Versions = d.versionConstraint(value, pair.Value.Range())
	case "configuration_aliases":
		for _, item := range d.list(&hcl.Attribute{Name: key, Expr: pair.Value}) {
			d.configurationAlias(name, r, item)
		}
	default:
		d.fail(pair.Key.Range(), invalidRequirement, "A requirement has only source, version and configuration_aliases; settings go in a provider block.%s",
			suggest.Closest(key, []string{"source", "version", "configuration_aliases"}))
	}
}

func (d *directory) providerSource(r *Requirement, expr hcl.Expression) {
	const form = `A source is a plain string, "NAMESPACE/TYPE" or "HOST/NAMESPACE/TYPE"`
	text, ok := stringValue(expr)
	if !ok {
		d.fail(expr.Range(), "Invalid source", form+".")
		return
	}
	provider, err := tfaddr.ParseProviderSource(text)
	if err != nil {
		summary := "Invalid provider source string"
		if parserError, ok := errors.AsType[*tfaddr.ParserError](err); ok {
			summary = parserError.Summary
		}
		d.fail(expr.Range(), summary, form+`, whose parts have only letters, digits and single dashes. The type has no "terraform-provider-" before it.`)
		return
	}
	if !provider.HasKnownNamespace() {
		provider.Namespace = "hashicorp"
	}
	if provider.IsBuiltIn() && provider != addr.Builtin {
		d.fail(hcl.Range{}, "Missing required provider", "At %s: the only built-in provider is %s.", line(expr.Range()), addr.Builtin)
	}
	r.Provider = provider
}

func (d *directory) configurationAlias(name string, r *Requirement, expr hcl.Expression) {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if !d.add(diags) {
		return
	}
	local, ok := localProvider(traversal)
	if !ok || local.Name != name {
		d.fail(expr.Range(), "Invalid configuration_aliases value", "An alias of this provider is written %s.ALIAS.", name)
		return
	}
	r.Aliases[local] = true
}

// implyRequirements adds the providers that are used but not in required_providers.
func (d *directory) implyRequirements() {
	imply := func(name string, at hcl.Range) *Requirement {
		r := d.requirements[name]
		if r == nil {
			r = &Requirement{Provider: d.providerFor(name), Range: at}
			d.requirements[name] = r
		}
		if !r.Declared && compareRanges(at, r.Range) < 0 {
			r.Range = at
		}
		return r
	}
	for local, block := range d.providers {
		r := imply(local.Name, block.Range)
		r.Versions = append(r.Versions, block.versions...)
	}
	for _, resource := range d.resources {
		imply(resource.LocalProvider.Name, resource.Range)
	}
	for _, action := range d.actions {
		imply(action.LocalProvider.Name, action.Range)
	}
}

// providerFor returns the provider that a local name stands for.
func (d *directory) providerFor(name string) addr.Provider {
	if r := d.requirements[name]; r != nil {
		return r.Provider
	}
	return addr.ImpliedProvider(strings.ToLower(name))
}

// requires reports whether required_providers has a local name.
func (d *directory) requires(name string) bool {
	r := d.requirements[name]
	return r != nil && r.Declared
}
