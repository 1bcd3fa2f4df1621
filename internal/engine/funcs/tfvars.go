package funcs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func tfvarsFunctions() library {
	return library{
		"decode_tfvars": nullable(cty.DynamicPseudoType, decodeTfvars, text("src")),
		"encode_expr":   nullable(cty.String, encodeExpr, dynamic("value", 0)),
		"encode_tfvars": nullable(cty.String, encodeTfvars, dynamic("value", 0)),
	}
}

func encodeExpr(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(cty.String), nil
	}
	return cty.StringVal(string(hclwrite.TokensForValue(args[0]).Bytes())), nil
}

func encodeTfvars(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(cty.String), nil
	}
	if !isMapping(args[0].Type()) {
		return cty.NilVal, refuse(0, "must be an object with an attribute for each variable")
	}
	var tokens hclwrite.Tokens
	for key, v := range args[0].Elements() {
		name := key.AsString()
		if !hclsyntax.ValidIdentifier(name) {
			return cty.NilVal, function.NewArgErrorf(0, "%q cannot be the name of a variable", name)
		}
		tokens = append(tokens, hclwrite.TokensForIdentifier(name)[0], &hclwrite.Token{Type: hclsyntax.TokenEqual, Bytes: []byte("=")})
		tokens = append(tokens, hclwrite.TokensForValue(v)...)
		tokens = append(tokens, &hclwrite.Token{Type: hclsyntax.TokenNewline, Bytes: []byte("\n")})
	}
	return cty.StringVal(string(hclwrite.Format(tokens.Bytes()))), nil
}

func decodeTfvars(args []cty.Value) (cty.Value, error) {
	src := []byte(args[0].AsString())
	file, diags := hclsyntax.ParseConfig(src, "tfvars", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("the text is not valid tfvars:%s", describe(diags, true))
	}
	attributes, diags := file.Body.JustAttributes()
	values := make(map[string]cty.Value, len(attributes))
	for name, attribute := range attributes {
		v, more := attribute.Expr.Value(nil)
		values[name], diags = v, append(diags, more...)
	}
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("tfvars hold only constant values:%s", describe(diags[:1], true))
	}
	return cty.ObjectVal(values), nil
}
