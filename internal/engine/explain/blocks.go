package explain

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// body follows the arguments and blocks that make the part at a path. It returns the place of the first cause.
func (w *walker) body(f *frame, body hcl.Body, o *schema.Object, path cty.Path) (first hcl.Range) {
	step, rest := split(path)
	for _, field := range o.Fields {
		if !selects(step, cty.GetAttrStep{Name: field.Name}) {
			continue
		}
		if !field.Block {
			content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: field.Name}}})
			if argument := content.Attributes[field.Name]; argument != nil {
				if w.walk(f, argument.Expr, rest) || w.known {
					first = cmp.Or(first, argument.Range)
				}
				continue
			}
		}
		first = cmp.Or(first, w.blocks(f, body, field, rest))
	}
	return first
}

// nested is a block, written or generated.
type nested struct {
	frame *frame
	body  hcl.Body
	label cty.Value
}

func (w *walker) blocks(f *frame, body hcl.Body, field *schema.Field, path cty.Path) (first hcl.Range) {
	o := objectOf(field)
	if o == nil {
		return first
	}
	header := hcl.BlockHeaderSchema{Type: field.Name}
	if field.Nesting == schema.Map {
		header.LabelNames = []string{"key"}
	}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header, {Type: "dynamic", LabelNames: []string{"type"}}}})
	var all []nested
	for _, block := range content.Blocks {
		switch {
		case block.Type == field.Name:
			all = append(all, nested{f, block.Body, cty.StringVal(append(slices.Clip(block.Labels), "")[0])})
		case block.Labels[0] == field.Name:
			generated, forEach := generate(f, block)
			all = append(all, generated...)
			if !f.value(forEach).IsKnown() && w.walk(f, forEach, cty.Path{outline}) {
				first = cmp.Or(first, forEach.Range())
			}
		}
	}
	step, rest := every, path
	if !field.Block || field.IsCollection() {
		step, rest = split(path)
	}
	for i, block := range all {
		key := keyStep(cty.NumberIntVal(int64(i)))
		if field.Nesting == schema.Map {
			key = keyStep(block.label)
		}
		if field.Type.IsSetType() || !isOutline(step) && selects(step, key) {
			first = cmp.Or(first, w.body(block.frame, block.body, o, rest))
		}
	}
	return first
}

// objectOf returns the schema of a field's blocks. A list or set of objects may be written as blocks too.
func objectOf(field *schema.Field) *schema.Object {
	if field.Object != nil || !field.Type.IsCollectionType() || !field.Type.ElementType().IsObjectType() {
		return field.Object
	}
	var fields []*schema.Field
	for name, ty := range field.Type.ElementType().AttributeTypes() {
		fields = append(fields, &schema.Field{Name: name, Type: ty})
	}
	return schema.NewObject(fields...)
}

// generate expands a dynamic block, which the plan has found to be valid.
func generate(f *frame, dynamic *hcl.Block) (generated []nested, forEach hcl.Expression) {
	content, _, _ := dynamic.Body.PartialContent(&hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "for_each"}, {Name: "iterator"}, {Name: "labels"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "content"}},
	})
	name, forEach := dynamic.Labels[0], content.Attributes["for_each"].Expr
	if iterator := content.Attributes["iterator"]; iterator != nil {
		name = hcl.ExprAsKeyword(iterator.Expr)
	}
	for _, t := range turns(f, forEach) {
		follow := func(w *walker, path cty.Path) bool {
			part, rest := split(path)
			if keyText(part) == "key" {
				return t.ofKey(w, rest)
			}
			return t.ofElement(w, rest)
		}
		block := nested{body: content.Blocks[0].Body}
		block.frame = f.within(map[string]cty.Value{name: cty.ObjectVal(map[string]cty.Value{"key": t.key, "value": t.value})}, map[string]symbol{name: follow})
		if labels := content.Attributes["labels"]; labels != nil {
			block.label = partAt(block.frame.value(labels.Expr), keyStep(cty.Zero))
		}
		generated = append(generated, block)
	}
	return generated, forEach
}
