package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// schema builds a body's schema from its arguments, of which a trailing ! marks the required, and
// its blocks, each a type followed by the names of its labels.
func schema(arguments string, blocks ...string) *hcl.BodySchema {
	s := &hcl.BodySchema{}
	for argument := range strings.FieldsSeq(arguments) {
		name, required := strings.CutSuffix(argument, "!")
		s.Attributes = append(s.Attributes, hcl.AttributeSchema{Name: name, Required: required})
	}
	for _, block := range blocks {
		words := strings.Fields(block)
		s.Blocks = append(s.Blocks, hcl.BlockHeaderSchema{Type: words[0], LabelNames: words[1:]})
	}
	return s
}

func (r *report) content(body hcl.Body, s *hcl.BodySchema) *hcl.BodyContent {
	content, diags := body.Content(s)
	r.add(diags)
	return content
}

// split parts a block's meta-arguments from the rest, which takes in the block named _, where
// arguments with the names of meta-arguments go.
func (r *report) split(block *hcl.Block, s *hcl.BodySchema) (*hcl.BodyContent, hcl.Body) {
	content, rest, diags := block.Body.PartialContent(s)
	r.add(diags)
	if escape := r.single(content, "_", "Duplicate escaping block"); escape != nil {
		rest = hcl.MergeBodies([]hcl.Body{rest, escape.Body})
	}
	return content, rest
}

// single returns the first block of a type, if there is one, and reports any others.
func (r *report) single(content *hcl.BodyContent, blockType, summary string) *hcl.Block {
	blocks := content.Blocks.OfType(blockType)
	if len(blocks) == 0 {
		return nil
	}
	for _, extra := range blocks[1:] {
		r.fail(extra.DefRange, summary, "Only one %s block is allowed here. Merge this one with that at %s.", blockType, line(blocks[0].DefRange))
	}
	return blocks[0]
}

// reserved reports the blocks of types that the language keeps for itself.
func (r *report) reserved(content *hcl.BodyContent, within string, blockTypes ...string) {
	for _, blockType := range blockTypes {
		for _, block := range content.Blocks.OfType(blockType) {
			r.fail(block.TypeRange, "Reserved block type name in "+within+" block", "A %s block cannot hold a %s block. Move it out, or remove it.", within, blockType)
		}
	}
}

const invalidName = "%q is not a valid name. Use letters, digits, underscores and dashes, and start with a letter or an underscore."

func (r *report) identifier(name string, at hcl.Range, summary string) {
	if !hclsyntax.ValidIdentifier(name) {
		r.fail(at, summary, invalidName, name)
	}
}

// literal reads an argument that is needed before evaluation. It leaves target alone, and returns
// false, if the argument is absent or wrong.
func literal[T bool | string | *string](r *report, attr *hcl.Attribute, target *T) bool {
	if attr == nil {
		return false
	}
	return r.add(constant(attr, gohcl.DecodeExpression(attr.Expr, nil, target)))
}

// constant explains the errors of evaluating an argument without a scope.
func constant(attr *hcl.Attribute, diags hcl.Diagnostics) hcl.Diagnostics {
	for _, diag := range diags {
		if diag.Summary == "Variables not allowed" || diag.Summary == "Function calls not allowed" {
			diag.Detail = "The " + attr.Name + " argument is read before anything is evaluated, so it can neither refer to anything nor call a function. Write the value itself."
		}
	}
	return diags
}

func expression(attr *hcl.Attribute) hcl.Expression {
	if attr == nil {
		return nil
	}
	return attr.Expr
}

// quoted returns the text of a plain string in the native syntax.
func quoted(expr hcl.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return "", false
	}
	return stringValue(expr)
}

func stringValue(expr hcl.Expression) (string, bool) {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return "", false
	}
	return value.AsString(), true
}

func afterQuote(expr hcl.Expression) hcl.Pos {
	start := expr.Range().Start
	return hcl.Pos{Line: start.Line, Column: start.Column + 1, Byte: start.Byte + 1}
}

// unquote accepts a reference or a keyword in quotes, as Terraform 0.11 had them; kind is
// "references" or "keywords". It returns false if the quotes hold something else.
func (r *report) unquote(expr hcl.Expression, kind string) (hcl.Expression, bool) {
	text, isQuoted := quoted(expr)
	if !isQuoted {
		return expr, true
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), expr.Range().Filename, afterQuote(expr))
	r.warn(expr.Range(), "Quoted "+kind+" are deprecated", "Remove the quotes, and write %s.", text)
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: expr.Range()}, r.add(diags)
}

// traversal reads a reference, which may be in quotes, with one of hcl's functions for that.
func (r *report) traversal(expr hcl.Expression, read func(hcl.Expression) (hcl.Traversal, hcl.Diagnostics)) (hcl.Traversal, bool) {
	expr, ok := r.unquote(expr, "references")
	if !ok {
		return nil, false
	}
	traversal, diags := read(expr)
	return traversal, r.add(diags)
}

// native parses the string that stands for an expression in a JSON file.
func (r *report) native(expr hcl.Expression, summary string) (hcl.Expression, bool) {
	if !hcljson.IsJSONExpression(expr) {
		return expr, true
	}
	text, ok := stringValue(expr)
	if !ok {
		r.fail(expr.Range(), summary, "In JSON, write this as a string that holds the expression, without ${ }.")
		return expr, false
	}
	parsed, diags := parseExpressionAt(expr.Range().Filename, []byte(text), afterQuote(expr))
	return parsed, r.add(diags)
}

func (r *report) list(attr *hcl.Attribute) []hcl.Expression {
	if attr == nil {
		return nil
	}
	items, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		r.fail(attr.Expr.StartRange(), "Invalid expression", "%[1]s is read before anything is evaluated, so its list must be written out: %[1]s = [a, b].", attr.Name)
	}
	return items
}

// dependsOn reads a depends_on argument into target.
func (d *directory) dependsOn(content *hcl.BodyContent, target *[]hcl.Traversal) {
	for _, item := range d.list(content.Attributes["depends_on"]) {
		traversal, ok := d.traversal(item, hcl.AbsTraversalForExpr)
		if ok && d.overriding {
			d.fail(item.Range(), "Unsupported override", "An override file cannot change depends_on. Change it in the original block.")
			return
		}
		if ok && traversal.RootName() == "action" {
			d.fail(item.Range(), "Invalid depends_on Action Reference", "An action runs with the resource that triggers it. Name that resource instead.")
		} else if ok {
			*target = append(*target, traversal)
		}
	}
}

// repetition reads count and for_each into target.
func (d *directory) repetition(content *hcl.BodyContent, target *Repetition) {
	count, forEach := content.Attributes["count"], content.Attributes["for_each"]
	if count != nil && forEach != nil {
		d.fail(forEach.NameRange, `Invalid combination of "count" and "for_each"`, "Keep one of the two: count numbers the instances, and for_each names them.")
	}
	// As in Terraform, count prevails when an override adds one to the other.
	if count != nil {
		*target = Repetition{Count: count.Expr}
	} else if forEach != nil && target.Count == nil {
		target.ForEach = forEach.Expr
	}
}
