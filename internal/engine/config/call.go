package config

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type callBlock struct {
	ModuleCall
	body            hcl.Body // without the meta-arguments
	source, version *hcl.Attribute
	passed          map[addr.LocalProvider]passing // by the name in the called module
}

// passing is one element of a providers map.
type passing struct {
	inChild, inParent *providerRef
}

var callSchema = schema("source! version count for_each depends_on providers ignore_nested_deprecations",
	"_", "lifecycle", "locals", "provider type")

func (d *directory) call(block *hcl.Block) {
	name, s := block.Labels[0], callSchema
	d.identifier(name, block.LabelRanges[0], "Invalid module instance name")
	c := &callBlock{ModuleCall: ModuleCall{Name: name, Range: block.DefRange}}
	switch first := d.calls[name]; {
	case first != nil && d.overriding:
		c = first
	case first != nil:
		d.duplicate("Duplicate module call", "module."+name, first.Range, c.Range)
	case d.overriding:
		nothingToOverride(d.report, c.Range, "Missing module call to override", name, d.calls)
	default:
		d.calls[name] = c
	}
	if d.overriding {
		s = allOptional(s)
	}

	content, rest := d.split(block, s)
	attrs := content.Attributes
	c.body = overlay(c.body, rest)
	c.source, c.version = cmp.Or(attrs["source"], c.source), cmp.Or(attrs["version"], c.version)
	c.Computed = isComputed(c.source) || isComputed(c.version)
	d.reserved(content, "module", "lifecycle", "locals", "provider")
	d.repetition(content, &c.Repetition)
	d.dependsOn(content, &c.DependsOn)
	literal(d.report, attrs["ignore_nested_deprecations"], &c.IgnoreNestedDeprecations)
	if passed := d.passedProviders(attrs["providers"]); len(passed) > 0 {
		c.passed, c.Passed = passed, map[addr.LocalProvider]addr.LocalProvider{}
		for inChild, p := range passed {
			c.Passed[inChild] = p.inParent.LocalProvider
		}
	}
}

func (d *directory) passedProviders(attr *hcl.Attribute) map[addr.LocalProvider]passing {
	if attr == nil {
		return nil
	}
	pairs, diags := hcl.ExprMap(attr.Expr)
	d.add(diags)
	passed := map[addr.LocalProvider]passing{}
	for _, pair := range pairs {
		if key, wrapped := pair.Key.(*hclsyntax.ObjectConsKeyExpr); wrapped && !key.ForceNonLiteral {
			pair.Key = key.Wrapped // which may be in quotes
		}
		p := passing{d.providerRef(pair.Key), d.providerRef(pair.Value)}
		if p.inChild == nil || p.inParent == nil {
			continue
		}
		if first, taken := passed[p.inChild.LocalProvider]; taken {
			d.fail(p.inChild.Range, "Duplicate provider address", "The module's %s is already given at %s. Remove one of the two.", p.inChild, line(first.inChild.Range))
			continue
		}
		passed[p.inChild.LocalProvider] = p
	}
	return passed
}

func (c *callBlock) sourceRange() hcl.Range { return c.source.Expr.Range() }

// isComputed reports whether an argument, which may be nil, is more than a literal.
func isComputed(attr *hcl.Attribute) bool {
	if attr == nil {
		return false
	}
	_, diags := attr.Expr.Value(&hcl.EvalContext{}) // with a scope, however empty, a JSON string is a template
	return diags.HasErrors()
}

// argument returns what the call gives a variable, or nil.
func (c *callBlock) argument(name string) *hcl.Attribute {
	content, _, _ := c.body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// bindArguments holds a call's arguments to the variables of its module.
func (l *loader) bindArguments(n *node) {
	if n.call == nil {
		return
	}
	s := &hcl.BodySchema{}
	for _, name := range names(n.Variables) {
		s.Attributes = append(s.Attributes, hcl.AttributeSchema{Name: name, Required: n.Variables[name].Default == cty.NilVal})
	}
	content, diags := n.call.body.Content(s)
	for _, diag := range diags {
		diag.Detail += fmt.Sprintf(" The arguments of module %q are the variables in %s.", n.call.Name, n.Dir)
	}
	l.add(diags)
	n.Call.Arguments = content.Attributes
}
