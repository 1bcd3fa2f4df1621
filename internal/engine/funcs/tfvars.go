package funcs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

func tfvarsFunctions() library {
	return library{
		"decode_tfvars": nullable(cty.DynamicPseudoType, decodeTfvars, text("src")),
		"encode_expr":   define(cty.String, encodeExpr, dynamic("value", unknowns|untyped)),
		"encode_tfvars": define(cty.String, encodeTfvars, dynamic("value", unknowns|untyped)),
	}
}

func encodeExpr(args []cty.Value) (cty.Value, error) {
	v := args[0]
	if v.IsWhollyKnown() {
		return cty.StringVal(ctyvalue.Literal(v)), nil
	}
	var opening string
	switch ty := v.Type(); {
	case v.Range().CouldBeNull():
	case ctyvalue.IsMapping(ty):
		opening = "{"
	case ctyvalue.IsSequence(ty):
		opening = "["
	case ty == cty.String:
		opening = `"`
	}
	return cty.UnknownVal(cty.String).Refine().StringPrefixFull(opening).NewValue(), nil
}

func encodeTfvars(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(cty.String), nil
	}
	if !ctyvalue.IsMapping(args[0].Type()) {
		return cty.NilVal, refuse(wholeCall, "the value must be an object with an attribute for each variable")
	}
	// Body.SetAttributeValue would search all attributes for each one.
	var tokens hclwrite.Tokens
	for key, v := range args[0].Elements() {
		name := key.AsString()
		if !hclsyntax.ValidIdentifier(name) {
			return cty.NilVal, fmt.Errorf("%q cannot be the name of a variable", name)
		}
		tokens = append(tokens, hclwrite.TokensForIdentifier(name)[0], &hclwrite.Token{Type: hclsyntax.TokenEqual, Bytes: []byte("=")})
		tokens = append(tokens, hclwrite.TokensForValue(v)...)
		tokens = append(tokens, &hclwrite.Token{Type: hclsyntax.TokenNewline, Bytes: []byte("\n")})
	}
	file := hclwrite.NewEmptyFile()
	file.Body().AppendUnstructuredTokens(tokens)
	return cty.StringVal(string(file.Bytes())), nil
}

func decodeTfvars(args []cty.Value) (cty.Value, error) {
	src := args[0].AsString()
	if err := checkHCL(hclsyntax.LexConfig, src); err != nil {
		return cty.NilVal, err
	}
	file, diags := syntax.ParseConfig([]byte(src), "tfvars", hcl.InitialPos)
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
