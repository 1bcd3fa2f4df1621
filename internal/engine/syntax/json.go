// Package syntax works on HCL's trees of expressions.
package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// Native returns an expression as a tree of native nodes. One from a JSON file, whose nodes are
// private, is translated: it gives the same value, but where the original fails its errors may differ.
func Native(e hcl.Expression) hclsyntax.Expression {
	if native, is := e.(hclsyntax.Expression); is {
		return native
	}
	at := e.Range()
	if items, diags := hcl.ExprList(e); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: at}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, Native(item))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(e); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: at}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: Native(pair.Key), ValueExpr: Native(pair.Value)})
		}
		return &distinctKeys{object}
	}
	// Without a context, a JSON string is its own text and not a template.
	literal, _ := e.Value(nil)
	if !hcljson.IsJSONExpression(e) || literal.Type() != cty.String {
		return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: at}
	}
	afterQuote := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
	template, diags := ParseTemplate([]byte(literal.AsString()), at.Filename, afterQuote)
	if diags.HasErrors() {
		return &hclsyntax.ExprSyntaxError{Placeholder: cty.DynamicVal, ParseDiags: diags, SrcRange: at}
	}
	return template
}

// distinctKeys is an object of a JSON file, where a repeated key is an error.
type distinctKeys struct{ *hclsyntax.ObjectConsExpr }

func (e *distinctKeys) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := e.ObjectConsExpr.Value(ctx)
	if v.Type().IsObjectType() && len(v.Type().AttributeTypes()) < len(e.Items) {
		diags = append(diags, &hcl.Diagnostic{
			Severity: hcl.DiagError, Summary: "Duplicate object attribute", Detail: "Two keys of this object are the same. Remove one.", Subject: &e.SrcRange,
		})
	}
	return v, diags
}
