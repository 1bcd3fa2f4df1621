package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

type outputBlock struct {
	Output
	deprecatedRange hcl.Range
}

var outputSchema = schema("value! description type sensitive ephemeral deprecated depends_on", "precondition", "postcondition")

func (d *directory) output(block *hcl.Block) {
	name, s := block.Labels[0], outputSchema
	d.identifier(name, block.LabelRanges[0], "Invalid output name")
	o := &outputBlock{Output: Output{Name: name, Type: cty.DynamicPseudoType, Range: block.DefRange}}
	switch first := d.outputs[name]; {
	case first != nil && d.overriding:
		o = first
	case first != nil:
		d.duplicate("Duplicate output definition", "The output "+name, first.Range, o.Range)
	case d.overriding:
		nothingToOverride(d.report, o.Range, "Missing base output definition to override", name, d.outputs)
	default:
		d.outputs[name] = o
	}
	if d.overriding {
		s = allOptional(s)
	}

	content := d.content(block.Body, s)
	attrs := content.Attributes
	literal(d.report, attrs["description"], &o.Description)
	literal(d.report, attrs["sensitive"], &o.Sensitive)
	literal(d.report, attrs["ephemeral"], &o.Ephemeral)
	var deprecated string
	given := literal(d.report, attrs["deprecated"], &deprecated)
	if given && !d.overriding { // Terraform ignores an override's
		o.Deprecated, o.deprecatedRange = deprecated, attrs["deprecated"].Range
	}
	if attr := attrs["value"]; attr != nil {
		o.Expr = attr.Expr
	}
	if attr := attrs["type"]; attr != nil {
		o.Type, o.TypeDefaults = d.typeConstraint(attr)
	}
	d.dependsOn(content, &o.DependsOn)
	o.Preconditions = append(o.Preconditions, d.conditions(content, "precondition")...)
	for _, postcondition := range content.Blocks.OfType("postcondition") {
		d.fail(postcondition.TypeRange, "Postconditions are not allowed", "An output is checked before its value is used. Make this a precondition.")
	}
}

// checkRootOutputs reports the traits that only a calling module could make use of.
func (r *report) checkRootOutputs(root *directory) {
	for _, o := range root.outputs {
		if o.Ephemeral {
			r.fail(o.Range, "Ephemeral output not allowed", "The root module's outputs are saved in the state, so %q cannot be ephemeral.", o.Name)
		}
		if o.deprecatedRange != (hcl.Range{}) {
			r.fail(o.deprecatedRange, "Root module output deprecated", "No module calls the root module, so nothing could be warned about %q. Remove this argument.", o.Name)
		}
	}
}
