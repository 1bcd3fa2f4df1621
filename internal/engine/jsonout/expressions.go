package jsonout

import (
	"encoding/json"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
)

type expression struct {
	Constant   json.RawMessage `json:"constant_value,omitempty"`
	References []string        `json:"references,omitempty"`
}

func newExpression(expr hcl.Expression) expression {
	var e expression
	if expr == nil {
		return e
	}
	if value, diags := expr.Value(nil); !diags.HasErrors() && value.IsWhollyKnown() {
		e.Constant = valueJSON(value)
	}
	for _, traversal := range expr.Variables() {
		if ref, diags := addr.ParseRef(traversal); !diags.HasErrors() {
			e.References = appendReferences(e.References, ref)
		}
	}
	return e
}

// appendReferences appends a reference and then each of the things that hold what it names.
func appendReferences(list []string, ref addr.Ref) []string {
	subject, holder := ref.String()+ref.Key.String(), ref.String()
	if ref.Output != "" {
		subject, holder = subject+"."+ref.Output, subject
	}
	for n := len(ref.Rest); n >= 0; n-- {
		list = append(list, subject+render.TraversalText(ref.Rest[:n]))
	}
	if holder != subject {
		list = append(list, holder)
	}
	return list
}

// expressions holds an expression for each argument, and expressions for each nested block.
type expressions map[string]any

// newExpressions leaves out dynamic blocks, as Terraform does.
func newExpressions(body hcl.Body, object *schema.Object) expressions {
	var wanted hcl.BodySchema
	for _, field := range object.Fields {
		switch {
		case !field.Block:
			wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: field.Name})
		case field.Nesting == schema.Map:
			wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: field.Name, LabelNames: []string{"key"}})
		default:
			wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: field.Name})
		}
	}
	content, _, _ := body.PartialContent(&wanted) // planning has reported what is wrong with it
	all := arguments(content.Attributes)
	for name, blocks := range content.Blocks.ByType() {
		field := object.Field(name)
		var list []expressions
		byLabel := map[string]expressions{}
		for _, block := range blocks {
			nested := newExpressions(block.Body, field.Object)
			switch field.Nesting {
			case schema.List, schema.Set:
				list = append(list, nested)
				all[name] = list
			case schema.Map:
				byLabel[block.Labels[0]] = nested
				all[name] = byLabel
			default:
				all[name] = nested
			}
		}
	}
	return all
}

func arguments(attributes hcl.Attributes) expressions {
	all := make(expressions, len(attributes))
	for name, attribute := range attributes {
		all[name] = newExpression(attribute.Expr)
	}
	return all
}
