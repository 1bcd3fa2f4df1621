package funcs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// templates renders templates with the functions of the scope that the call was written in.
type templates struct {
	dir   directory
	memo  *memo
	first source
}

func (t templates) functions() library {
	return library{
		"templatefile":   nullable(cty.DynamicPseudoType, t.file, text("path"), dynamic("vars", 0)),
		"templatestring": define(cty.String, t.text, param("template", cty.String, anything), dynamic("vars", 0)),
	}
}

func (t templates) file(args []cty.Value) (cty.Value, error) {
	src, err := t.dir.readText(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	return t.render(args[0].AsString(), src, args[1], inTemplateFile)
}

func (t templates) text(args []cty.Value) (cty.Value, error) {
	if !isReference(t.first.expr) {
		return cty.NilVal, refuse(0, "must be a reference, such as local.template, to a string that holds the template; to render text that is written here, use it as an ordinary string")
	}
	src, own := args[0].Unmark()
	if !src.IsKnown() {
		return cty.UnknownVal(cty.String).WithMarks(own), nil
	}
	result, err := t.render("template", src.AsString(), args[1], inTemplateString)
	if err != nil {
		return cty.NilVal, err
	}
	result, err = convert.Convert(result, cty.String)
	return result.WithMarks(own), err
}

func isReference(expr hcl.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return true
	case *hclsyntax.RelativeTraversalExpr:
		return isReference(expr.Source)
	case *hclsyntax.IndexExpr:
		return isReference(expr.Collection)
	}
	return false
}

// A template may not render another, so rendering cannot recurse.
var (
	inTemplateFile   = forbid("templatefile", "templatestring")
	inTemplateString = forbid("templatefile", "templatestring", "file", "filebase64", "filebase64sha256",
		"filebase64sha512", "fileexists", "filemd5", "fileset", "filesha1", "filesha256", "filesha512")
)

func forbid(names ...string) library {
	forbidden := library{}
	for _, name := range names {
		forbidden[name] = failing("it cannot be used in this template; call it outside, and pass the result in as a variable")
		forbidden["core::"+name] = forbidden[name]
	}
	return forbidden
}

func (t templates) render(name, src string, vars cty.Value, forbidden library) (cty.Value, error) {
	template, err := remember(t.memo, memoKey{question: "template " + name, text: src}, cty.NilVal, func() (hcl.Expression, error) {
		return parseTemplate(name, []byte(src))
	})
	if err != nil {
		return cty.NilVal, err
	}
	if !isMapping(vars.Type()) {
		return cty.NilVal, refuse(1, "must be a map or an object")
	}
	scope := functionsOf(t.first.scope).NewChild()
	scope.Functions, scope.Variables = forbidden, vars.AsValueMap()
	for variable := range scope.Variables {
		if !hclsyntax.ValidIdentifier(variable) {
			return cty.NilVal, refuse(1, "each key must start with a letter and hold only letters, digits, underscores and dashes")
		}
	}
	for _, reference := range template.Variables() {
		if _, ok := scope.Variables[reference.RootName()]; !ok {
			return cty.NilVal, function.NewArgErrorf(1, "has no key %q, which is used at %s", reference.RootName(), reference.SourceRange())
		}
	}
	result, diags := template.Value(scope)
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("the template could not be rendered:%s", describe(diags, true))
	}
	return result, nil
}

func parseTemplate(name string, src []byte) (hcl.Expression, error) {
	template, diags := hclsyntax.ParseTemplate(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf("the template is not valid:%s", describe(diags, true))
	}
	return template, nil
}

// functionsOf returns a scope that has the functions of the given one, and no variables.
func functionsOf(scope *hcl.EvalContext) *hcl.EvalContext {
	if scope == nil {
		return &hcl.EvalContext{}
	}
	bare := functionsOf(scope.Parent()).NewChild()
	bare.Functions = scope.Functions
	return bare
}
