package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

var lifecycleSchema = schema("create_before_destroy prevent_destroy ignore_changes replace_triggered_by",
	"precondition", "postcondition", "action_trigger")

func (d *directory) lifecycle(r *Resource, block *hcl.Block) {
	content := d.content(block.Body, lifecycleSchema)
	r.Preconditions = append(r.Preconditions, d.resourceConditions(r, content, "precondition")...)
	r.Postconditions = append(r.Postconditions, d.resourceConditions(r, content, "postcondition")...)
	var actionTriggers []*ActionTrigger
	for _, trigger := range content.Blocks.OfType("action_trigger") {
		if r.Addr.Mode != addr.Managed {
			d.fail(trigger.DefRange, "Invalid "+r.Addr.Mode.String()+" resource lifecycle nested block", "%s is never created or updated, so it triggers nothing. Remove this block.", r.Addr)
			continue
		}
		actionTriggers = append(actionTriggers, d.actionTrigger(trigger))
	}
	if len(actionTriggers) > 0 { // those of an override file replace the others
		r.ActionTriggers = actionTriggers
	}
	attrs := content.Attributes
	if r.Addr.Mode != addr.Managed {
		for name, attr := range attrs {
			d.fail(attr.NameRange, "Invalid "+r.Addr.Mode.String()+" resource lifecycle argument", "%s is never updated or replaced, so %s means nothing to it. Remove it.", r.Addr, name)
		}
		return
	}
	literal(d.report, attrs["create_before_destroy"], &r.CreateBeforeDestroy)
	literal(d.report, attrs["prevent_destroy"], &r.PreventDestroy)
	if attr := attrs["ignore_changes"]; attr != nil {
		d.ignoreChanges(r, attr)
	}
	// Terraform checks an override's triggers, and then keeps the original's.
	if triggers := d.triggers(attrs["replace_triggered_by"]); !d.overriding {
		r.ReplaceTriggeredBy = triggers
	}
}

func (d *directory) resourceConditions(r *Resource, content *hcl.BodyContent, blockType string) []*Condition {
	conditions := d.conditions(content, blockType)
	for _, c := range conditions {
		for _, expr := range []hcl.Expression{c.Test, c.Message} {
			if refersTo(expr, r.Addr.Resource) {
				d.fail(expr.Range(), "Invalid reference in "+blockType, "%s cannot refer to itself by name. In a postcondition, use self.", r.Addr)
			}
		}
	}
	return conditions
}

func (d *directory) ignoreChanges(r *Resource, attr *hcl.Attribute) {
	if hcl.ExprAsKeyword(attr.Expr) == "all" {
		r.IgnoreAll = true
		return
	}
	const useAll = "To ignore every attribute, write ignore_changes = all."
	var paths []hcl.Traversal
	var wildcard hcl.Expression
	for _, item := range d.list(attr) {
		if text, _ := stringValue(item); text == "*" {
			wildcard = item
			d.fail(item.Range(), "Invalid ignore_changes wildcard", useAll)
		} else if path, ok := d.traversal(item, hcl.RelTraversalForExpr); ok {
			paths = append(paths, path)
		}
	}
	if wildcard != nil && len(paths) > 0 {
		d.fail(wildcard.Range(), "Invalid ignore_changes ruleset", `A list cannot have both "*" and attributes. `+useAll)
	}
	if len(paths) > 0 {
		r.IgnoreChanges = paths
	}
}

// triggers reads replace_triggered_by, in the native syntax even from a JSON file.
func (d *directory) triggers(attr *hcl.Attribute) []hcl.Expression {
	var triggers []hcl.Expression
	errorsBefore := d.errors
	for _, item := range d.list(attr) {
		expr, ok := d.native(item, "Invalid reference expression")
		if !ok {
			continue
		}
		for _, traversal := range expr.Variables() {
			_, diags := addr.ParseRef(traversal)
			d.add(diags)
		}
		// Terraform too stops at the first trigger that is wrong.
		if d.errors == errorsBefore {
			d.checkTrigger(expr)
			triggers = append(triggers, expr)
		}
	}
	return triggers
}

func (d *directory) checkTrigger(expr hcl.Expression) {
	const form = "A trigger is one resource, instance or attribute, whose key may be count.index or each.key."
	resources := 0
	for _, ref := range references(expr) {
		switch {
		case ref.Kind == addr.ResourceRef:
			resources++
		case ref.Kind == addr.CountRef && ref.Name == "index", ref.Kind == addr.EachRef && ref.Name == "key":
		case ref.Kind == addr.CountRef, ref.Kind == addr.EachRef:
			d.fail(expr.Range(), "Invalid "+ref.Whole.RootName()+" reference in replace_triggered_by expression", "%s cannot be used here. "+form, ref)
		default:
			d.fail(expr.Range(), "Invalid reference in replace_triggered_by expression",
				"%s is not a resource. To replace when a value changes, make it the input of a terraform_data resource, and name that.", ref)
		}
	}
	if resources != 1 {
		d.fail(expr.Range(), "Invalid replace_triggered_by expression", "This names %d resources. "+form, resources)
	}
}
