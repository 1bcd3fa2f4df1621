package decode

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/schema"
)

const dynamicType = "dynamic"

var dynamicHeader = hcl.BlockHeaderSchema{Type: dynamicType, LabelNames: []string{"type"}}

// dynamic says how a template is repeated.
type dynamic struct {
	forEach  hcl.Expression
	iterator string
	label    hcl.Expression // nil unless the blocks form a map

	evaluatedForEach, evaluatedLabel hcl.Expression // those two, or their rewritten equals
}

func (b *block) prepareDynamic(source *hcl.Block, f *field) hcl.Diagnostics {
	syntax := &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "for_each", Required: true}, {Name: "iterator"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "content"}},
	}
	if f.Nesting == schema.Map {
		syntax.Attributes = append(syntax.Attributes, hcl.AttributeSchema{Name: "labels", Required: true})
	}
	content, diags := source.Body.Content(syntax)
	if diags.HasErrors() {
		return diags
	}
	b.dynamic = &dynamic{forEach: content.Attributes["for_each"].Expr, iterator: f.Name}
	if iterator := content.Attributes["iterator"]; iterator != nil {
		if diags := b.dynamic.nameIterator(iterator.Expr); diags.HasErrors() {
			return diags
		}
	}
	if labels := content.Attributes["labels"]; labels != nil {
		if diags := b.dynamic.findLabel(labels.Expr, f); diags.HasErrors() {
			return diags
		}
	}
	b.dynamic.evaluatedForEach, b.dynamic.evaluatedLabel = b.dynamic.forEach, b.dynamic.label
	switch len(content.Blocks) {
	case 0:
		return diags.Append(failure(content.MissingItemRange, "Missing dynamic content block",
			"Add a content block, holding the body of each generated %s block.", f.Name))
	case 1:
		b.body = prepare(content.Blocks[0].Body, f.inner())
		return nil
	}
	return diags.Append(failure(content.Blocks[1].DefRange, "Extraneous dynamic content block",
		"A dynamic block has one content block. Move this one to a dynamic block of its own."))
}

func (d *dynamic) nameIterator(expr hcl.Expression) hcl.Diagnostics {
	name, diags := hcl.AbsTraversalForExpr(expr)
	switch {
	case diags.HasErrors():
		return diags
	case len(name) > 1:
		return diags.Append(failure(name.SourceRange(), "Invalid dynamic iterator name",
			"The iterator is one bare name, such as iterator = %s.", name.RootName()))
	}
	d.iterator = name.RootName()
	return nil
}

func (d *dynamic) findLabel(expr hcl.Expression, f *field) hcl.Diagnostics {
	const detail = "A %s block has exactly one label, its key."
	labels, diags := hcl.ExprList(expr)
	switch {
	case diags.HasErrors():
		return diags
	case len(labels) == 0:
		return diags.Append(failure(expr.Range(), "Insufficient dynamic block labels", detail, f.Name))
	case len(labels) > 1:
		return diags.Append(failure(labels[1].Range(), "Extraneous dynamic block label", detail, f.Name))
	}
	d.label = labels[0]
	return nil
}

// instance is one block, written or generated, with what its expressions see.
type instance struct {
	*block
	key   string
	scope scope
}

// expand returns the blocks that result from the written ones. An unknown for_each gives one placeholder.
func (e *evaluation) expand(blocks []*block, outer scope) []instance {
	instances := make([]instance, 0, len(blocks))
	for _, b := range blocks {
		inner := scope{ctx: outer.ctx, placeholder: outer.placeholder}
		if outer.placeholder {
			inner.marks = outer.marks
		}
		if b.dynamic == nil {
			instances = append(instances, instance{b, b.key, inner})
			continue
		}
		collection, ok := e.forEach(b.dynamic.evaluatedForEach, outer.ctx)
		if !ok {
			continue
		}
		secret := marks.Has(collection, marks.Sensitive) || marks.Has(collection, marks.Ephemeral)
		collection, taken := collection.Unmark()
		if len(taken) > 0 {
			inner.marks = cty.NewValueMarks(inner.marks, taken)
		}
		generate := func(key, value cty.Value) {
			e.meter.Block()
			inner.ctx = outer.ctx.NewChild()
			inner.ctx.Variables = map[string]cty.Value{b.dynamic.iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})}
			if secret {
				problem.BindsSecret(inner.ctx)
			}
			if label, ok := e.label(b.dynamic.evaluatedLabel, inner.ctx); ok {
				instances = append(instances, instance{b, label, inner})
			}
		}
		if !collection.IsKnown() {
			inner.placeholder = true
			generate(cty.DynamicVal, cty.DynamicVal)
			continue
		}
		for key, value := range collection.Elements() {
			generate(key, value)
		}
	}
	return instances
}

func (e *evaluation) forEach(expr hcl.Expression, ctx *hcl.EvalContext) (cty.Value, bool) {
	const summary = "Invalid dynamic for_each value"
	v, ok := e.evaluate(expr, ctx)
	switch ty := v.Type(); {
	case !ok:
	case v.IsNull():
		e.reject(expr, ctx, summary, "The for_each value is null. To generate no blocks, give an empty collection: [].")
	case ty.IsPrimitiveType() || ty.IsCapsuleType():
		e.reject(expr, ctx, summary, "The for_each value is a %s, but must be a list, a set or a map. To generate one block, put it in brackets.", ty.FriendlyName())
	default:
		return v, true
	}
	return v, false
}

func (e *evaluation) label(expr hcl.Expression, ctx *hcl.EvalContext) (string, bool) {
	if expr == nil {
		return "", true
	}
	v, ok := e.evaluate(expr, ctx)
	if !ok {
		return "", false
	}
	var fault string
	switch label, err := convert.Convert(v, cty.String); {
	case err != nil:
		fault = "a value of type " + v.Type().FriendlyName()
	case label.IsNull():
		fault = "null"
	case !label.IsKnown():
		fault = "not known yet"
	case label.IsMarked():
		fault = "sensitive or ephemeral"
	default:
		return label.AsString(), true
	}
	e.reject(expr, ctx, "Invalid dynamic block label", "A label must be a known string that may be shown, but this one is %s.", fault)
	return "", false
}
