package unknowns

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// jsonBody is [finder.body] for Terraform's JSON syntax.
func (f *finder) jsonBody(body hcl.Body, object *schema.Object, path cty.Path, blockLevel int) {
	wanted := hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "dynamic", LabelNames: []string{"name"}}}}
	for _, field := range object.Fields {
		switch {
		case path == nil && slices.Contains(metaArguments, field.Name), field.Name == "dynamic":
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
		name, dynamic := block.Type, block.Type == "dynamic"
		if dynamic {
			name = block.Labels[0]
		}
		field, inner := object.Field(name), path.GetAttr(name)
		if field == nil || !field.Block || field.Nesting == schema.Map {
			continue
		}
		switch {
		case !field.IsCollection() || seen[name] > 0: // one unknown block makes the collection unknown
		case dynamic:
			whole := finder{source: f.source}
			whole.jsonExpression(property(block.Body, "for_each").Expr, nil, 0)
			f.add(inner, blockLevel, whole.sites[len(whole.sites)-1].edits...)
		default:
			f.jsonBlocks(property(body, name), inner, blockLevel)
		}
		if field.IsCollection() {
			inner = inner.IndexInt(seen[name])
		}
		seen[name]++
		if dynamic {
			parts, _, _ := block.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "content"}}})
			block = parts.Blocks[0]
		}
		f.jsonBody(block.Body, field.Object, inner, blockLevel-1)
	}
}

// property returns the first property with a name, be it an argument or blocks.
func property(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// jsonBlocks adds a dynamic block to a collection of blocks. It turns out to make none, and has the first for its content.
func (f *finder) jsonBlocks(blocks *hcl.Attribute, path cty.Path, level int) {
	first := blocks.Expr
	if elements, diags := hcl.ExprList(first); !diags.HasErrors() {
		if len(elements) == 0 {
			return
		}
		first = elements[0]
	}
	text := fmt.Sprintf(`"dynamic": {%q: {"for_each": "${[[]][%s]}", "iterator": "plumbtest", "content": %s}}, `, blocks.Name, unknownIndex, first.Range().SliceBytes(f.source))
	f.add(path, level, edit{blocks.NameRange.Start.Byte, blocks.NameRange.Start.Byte, text})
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
	f.addExpression(path, level, expr, func(before, after string) []edit {
		wrapped, _ := json.Marshal("${" + before + native + after + "}")
		return []edit{{expr.Range().Start.Byte, expr.Range().End.Byte, string(wrapped)}}
	})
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
