package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/modsource"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// early evaluates expressions while the modules are still being read, for the source and the version of a
// call. It knows variables, local values, paths and the built-in functions. All else is unknown.
type early struct {
	*loader
	// likeTofu makes every variable known that is not secret, as in OpenTofu. Terraform knows only the const ones.
	likeTofu bool
	values   map[earlyName]cty.Value
	account  budget.Account
}

type earlyName struct {
	module *node
	kind   addr.RefKind
	name   string
}

func (e *early) expr(n *node, expr hcl.Expression) cty.Value {
	objects := map[string]map[string]cty.Value{}
	variables := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root := traversal.RootName()
		ref, diags := addr.ParseRef(traversal)
		switch ref.Kind {
		case addr.VariableRef, addr.LocalRef, addr.PathRef, addr.TerraformRef:
			if objects[root] == nil {
				objects[root] = map[string]cty.Value{}
			}
			if e.add(diags) {
				objects[root][ref.Name] = e.named(n, ref)
			}
		default:
			variables[root] = cty.DynamicVal
		}
	}
	for root, attributes := range objects {
		variables[root] = cty.ObjectVal(attributes)
	}
	ctx := &hcl.EvalContext{Variables: variables, Functions: funcs.Table(funcs.Options{BaseDir: e.options.dir, Pure: true})}
	value, diags := e.account.Evaluate(budget.Job{At: expr.Range()}, ctx, func(m *budget.Meter) (cty.Value, hcl.Diagnostics) {
		value, diags := problem.Evaluate(budget.Instrument(expr, nil), ctx)
		m.Store(value)
		return value, diags
	})
	for _, diag := range diags {
		if diag.Summary == "Call to unknown function" { // no provider runs yet, and validation reports a wrong name
			return cty.DynamicVal
		}
	}
	if !e.add(diags) {
		return cty.DynamicVal
	}
	return value
}

// named computes each value once. One that depends on itself is unknown.
func (e *early) named(n *node, ref addr.Ref) cty.Value {
	name := earlyName{n, ref.Kind, ref.Name}
	if value, computed := e.values[name]; computed {
		return value
	}
	e.values[name] = cty.DynamicVal
	switch {
	case ref.Kind == addr.VariableRef && n.Variables[ref.Name] != nil:
		e.values[name] = e.variable(n, n.Variables[ref.Name])
	case ref.Kind == addr.VariableRef:
		e.fail(ref.Range(), "Reference to undeclared input variable", "The module declares no input variable named %q.%s", ref.Name, closest(&e.report, ref.Name, n.Variables))
	case ref.Kind == addr.LocalRef && n.Locals[ref.Name] != nil:
		e.values[name] = e.expr(n, n.Locals[ref.Name].Expr)
	case ref.Kind == addr.LocalRef:
		e.fail(ref.Range(), "Reference to undeclared local value", "The module declares no local value named %q.%s", ref.Name, closest(&e.report, ref.Name, n.Locals))
	default:
		fixed := map[string]string{"path.module": n.Dir, "path.root": ".", "path.cwd": filepath.ToSlash(e.options.dir), "terraform.workspace": e.options.Workspace}
		if text := fixed[ref.String()]; text != "" {
			e.values[name] = cty.StringVal(text)
		}
	}
	return e.values[name]
}

func (e *early) variable(n *node, v *Variable) cty.Value {
	if v.Sensitive || v.Ephemeral || !v.Const && !e.likeTofu {
		return cty.DynamicVal
	}
	given, at := e.given(n, v)
	if given == cty.NilVal || given.IsNull() && !v.Nullable {
		given = v.Default
	}
	if given == cty.NilVal {
		if n.call == nil && v.Const {
			e.fail(v.Range, "No value for required variable", "var.%s is const and has no default. Give it a value with -var, -var-file, terraform.tfvars or TF_VAR_%[1]s.", v.Name)
		}
		return cty.DynamicVal
	}
	value, err := v.Convert(given)
	if err != nil {
		e.fail(at, "Invalid value for input variable", "The value does not fit the type of var.%s: %s.", v.Name, err)
	}
	return value
}

// given returns what the user or the calling module gives a variable, or cty.NilVal, and where.
func (e *early) given(n *node, v *Variable) (cty.Value, hcl.Range) {
	if n.call == nil {
		return e.inputs()[v.Name].Value, v.Range
	}
	if argument := n.call.argument(v.Name); argument != nil {
		return e.expr(n.parent, argument.Expr), argument.Expr.Range()
	}
	return cty.NilVal, v.Range
}

// checkConstants holds each const variable of a module to having a value by now, and to its validations.
func (l *loader) checkConstants(n *node) {
	if l.options.snapshot {
		return // they were checked when it was taken
	}
	for _, name := range names(n.Variables) {
		v, errorsBefore := n.Variables[name], l.errors
		if !v.Const {
			continue
		}
		value := l.asTerraform.named(n, addr.Ref{Kind: addr.VariableRef, Name: name})
		if l.errors > errorsBefore {
			continue
		}
		_, at := l.asTerraform.given(n, v)
		if !value.IsWhollyKnown() && n.call != nil && n.call.argument(name) != nil {
			l.fail(at, "Const variables must be known", "var.%s is const, so its value is needed before anything is planned. Make it from literals, local values and other const variables.", name)
		}
		for _, validation := range v.Validations {
			if l.asTerraform.expr(n, validation.Test).RawEquals(cty.False) {
				message, _ := stringValue(hcl.StaticExpr(l.asTerraform.expr(n, validation.Message), at))
				l.fail(at, "Invalid value for variable", "%s\n\nThe rule is at %s.", message, line(validation.Range))
			}
		}
	}
}

// readSource fills in the source and the version constraint of a call.
func (l *loader) readSource(parent *node, call *callBlock, at *location) bool {
	if call.Computed && l.options.snapshot {
		if recorded, found := l.manifest()[at.Key]; found {
			at.Source, at.Constraint = recorded.Source, recorded.Constraint
			return true
		}
	}
	errorsBefore := l.errors
	var unknown *hcl.Attribute
	at.Source, at.Constraint, unknown = l.asTerraform.source(parent, call)
	if unknown != nil && l.errors == errorsBefore {
		// OpenTofu accepts more. Its rule holds in its own files, and where its init has installed the result.
		source, constraint, stillUnknown := l.asTofu.source(parent, call)
		if stillUnknown == nil && (isTofu(call.Range.Filename) || sameSource(source, l.manifest()[at.Key].Source)) {
			at.Source, at.Constraint, unknown = source, constraint, nil
		}
	}
	if unknown != nil && l.errors == errorsBefore {
		l.fail(unknown.Expr.Range(), "Unknown module "+unknown.Name,
			"Modules are read before anything is planned, so a %s is made of literals, local values and variables with const = true. "+
				"If it uses other variables, as OpenTofu allows, run `tofu init` with the same values.", unknown.Name)
	}
	return l.errors == errorsBefore
}

func sameSource(a, b string) bool {
	first, err := modsource.Parse(a)
	second, otherErr := modsource.Parse(b)
	return err == nil && otherErr == nil && first == second
}

// source evaluates the source and the version of a call, or else returns the argument that is unknown.
func (e *early) source(n *node, call *callBlock) (source, constraint string, unknown *hcl.Attribute) {
	constraint, known := e.text(n, call.version)
	if !known {
		return "", "", call.version
	}
	if source, known = e.text(n, call.source); !known {
		return "", "", call.source
	}
	return source, constraint, nil
}

// text evaluates the source or the version. A null or absent one is empty.
func (e *early) text(n *node, attr *hcl.Attribute) (text string, known bool) {
	if attr == nil {
		return "", true
	}
	for _, ref := range references(attr.Expr) {
		if ref.Kind == addr.TerraformRef && !e.likeTofu {
			return "", false
		}
		allowed := ref.Kind == addr.VariableRef || ref.Kind == addr.LocalRef || ref.Kind == addr.PathRef || ref.Kind == addr.TerraformRef
		if !allowed {
			e.fail(ref.Range(), "Invalid module "+attr.Name, "Modules are read before anything is planned, so a %s can use only variables and local values, not %s.", attr.Name, ref)
			return "", false
		}
	}
	value, err := convert.Convert(e.expr(n, attr.Expr), cty.String)
	switch {
	case err != nil || value.IsNull() && attr.Name == "source":
		e.fail(attr.Expr.Range(), "Incorrect value type", "A %s is a string.", attr.Name)
	case value.IsMarked():
		e.fail(attr.Expr.Range(), "Invalid module "+attr.Name, "A %s is stored in the clear, so it cannot be sensitive or ephemeral.", attr.Name)
	case value.IsNull():
		return "", true
	case value.IsKnown():
		return value.AsString(), true
	}
	return "", false
}
