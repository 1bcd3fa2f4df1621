package jsonout

import (
	"encoding/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/decode"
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
	e.refer(expr.Variables())
	return e
}

func (e *expression) refer(traversals []hcl.Traversal) {
	for _, traversal := range traversals {
		if ref, diags := addr.ParseRef(traversal); !diags.HasErrors() {
			e.References = appendReferences(e.References, ref)
		}
	}
}

// blocksAsArgument describes a list or set of objects that is written as blocks, which the legacy SDK
// allows. It is one expression, as if it had been written as an argument.
func blocksAsArgument(blocks hcl.Blocks, ty cty.Type) expression {
	var e expression
	var objects []cty.Value
	for _, block := range blocks {
		body := decode.PrepareElement(block.Body, ty.ElementType())
		e.refer(body.Traversals())
		if object, diags := body.Value(nil); !diags.HasErrors() && object.IsWhollyKnown() {
			objects = append(objects, object)
		}
	}
	if whole, err := convert.Convert(cty.TupleVal(objects), ty); err == nil && len(objects) == len(blocks) {
		e.Constant = valueJSON(whole)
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
	content, _, _ := body.PartialContent(decode.Syntax(body, object)) // planning has reported what is wrong with it
	all := arguments(content.Attributes)
	for name, blocks := range content.Blocks.ByType() {
		field := object.Field(name)
		if field == nil || name == "dynamic" {
			continue
		}
		if !field.Block {
			all[name] = blocksAsArgument(blocks, field.Type)
			continue
		}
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
