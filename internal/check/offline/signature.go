package offline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// signature is a function's parameters as the fields of a block, so that they are explored like one.
// A parameter that allows null is optional, and a variadic one is a list.
type signature struct {
	body     *schema.Object
	fixed    []*schema.Field // in the order of a call
	variadic *schema.Field
	declared []cty.Type // the types of those, which may have optional attributes
}

func signatureOf(j job.Job, subject finding.Subject) *signature {
	declared, s := j.Schema.Signature(subject.Type), &signature{}
	var fields []*schema.Field
	add := func(p function.Parameter, ty cty.Type, optional bool) *schema.Field {
		f := &schema.Field{Name: p.Name, Type: ty.WithoutOptionalAttributesDeep(), Required: !optional, Optional: optional, Docs: schema.Docs{Description: p.Description}}
		if f.Name == "" || slices.ContainsFunc(fields, func(other *schema.Field) bool { return other.Name == f.Name }) {
			f.Name = fmt.Sprintf("argument %d", len(fields)+1)
		}
		fields, s.declared = append(fields, f), append(s.declared, ty)
		return f
	}
	for _, p := range declared.Params {
		s.fixed = append(s.fixed, add(p, p.Type, p.AllowNull))
	}
	if p := declared.Variadic; p != nil {
		s.variadic = add(*p, cty.List(p.Type), true)
	}
	s.body = schema.NewObject(fields...)
	s.body.Docs = declared.Docs
	return s
}

// arguments returns those of a call. There is no call while their number is unknown.
func (s *signature) arguments(body cty.Value) (arguments []cty.Value, callable bool) {
	for _, f := range s.fixed {
		arguments = append(arguments, f.In(body))
	}
	if s.variadic == nil || s.variadic.In(body).IsNull() {
		return arguments, true
	}
	if rest := s.variadic.In(body); rest.IsKnown() {
		return append(arguments, rest.AsValueSlice()...), true
	}
	return nil, false
}

// path returns the place of an argument.
func (s *signature) path(position int) cty.Path {
	if position < len(s.fixed) {
		return cty.GetAttrPath(s.fixed[position].Name)
	}
	return cty.GetAttrPath(s.variadic.Name).IndexInt(position - len(s.fixed))
}

// examples returns the arguments of each call of the function in a file.
func (s *signature) examples(name string, file *hclsyntax.Body, scope *hcl.EvalContext) ([]example, error) {
	var found []example
	for _, call := range source.Nodes[*hclsyntax.FunctionCallExpr](file) {
		if !strings.HasSuffix(call.Name, "::"+name) || call.ExpandFinal {
			continue
		}
		place := workspace.Place(call.NameRange)
		body, err := s.evaluate(call.Args, scope)
		if err != nil {
			return nil, fmt.Errorf("%s: in the call of %s, %w", place, name, err)
		}
		found = append(found, example{place, body})
	}
	return found, nil
}

// evaluate is the reverse of arguments. What cannot be evaluated here is unknown.
func (s *signature) evaluate(expressions []hclsyntax.Expression, scope *hcl.EvalContext) (cty.Value, error) {
	if len(expressions) < len(s.fixed) || len(expressions) > len(s.fixed) && s.variadic == nil {
		return cty.NilVal, fmt.Errorf("the number of arguments is %d, and that of the parameters %d", len(expressions), len(s.fixed))
	}
	given := make([]cty.Value, len(expressions))
	for i, expression := range expressions {
		v, diags := expression.Value(scope)
		if diags.HasErrors() {
			v = cty.DynamicVal
		}
		given[i], _ = v.UnmarkDeep()
	}
	fields := map[string]cty.Value{}
	for i, f := range s.fixed {
		v, err := convert.Convert(given[i], s.declared[i])
		if err != nil {
			return cty.NilVal, fmt.Errorf("%s has the wrong type: %w", f.Name, err)
		}
		fields[f.Name] = v
	}
	if f := s.variadic; f != nil {
		// Arguments of any type may have none in common, which a list needs.
		rest, err := convert.Convert(cty.TupleVal(given[len(s.fixed):]), s.declared[len(s.fixed)])
		fields[f.Name] = rest
		if err != nil && f.Type.HasDynamicTypes() {
			fields[f.Name] = cty.UnknownVal(f.Type)
		} else if err != nil {
			return cty.NilVal, fmt.Errorf("%s has the wrong type: %w", f.Name, err)
		}
	}
	return cty.ObjectVal(fields), nil
}
