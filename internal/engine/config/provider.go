package config

import (
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type providerBlock struct {
	Provider
	versions version.Constraints
}

// empty reports whether the block sets nothing, so that a caller may pass a configuration in its place.
func (p *providerBlock) empty() bool {
	_, diags := p.Body.Content(&hcl.BodySchema{})
	return !diags.HasErrors() && p.versions == nil
}

// providerRef is a mention of a provider configuration.
type providerRef struct {
	addr.LocalProvider
	Range hcl.Range
}

var providerSchema = schema("alias version count for_each depends_on source", "_", "lifecycle", "locals")

func (d *directory) provider(block *hcl.Block) {
	local := addr.LocalProvider{Name: block.Labels[0]}
	if !d.providerName(local.Name, block.DefRange) {
		return
	}
	content, rest := d.split(block, providerSchema)
	attrs := content.Attributes
	if attrs["alias"] != nil {
		literal(d.report, attrs["alias"], &local.Alias)
		// Terraform gives this error no place, so the detail does.
		if !hclsyntax.ValidIdentifier(local.Alias) {
			d.fail(hcl.Range{}, "Invalid provider configuration alias", "At %s: "+invalidName, line(attrs["alias"].Range), local.Alias)
			return
		}
	}
	for _, name := range []string{"count", "for_each", "depends_on", "source"} {
		if attr := attrs[name]; attr != nil {
			d.fail(attr.NameRange, "Reserved argument name in provider block",
				"A provider block cannot have %s. A source goes in required_providers; for more configurations, write more blocks, each with an alias.", name)
		}
	}
	d.reserved(content, "provider", "lifecycle", "locals")

	p := &providerBlock{Provider: Provider{Local: local, Range: block.DefRange}}
	switch first := d.providers[local]; {
	case first != nil && d.overriding:
		p = first
	case first != nil:
		d.fail(p.Range, "Duplicate provider configuration", "%s is already configured at %s. Give one of the two an alias of its own.", local, line(first.Range))
	case d.overriding && local.Alias != "":
		nothingToOverride(d.report, p.Range, "Missing base provider configuration for override", local.String(), d.providers)
	default:
		d.providers[local] = p
	}
	p.Body = overlay(p.Body, rest)
	if attr := attrs["version"]; attr != nil {
		d.warn(attr.Expr.Range(), "Version constraints inside provider configuration blocks are deprecated", "Move the constraint to the entry for %s in required_providers.", local.Name)
		p.versions = d.versionArgument(attr)
	}
}

const invalidProviderName = "Invalid provider local name"

func (r *report) providerName(name string, at hcl.Range) bool {
	normal, err := tfaddr.ParseProviderPart(name)
	switch {
	case err != nil:
		r.fail(at, invalidProviderName, "%q cannot name a provider. Use only letters, digits and single dashes between them.", name)
	case normal != name:
		r.fail(at, invalidProviderName, "A provider's name is in lower case. Write %q.", normal)
	}
	return err == nil && normal == name
}

// providerRef returns nil after an error.
func (r *report) providerRef(expr hcl.Expression) *providerRef {
	expr, ok := r.unquote(expr, "references")
	if !ok {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	local, ok := localProvider(traversal)
	if !ok {
		r.fail(expr.Range(), "Invalid provider configuration reference", "A configuration is named NAME or NAME.ALIAS. It is chosen before anything is evaluated, so it cannot be computed.")
		return nil
	}
	if !r.providerName(local.Name, expr.Range()) {
		return nil
	}
	return &providerRef{local, expr.Range()}
}

func localProvider(traversal hcl.Traversal) (addr.LocalProvider, bool) {
	switch len(traversal) {
	case 1:
		return addr.LocalProvider{Name: traversal.RootName()}, true
	case 2:
		alias, ok := traversal[1].(hcl.TraverseAttr)
		return addr.LocalProvider{Name: traversal.RootName(), Alias: alias.Name}, ok
	}
	return addr.LocalProvider{}, false
}
