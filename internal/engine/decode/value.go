package decode

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Value evaluates the body. The result keeps its marks and has the schema's type, even with errors.
func (b *Body) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	e := evaluation{meter: budget.Of(ctx)}
	v := e.body(b, scope{ctx: ctx})
	return v, e.diags
}

// evaluation is one call of Value.
type evaluation struct {
	meter    *budget.Meter
	diags    hcl.Diagnostics
	reported map[*Body]bool // a template's problems count once, however often it is repeated
}

// scope is what the expressions of one body see.
type scope struct {
	ctx         *hcl.EvalContext
	marks       cty.ValueMarks // of the for_each that generated the body
	placeholder bool           // the body stands for an unknown number of blocks
}

func (s scope) mark(v cty.Value) cty.Value {
	if len(s.marks) == 0 {
		return v
	}
	return v.WithMarks(s.marks)
}

func (e *evaluation) body(b *Body, s scope) cty.Value {
	e.reportProblems(b)
	fields := make(map[string]cty.Value, len(b.written))
	for i := range b.written {
		switch f, w := b.layout.fields[i], &b.written[i]; {
		case f.Block || len(w.blocks) > 0:
			fields[f.Name] = e.blocks(f, e.expand(w.blocks, s), b.missing)
		case w.argument == nil:
			fields[f.Name] = f.empty
		case s.placeholder:
			fields[f.Name] = s.mark(cty.UnknownVal(f.Type))
		case w.constant != cty.NilVal:
			e.meter.StoreSize(w.size)
			fields[f.Name] = s.mark(w.constant)
		default:
			fields[f.Name] = s.mark(e.argument(f, w.evaluated, s))
		}
	}
	return cty.ObjectVal(fields)
}

// block gives the marks of a for_each to the arguments of a generated block and, as Terraform does
// only outside the legacy SDK's shapes of schema, to the block itself.
func (e *evaluation) block(in instance) cty.Value {
	v := e.body(in.body, in.scope)
	if in.body.layout.legacy {
		return v
	}
	return in.scope.mark(v)
}

func (e *evaluation) reportProblems(b *Body) {
	if len(b.problems) == 0 || e.reported[b] {
		return
	}
	if e.reported == nil {
		e.reported = map[*Body]bool{}
	}
	e.reported[b] = true
	for _, problem := range b.problems {
		e.diags = append(e.diags, new(*problem)) // the caller may edit what it gets
	}
}

func (e *evaluation) argument(f *field, argument *hcl.Attribute, s scope) cty.Value {
	v, _ := e.evaluate(argument.Expr, s.ctx)
	e.meter.Store(v)
	converted, err := conform.To(v, f.constraint)
	if err == nil {
		return converted
	}
	if v.ContainsMarked() || problem.InSecretLoop(s.ctx) { // the error may quote its keys
		e.reject(argument.Expr, s.ctx, incorrectType, "The argument %q takes a value of type %s, and this one, which is sensitive or ephemeral, cannot be converted to it.", f.Name, f.Type.FriendlyNameForConstraint())
	} else {
		e.reject(argument.Expr, s.ctx, incorrectType, "The value does not suit the argument %q: %s.", f.Name, explain(err))
	}
	return cty.UnknownVal(f.Type)
}

const incorrectType = "Incorrect attribute value type"

func (e *evaluation) evaluate(expr hcl.Expression, ctx *hcl.EvalContext) (cty.Value, bool) {
	v, diags := problem.Evaluate(expr, ctx)
	e.diags = append(e.diags, diags...)
	if v == cty.NilVal {
		v = cty.DynamicVal
	}
	return v, !diags.HasErrors()
}

func (e *evaluation) fail(at hcl.Range, summary, detail string, args ...any) {
	e.diags = append(e.diags, failure(at, summary, detail, args...))
}

// reject reports an expression whose value is unfit.
func (e *evaluation) reject(expr hcl.Expression, ctx *hcl.EvalContext, summary, detail string, args ...any) {
	d := failure(expr.Range(), summary, detail, args...)
	d.Expression, d.EvalContext = expr, ctx
	e.diags = append(e.diags, d)
}

func (e *evaluation) blocks(f *field, instances []instance, missing hcl.Range) cty.Value {
	if f.Block && !f.IsCollection() {
		return e.single(f, instances, missing)
	}
	objects := make([]cty.Value, len(instances))
	for i, in := range instances {
		objects[i] = e.block(in)
		if in.scope.placeholder && f.Block {
			return cty.UnknownVal(f.Type)
		}
	}
	e.checkCount(f, instances, missing)
	var v cty.Value
	switch {
	case len(objects) == 0:
		return f.empty
	case f.Nesting == schema.Map:
		v = f.Mapping(e.byKey(f, instances, objects))
	default:
		v = f.Sequence(objects)
	}
	if f.Type.IsCollectionType() && !v.Type().IsCollectionType() {
		//nolint:misspell // Terraform's spelling
		e.fail(instances[0].header, "Unconsistent argument types in "+f.Name+" blocks", "Give each argument the same type in all the %s blocks.", f.Name)
		return cty.UnknownVal(f.Type)
	}
	return v
}

func (e *evaluation) single(f *field, instances []instance, missing hcl.Range) cty.Value {
	if len(instances) == 0 {
		if f.MinItems == 1 {
			e.fail(missing, "Missing "+f.Name+" block", "Add a %s block here: the provider requires one.", f.Name)
		}
		return f.empty
	}
	first := instances[0]
	if len(instances) > 1 {
		e.fail(instances[1].header, "Duplicate "+f.Name+" block", "There can be only one %s block, and the first is at %s.", f.Name, first.header)
	}
	return e.block(first)
}

func (e *evaluation) checkCount(f *field, instances []instance, missing hcl.Range) {
	switch n := len(instances); {
	case !f.Block || f.Nesting == schema.Map:
	case n < f.MinItems:
		e.fail(missing, "Insufficient "+f.Name+" blocks", "The number of %s blocks is %d, but must be at least %d.", f.Name, n, f.MinItems)
	case n > f.MaxItems && f.MaxItems > 0:
		e.fail(instances[f.MaxItems].body.missing, "Too many "+f.Name+" blocks", "The number of %s blocks is %d, but must be at most %d.", f.Name, n, f.MaxItems)
	}
}

func (e *evaluation) byKey(f *field, instances []instance, objects []cty.Value) map[string]cty.Value {
	byKey := make(map[string]cty.Value, len(objects))
	for i, in := range instances {
		if _, taken := byKey[in.key]; !taken {
			byKey[in.key] = objects[i]
		} else if len(in.scope.marks) > 0 {
			e.fail(in.header, "Duplicate "+f.Name+" block", "Two %s blocks have the same label. Give each its own.", f.Name)
		} else {
			e.fail(in.header, "Duplicate "+f.Name+" block", "Two %s blocks have the label %q. Give each its own.", f.Name, in.key)
		}
	}
	return byKey
}

// Traversals returns every variable that the body refers to, except the iterators of its dynamic blocks.
func (b *Body) Traversals() []hcl.Traversal {
	var all []hcl.Traversal
	for _, expr := range b.Expressions(nil) {
		all = append(all, expr.Variables()...)
	}
	return slices.Clip(all)
}

// explain words a conversion error, with its place in the value.
func explain(err error) string {
	if at, ok := errors.AsType[cty.PathError](err); ok && len(at.Path) > 0 {
		return "at " + schema.FormatPath(at.Path) + ", " + err.Error()
	}
	return err.Error()
}
