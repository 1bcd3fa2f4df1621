package budget

import (
	"errors"
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/conform"
)

// wrapper stands around a node. Only HCL's own types can be nodes, so it extends a pair of parentheses.
type wrapper struct {
	*hclsyntax.ParenthesesExpr
	fixed *Meter
}

func (in instrumenter) wrap(e hclsyntax.Expression) wrapper {
	return wrapper{&hclsyntax.ParenthesesExpr{Expression: e, SrcRange: e.Range()}, in.meter}
}

func (w wrapper) UnwrapExpression() hcl.Expression { return w.Expression }

func (w wrapper) meter(ctx *hcl.EvalContext) *Meter {
	if w.fixed != nil {
		return w.fixed
	}
	return Of(ctx)
}

// operand pays for what the node around it is about to do with its value.
type operand struct {
	wrapper
	charge func(*Meter, cty.Value)
}

func (in instrumenter) charged(e hclsyntax.Expression, charge func(*Meter, cty.Value)) hclsyntax.Expression {
	return &operand{in.wrap(e), charge}
}

func (e *operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := e.Expression.Value(ctx)
	if m := e.meter(ctx); m != nil && v.Type() != cty.NilType {
		bare, _ := v.Unmark()
		e.charge(m, bare)
	}
	return v, diags
}

func textLength(v cty.Value) int64 {
	v, _ = v.Unmark()
	if v.Type() != cty.String || !ctyvalue.IsPresent(v) {
		return 0
	}
	return int64(len(v.AsString()))
}

func length(v cty.Value) int64 {
	if !ctyvalue.IsPresent(v) || !v.CanIterateElements() {
		return 0
	}
	return int64(v.LengthInt())
}

func chargeText(m *Meter, v cty.Value) {
	text := textLength(v)
	m.Spend(text/textPerStep, text*textCopies)
}

func chargeJoin(m *Meter, pieces cty.Value) {
	if length(pieces) > 0 {
		for _, piece := range pieces.Elements() {
			chargeText(m, piece)
		}
	}
}

func chargeElements(m *Meter, v cty.Value) { m.Spend(length(v), length(v)*valueBytes/2) }

// conditional pays for the unification of its results' types, which it does in linear time.
type conditional struct {
	wrapper
	of *hclsyntax.ConditionalExpr
}

func (e *conditional) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return conform.Conditional(e.of, ctx, func(ty cty.Type) {
		const stepsForEach = 4
		e.meter(ctx).Spend(stepsForEach*(countTypes(ty, mostSteps/stepsForEach, math.MaxInt)-1), 0)
	})
}

func chargeComparison(m *Meter, v cty.Value) {
	if !v.Type().IsPrimitiveType() {
		m.Visit(v)
	}
}

// checkMagnitude ends repeated squaring, whose result is quick to compute and endless to print.
func checkMagnitude(m *Meter, v cty.Value) {
	const largestExponent = 332_200 // binary
	if v.Type() != cty.Number || !ctyvalue.IsPresent(v) {
		return
	}
	if exponent := v.AsBigFloat().MantExp(nil); max(exponent, -exponent) > largestExponent {
		m.refuse(tooLarge, "The magnitude of a number is outside the limits of 1e-100000 and 1e100000.")
	}
}

// Fatal is an error of a function that ends the evaluation, even within try or can.
type Fatal struct{ error }

// EndWith makes an error fatal.
func EndWith(err error) error { return Fatal{err} }

// call passes on what must not be taken for an ordinary failure of a function.
type call struct{ wrapper }

func (e *call) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := e.Expression.Value(ctx)
	m := e.meter(ctx)
	if m == nil {
		return v, diags
	}
	for _, d := range diags {
		extra, inCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](d)
		if inCall && m.stopped == nil && errors.As(extra.FunctionCallError(), new(Fatal)) {
			m.stopped = &stop{diagnostic: hcl.Diagnostic{Severity: d.Severity, Summary: d.Summary, Detail: d.Detail}}
		}
	}
	if m.stopped != nil {
		// A place inside a template gives way to the call that renders it: the template's name may be secret.
		if at := m.stopped.diagnostic.Subject; at == nil || at.Filename != e.SrcRange.Filename {
			m.stopped.diagnostic.Subject = &e.SrcRange
		}
		m.resume()
	}
	return v, diags
}

// sharedPart is a part that one evaluation computes for many. If that one is stopped, each of the others is too.
type sharedPart struct{ wrapper }

func (e *sharedPart) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *stop:
			m := e.meter(ctx)
			m.stopped = new(*cause)
			m.resume()
		default:
			panic(cause)
		}
	}()
	return e.Expression.Value(ctx)
}

// loop is a for expression that is being evaluated.
type loop struct {
	marks    cty.ValueMarks // of its collection
	elements int64
	inAll    int64 // the iterations that are certain, with those for the other elements of the loops around
	pace     pace
	begun    int64 // how many iterations
	since    int64 // the meter's steps when the last began
}

type loopExpr struct{ wrapper }

func (e *loopExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if m := e.meter(ctx); m != nil {
		m.loops = append(m.loops, &loop{})
		defer m.leave()
	}
	return e.Expression.Value(ctx)
}

type loopCollection struct {
	wrapper
	of *hclsyntax.ForExpr
	// alike says that the loop around goes through this same collection for each of its own elements.
	alike bool
}

func (e *loopCollection) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := e.Expression.Value(ctx)
	m := e.meter(ctx)
	if m == nil || v.Type() == cty.NilType {
		return v, diags
	}
	l := m.loops[len(m.loops)-1]
	bare, marks := v.Unmark()
	l.marks, l.elements = marks, length(bare)
	l.inAll = l.elements
	if e.alike {
		l.inAll *= m.loops[len(m.loops)-2].inAll
	}
	if l.inAll > mostSteps/2 { // an iteration is two steps at least
		m.refuse(tooMuchWork, "%s", errTooManySteps)
	}
	if e.of.CondExpr != nil {
		l.begun = -1 // HCL first tries the condition with unknown values
	}
	if !bare.IsKnown() && !diags.HasErrors() && m.job.Preview != nil {
		inner := ctx.NewChild()
		inner.Variables = map[string]cty.Value{e.of.KeyVar: cty.DynamicVal, e.of.ValVar: cty.DynamicVal}
		m.job.Preview(e.of.ValExpr, inner)
	}
	return v, diags
}

// loopPart is the condition, key or value of a for expression.
type loopPart struct {
	wrapper
	cost  cost
	first bool // of the parts of an iteration
}

func (e *loopPart) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	m := e.meter(ctx)
	if m == nil {
		return e.Expression.Value(ctx)
	}
	if e.first {
		m.iterate()
	}
	before := m.bytes
	m.Spend(e.cost.steps, e.cost.bytes)
	v, diags := e.Expression.Value(ctx)
	if v.Type() != cty.NilType && v.Type().IsPrimitiveType() { // all else that the part built is garbage
		m.bytes = min(m.bytes, before+min(e.cost.bytes, valueBytes)+textLength(v))
	}
	m.Spend(0, int64(len(diags))*diagnosticBytes)
	return v, diags
}

func (m *Meter) iterate() {
	l := m.loops[len(m.loops)-1]
	if l.begun > 0 && l.pace.overruns(m.steps-l.since, l.elements, mostSteps) {
		m.refuse(tooMuchWork, "%s", errTooManySteps)
	}
	l.begun++
	l.since = m.steps
}
