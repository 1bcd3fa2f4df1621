package config

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

var (
	conditionSchema = schema("condition! error_message!")
	checkSchema     = schema("", "data type name", "assert")
)

// condition returns nil for a block that lacks a part.
func (d *directory) condition(block *hcl.Block) *Condition {
	if d.cannotOverride(block, "Can't override "+block.Type+" blocks") {
		return nil
	}
	attrs := d.content(block.Body, conditionSchema).Attributes
	c := &Condition{Test: expression(attrs["condition"]), Message: expression(attrs["error_message"]), Range: block.DefRange}
	if c.Test != nil && len(c.Test.Variables()) == 0 {
		d.fail(c.Test.Range(), "Invalid "+block.Type+" expression", "This condition refers to nothing, so its result never changes. Make it test a variable, a resource or another value.")
	}
	if c.Test == nil || c.Message == nil {
		return nil
	}
	return c
}

func (d *directory) conditions(content *hcl.BodyContent, blockType string) []*Condition {
	var conditions []*Condition
	for _, block := range content.Blocks.OfType(blockType) {
		if c := d.condition(block); c != nil {
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// references returns the well-formed references of an expression. Evaluation reports the others.
func references(expr hcl.Expression) []addr.Ref {
	var refs []addr.Ref
	for _, traversal := range expr.Variables() {
		if ref, diags := addr.ParseRef(traversal); !diags.HasErrors() {
			refs = append(refs, ref)
		}
	}
	return refs
}

func refersTo(expr hcl.Expression, resource addr.Resource) bool {
	for _, ref := range references(expr) {
		if ref.Kind == addr.ResourceRef && ref.Resource == resource {
			return true
		}
	}
	return false
}

func (d *directory) check(block *hcl.Block) {
	if d.cannotOverride(block, "Can't override check blocks") {
		return
	}
	errorsBefore := d.errors
	c := &Check{Name: block.Labels[0], Range: block.DefRange}
	d.identifier(c.Name, block.LabelRanges[0], "Invalid check block name")
	content := d.content(block.Body, checkSchema)
	var data *resourceBlock
	for _, nested := range content.Blocks.OfType("data") {
		if data != nil {
			d.fail(nested.DefRange, "Multiple data resource blocks", "A check holds one data source, and this one has that at %s. Move the other to a check of its own.", line(data.Range))
			continue
		}
		data = d.checkData(nested, c)
	}
	for _, assert := range content.Blocks.OfType("assert") {
		errorsBefore := d.errors
		if condition := d.condition(assert); d.errors == errorsBefore {
			c.Asserts = append(c.Asserts, condition)
		}
	}
	if len(c.Asserts) == 0 {
		d.fail(c.Range, "Zero assert blocks", "A check needs at least one valid assert block, with a condition and an error_message.")
	}
	if d.errors > errorsBefore || data != nil && !d.declareResource(data) {
		return
	}
	if data != nil {
		c.Data = &data.Resource
	}
	if first := d.checks[c.Name]; first != nil {
		d.duplicate(fmt.Sprintf("Duplicate check %q configuration", c.Name), "check."+c.Name, first.Range, c.Range)
		return
	}
	d.checks[c.Name] = c
}

// checkData reads the data source of a check, and returns nil if it is not valid.
func (d *directory) checkData(block *hcl.Block, c *Check) *resourceBlock {
	errorsBefore := d.errors
	data := d.newResource(block, addr.Data)
	data.Check = c
	content := d.resourceBody(data, block)
	for _, name := range []string{"count", "for_each"} {
		if attr := content.Attributes[name]; attr != nil {
			d.fail(attr.NameRange, fmt.Sprintf("Invalid %q attribute", name), "The data source of a check has one instance. Move it out of the check to repeat it.")
		}
	}
	for _, lifecycle := range content.Blocks.OfType("lifecycle") {
		d.fail(lifecycle.DefRange, "Invalid lifecycle block", "The data source of a check has no lifecycle. Write its conditions as assert blocks.")
	}
	if d.errors > errorsBefore {
		return nil
	}
	return data
}
