package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/conform"
)

// Input is a value that is given for a variable of the root module, not yet converted to its type.
type Input struct {
	Value  cty.Value
	Range  *hcl.Range // in a variables file, else nil
	Source string     // for messages: "the -var flag", "TF_VAR_x", a file name
}

var variableSchema = schema("description type default sensitive ephemeral nullable const deprecated", "validation")

// A module block has arguments and blocks of its own by these names.
var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "depends_on", "lifecycle", "locals", "provider", "_"}

const invalidDefault = "Invalid default value for variable"

func (d *directory) variable(block *hcl.Block) {
	name := block.Labels[0]
	d.identifier(name, block.LabelRanges[0], "Invalid variable name")
	if slices.Contains(reservedVariables, name) {
		d.fail(block.LabelRanges[0], "Invalid variable name", "%q has a meaning of its own in a module block, so no caller could set this variable. Rename it.", name)
	}
	v := &Variable{Name: name, Type: cty.DynamicPseudoType, Nullable: true, Range: block.DefRange}
	switch first := d.variables[name]; {
	case first != nil && d.overriding:
		v = first
	case first != nil:
		d.duplicate("Duplicate variable declaration", "var."+name, first.Range, v.Range)
	case d.overriding:
		nothingToOverride(d.report, v.Range, "Missing base variable declaration to override", name, d.variables)
	default:
		d.variables[name] = v
	}

	content := d.content(block.Body, variableSchema)
	attrs := content.Attributes
	literal(d.report, attrs["description"], &v.Description)
	if !d.overriding { // Terraform ignores an override's
		literal(d.report, attrs["deprecated"], &v.Deprecated)
	}
	literal(d.report, attrs["sensitive"], &v.Sensitive)
	literal(d.report, attrs["ephemeral"], &v.Ephemeral)
	literal(d.report, attrs["nullable"], &v.Nullable)
	literal(d.report, attrs["const"], &v.Const)
	for trait, has := range map[string]bool{"sensitive": v.Sensitive, "ephemeral": v.Ephemeral} {
		if v.Const && has {
			d.fail(block.DefRange, "Const variable cannot be "+trait, "The value of a const variable is stored in the clear. Remove either const or %s.", trait)
		}
	}
	if attr := attrs["type"]; attr != nil {
		v.Type, v.TypeDefaults = d.variableType(attr)
		v.ParsesAsHCL = !v.Type.IsPrimitiveType()
	}
	d.variableDefault(v, block, attrs)
	for _, validation := range content.Blocks {
		d.validation(v, validation)
	}
}

func (d *directory) variableType(attr *hcl.Attribute) (cty.Type, *typeexpr.Defaults) {
	if text, isQuoted := quoted(attr.Expr); isQuoted {
		summary := "Invalid legacy variable type hint"
		if text == "string" || text == "list" || text == "map" {
			summary = "Invalid quoted type constraints"
		}
		d.fail(attr.Expr.Range(), summary, "A type is written without quotes, as in type = string or type = list(string).")
		return cty.DynamicPseudoType, nil
	}
	switch hcl.ExprAsKeyword(attr.Expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	return d.typeConstraint(attr)
}

func (d *directory) typeConstraint(attr *hcl.Attribute) (cty.Type, *typeexpr.Defaults) {
	if expr, ok := d.native(attr.Expr, "Invalid type specification"); ok {
		if constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr); d.add(constant(attr, diags)) {
			return constraint, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}

// variableDefault reads the default, or holds an earlier one to what an override has changed.
func (d *directory) variableDefault(v *Variable, block *hcl.Block, attrs hcl.Attributes) {
	at := block.DefRange
	if attr := attrs["default"]; attr != nil {
		var diags hcl.Diagnostics
		if v.Default, diags = attr.Expr.Value(nil); !d.add(constant(attr, diags)) {
			v.Default = cty.DynamicVal
		}
		if !d.overriding || attrs["type"] != nil {
			at = attr.Expr.Range()
		}
	}
	if v.Default == cty.NilVal {
		return
	}
	var err error
	if v.Default, err = v.Convert(v.Default); err != nil {
		d.fail(at, invalidDefault, "The default of var.%s does not fit its type: %s.", v.Name, err)
	} else if v.Default.IsNull() && !v.Nullable {
		d.fail(at, invalidDefault, "var.%s has nullable = false, so its default cannot be null. Remove one of the two.", v.Name)
	}
}

func (d *directory) validation(v *Variable, block *hcl.Block) {
	condition := d.condition(block)
	if condition == nil {
		return
	}
	v.Validations = append(v.Validations, condition)
	for _, ref := range references(condition.Test) {
		if ref.Kind == addr.VariableRef && ref.Name == v.Name {
			return
		}
	}
	d.fail(condition.Test.Range(), "Invalid variable validation condition", "This condition does not use var.%s, so it cannot judge its value. Use it, or move the rule to the variable that it is about.", v.Name)
}

// Convert fills in the optional attributes of a value and converts it to the variable's type. Its
// error names the place in the value, and shows nothing of a sensitive one, not even a key.
func (v *Variable) Convert(given cty.Value) (cty.Value, error) {
	given = conform.WithDefaults(given, v.TypeDefaults)
	converted, err := conform.Shared(given, v.Type)
	if err == nil {
		return converted, nil
	}
	var path cty.Path
	if pathError, ok := errors.AsType[cty.PathError](err); ok {
		path = pathError.Path
	}
	secret := v.Sensitive || v.Ephemeral || given.ContainsMarked()
	place, wanted := follow(v.Type, path, secret)
	if secret {
		// cty's own messages quote keys, and tell "TRUE" from other strings.
		err = fmt.Errorf("a value of type %s is required", typeexpr.TypeString(wanted))
	}
	if place != "" {
		err = fmt.Errorf("var.%s%s: %w", v.Name, place, err)
	}
	return cty.DynamicVal, err
}

// follow spells a path, and returns the part of the type that it leads to.
func follow(t cty.Type, path cty.Path, secret bool) (string, cty.Type) {
	var text strings.Builder
	for _, step := range path {
		var key addr.Key
		switch step := step.(type) {
		case cty.GetAttrStep:
			key = addr.StringKey(step.Name)
		case cty.IndexStep:
			key, _ = addr.KeyOf(step.Key) // a set's element has no key
		}
		switch {
		case t.IsObjectType() && t.HasAttribute(key.Name):
			text.WriteString("." + key.Name)
			t = t.AttributeType(key.Name)
		case t.IsTupleType() && key.Kind == addr.Numbered && key.Index < t.Length():
			text.WriteString(key.String())
			t = t.TupleElementType(key.Index)
		case !t.IsCollectionType():
			return text.String(), t
		case key == addr.NoKey || secret && !t.IsListType():
			text.WriteString("[...]")
			t = t.ElementType()
		default:
			text.WriteString(key.String())
			t = t.ElementType()
		}
	}
	return text.String(), t
}
