package unknowns

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// jsonBody is [finder.body] for Terraform's JSON syntax. It leaves the collections of blocks known.
func (f *finder) jsonBody(body hcl.Body, object *schema.Object, path cty.Path) {
	var wanted hcl.BodySchema
	for _, field := range object.Fields {
		switch {
		case path == nil && slices.Contains(metaArguments, field.Name):
		case !field.Block:
			wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: field.Name})
		case field.Nesting != schema.Map:
			wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: field.Name})
		}
	}
	content, _, _ := body.PartialContent(&wanted) // it has been planned
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		f.jsonExpression(content.Attributes[name].Expr, path.GetAttr(name), 0)
	}
	seen := map[string]int{}
	for _, block := range content.Blocks {
		field, inner := object.Field(block.Type), path.GetAttr(block.Type)
		if field.IsCollection() {
			inner = inner.IndexInt(seen[block.Type])
		}
		seen[block.Type]++
		f.jsonBody(block.Body, field.Object, inner)
	}
}

// jsonExpression replaces a value with a string that holds it as an expression, and returns that expression.
func (f *finder) jsonExpression(expr hcl.Expression, path cty.Path, level int) (native string) {
	var parts []string
	switch native = string(expr.Range().SliceBytes(f.source)); native[0] {
	case '"':
		native = f.template(expr)
	case '[':
		elements, _ := hcl.ExprList(expr)
		for i, element := range elements {
			parts = append(parts, f.jsonExpression(element, path.IndexInt(i), level+1))
		}
		native = "[" + strings.Join(parts, ", ") + "]"
	case '{':
		items, _ := hcl.ExprMap(expr)
		for _, item := range items {
			key, _ := item.Key.Value(nil) // its text, as there is nothing to evaluate it with
			parts = append(parts, f.template(item.Key)+" = "+f.jsonExpression(item.Value, path.GetAttr(key.AsString()), level+1))
		}
		native = "{" + strings.Join(parts, ", ") + "}"
	}
	wrapped, _ := json.Marshal("${[" + native + "][" + unknownZero + "]}")
	f.add(path, level, edit{expr.Range().Start.Byte, expr.Range().End.Byte, string(wrapped)})
	return native
}

// template spells a JSON string natively. Like a heredoc, and unlike a quoted string, it knows no backslash escapes.
func (f *finder) template(expr hcl.Expression) string {
	var text string
	_ = json.Unmarshal(expr.Range().SliceBytes(f.source), &text)
	parsed, _ := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if _, sole := parsed.(*hclsyntax.TemplateWrapExpr); sole { // which keeps its value's type
		return "(\"" + text + "\")"
	}
	end := "END"
	for strings.Contains(text, end) {
		end += "_"
	}
	// The dot keeps the line's end from joining the text's.
	return "(trimsuffix(<<" + end + "\n" + text + ".\n" + end + "\n, \".\\n\"))"
}
