package funcs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/ambient"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/memo"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

// templates serves one call, and renders with the functions of the scope that it was written in.
type templates struct {
	dir  directory
	call Call
}

type template struct {
	name, text  string
	secret      bool
	marks       cty.ValueMarks
	forbidden   library
	blameSyntax int // the argument that a syntax error is put down to
}

func (t templates) functions() library {
	return library{
		"templatefile":   nullable(cty.DynamicPseudoType, t.file, param("path", cty.String, unknowns|marked), dynamic("vars", unknowns|marked)),
		"templatestring": define(cty.String, t.text, param("template", customdecode.ExpressionClosureType, 0), dynamic("vars", 0)),
	}
}

func (t templates) file(args []cty.Value) (cty.Value, error) {
	vars, own := args[1].UnmarkDeep()
	name, nameMarks := args[0].Unmark()
	if !name.IsKnown() || !vars.IsKnown() {
		return cty.DynamicVal.WithMarks(own, nameMarks), nil
	}
	path, secret := name.AsString(), marks.ContainsSecret(args[0])
	src, err := t.dir.readText(path)
	if changed := t.call.noteRead("templatefile", 1, vars.IsWhollyKnown(), cty.StringVal(src), err); changed != nil {
		return cty.NilVal, changed
	}
	if err != nil {
		return cty.NilVal, discreet(err, secret)
	}
	result, err := t.render(template{path, src, secret, nameMarks, inTemplateFile, wholeCall}, vars)
	if err == nil && result.IsNull() {
		err = refuse(wholeCall, "the template's result is null")
	}
	return result.WithMarks(own, nameMarks), err
}

// preview notes a template that cannot be rendered until the apply.
func (t templates) preview() {
	src, err := t.dir.readText(textOf(t.call.Args[0]))
	_ = t.call.noteRead("templatefile", 1, false, cty.StringVal(src), err) // the call that renders it reports a change
}

func (t templates) text(args []cty.Value) (cty.Value, error) {
	closure := customdecode.ExpressionClosureFromVal(args[0])
	if !isReference(closure.Expression) {
		return cty.NilVal, refuse(0, "must be a reference, such as local.template, to a string that holds the template; to render text that is written here, use it as an ordinary string")
	}
	given, diags := closure.Value()
	src, own := given.Unmark()
	switch {
	case diags.HasErrors():
		return cty.NilVal, refuse(0, "cannot be evaluated:%s", describe(diags, true))
	case src.IsNull() || src.Type() != cty.String && src.Type() != cty.DynamicPseudoType:
		return cty.NilVal, refuse(0, "must be a string")
	case !src.IsKnown():
		return cty.UnknownVal(cty.String).WithMarks(own), nil
	}
	result, err := t.render(template{"template", src.AsString(), marks.ContainsSecret(given), own, inTemplateString, 0}, args[1])
	if err != nil {
		return cty.NilVal, err
	}
	if result, err = convertTo(result, cty.String); err != nil || result.IsNull() {
		return cty.NilVal, refuse(wholeCall, "the template's result must be a string")
	}
	return result.WithMarks(own), nil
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

func (t templates) render(tpl template, vars cty.Value) (cty.Value, error) {
	expr, err := memo.OnText(tpl.name, tpl.text, tpl.parse)
	if err != nil {
		return cty.NilVal, discreet(err, tpl.secret)
	}
	if !ctyvalue.IsMapping(vars.Type()) {
		return cty.NilVal, refuse(1, "must be a map or an object")
	}
	scope := ambient.WithoutVariables(t.call.scope).NewChild()
	scope.Functions, scope.Variables = tpl.forbidden, vars.AsValueMap()
	for variable := range scope.Variables {
		if !hclsyntax.ValidIdentifier(variable) {
			return cty.NilVal, refuse(1, "each key must start with a letter and hold only letters, digits, underscores and dashes")
		}
	}
	for _, reference := range expr.Variables() {
		if _, ok := scope.Variables[reference.RootName()]; !ok {
			return cty.NilVal, discreet(refuse(1, "has no key %q, which is used at %s", reference.RootName(), reference.SourceRange()), tpl.secret)
		}
	}
	var result cty.Value
	var diags hcl.Diagnostics
	_, lost := t.call.Args[1].UnmarkDeep()
	budget.Of(scope).Unmarked(cty.NewValueMarks(lost, tpl.marks), func() { result, diags = problem.Evaluate(expr, scope) })
	if diags.HasErrors() {
		// The variables have lost their marks, so a detail could quote a secret.
		return cty.NilVal, discreet(refuse(wholeCall, "the template cannot be rendered:%s", describe(diags, !marks.ContainsSecret(t.call.Args[1]))), tpl.secret)
	}
	return result, nil
}

func (tpl template) parse() (hcl.Expression, error) {
	if err := checkHCL(hclsyntax.LexTemplate, tpl.text); err != nil {
		return nil, err
	}
	expr, diags := syntax.ParseTemplate([]byte(tpl.text), tpl.name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, refuse(tpl.blameSyntax, "the template is not valid:%s", describe(diags, true))
	}
	return budget.Instrument(expr, nil), nil
}
