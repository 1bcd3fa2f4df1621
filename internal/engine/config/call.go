package config

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type callBlock struct {
	ModuleCall
	body            hcl.Body // without the meta-arguments
	source, version *hcl.Attribute
	sourceRange     hcl.Range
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
	d.reserved(content, "module", "lifecycle", "locals", "provider")
	d.repetition(content, &c.Repetition)
	d.dependsOn(content, &c.DependsOn)
	literal(d.report, attrs["ignore_nested_deprecations"], &c.IgnoreNestedDeprecations)
	if passed := d.passedProviders(attrs["providers"]); len(passed) > 0 {
		c.passed = passed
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

var (
	localSource = regexp.MustCompile(`^\.\.?[/\\]`)
	// A URL, an scp-style or registry address, or an absolute path, which Terraform copies.
	fetchedSource = regexp.MustCompile(`:|^/|/.*/`)
)

// source reads the source of a call, once the overrides are in.
func (d *directory) source(c *callBlock) {
	if c.source == nil {
		return
	}
	c.sourceRange = c.source.Expr.Range()
	// With a scope, however empty, a JSON string is a template.
	value, diags := c.source.Expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() {
		d.fail(c.sourceRange, "Unknown module source",
			"Plumb reads modules before it evaluates anything, so a source is a plain string. To compute one from const variables: %s.", elsewhere)
		return
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() {
		d.fail(c.sourceRange, "Incorrect value type", `A source is a string, such as "./network".`)
		return
	}
	switch c.Source = value.AsString(); {
	case localSource.MatchString(c.Source) && c.version != nil:
		d.fail(c.sourceRange, "Invalid registry module source address", "Only a module from a registry has versions, and this is a directory. Remove the version at %s.", line(c.version.Range))
	case localSource.MatchString(c.Source):
	case fetchedSource.MatchString(c.Source):
		// The address is not quoted, as it may hold a password.
		d.fail(c.sourceRange, "Unsupported module source",
			`Plumb does not fetch modules: %s. Copy the module to a directory, and give its relative path, starting with "./" or "../".`, elsewhere)
	default:
		d.fail(c.sourceRange, "Invalid module source address", `The path of a directory starts with "./" or "../". Did you mean %q?`, "./"+c.Source)
	}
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
