package budget

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

// Share returns, for a part of an expression that needs evaluating only once, the function that wraps it to that end.
type Share func(hclsyntax.Expression) func(hclsyntax.Expression) hclsyntax.Expression

// Instrument returns an expression of the same meaning that charges its meter, and leaves e as it is. share may be nil.
func Instrument(e hcl.Expression, share Share) hcl.Expression {
	native, isNative := e.(hclsyntax.Expression)
	if isNative {
		return instrumenter{share: share}.node(native, &cost{})
	}
	return translated{e, instrumenter{}.node(syntax.Native(e), &cost{})}
}

// translated is an expression of a JSON file.
type translated struct {
	hcl.Expression
	native hclsyntax.Expression
}

func (e translated) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if v, diags := e.native.Value(ctx); !diags.HasErrors() {
		return v, diags
	}
	return e.Expression.Value(ctx) // for its own errors, now that it is known to end
}

// CheckConstants refuses the loops of a file that are too costly even without variables and functions.
// That bounds every place that evaluates a constant, and so has no context to carry a meter.
func CheckConstants(root hclsyntax.Node, source []byte) (refusal hcl.Diagnostics) {
	if !bytes.Contains(source, []byte("for")) {
		return nil
	}
	var account Account
	var tried hcl.Range
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		loop, isLoop := node.(*hclsyntax.ForExpr)
		if !isLoop || account.Exhausted() || tried.Overlaps(loop.SrcRange) {
			return nil
		}
		tried = loop.SrcRange
		_, refusal = account.Evaluate(Job{At: tried}, nil, func(m *Meter) (cty.Value, hcl.Diagnostics) {
			v, _ := instrumenter{meter: m}.node(loop, &cost{}).Value(nil)
			m.Visit(v)
			return v, nil
		})
		return nil
	})
	return refusal
}

// cost is what one evaluation of some nodes takes, apart from their loops and the sizes of their operands.
type cost struct{ steps, bytes int64 }

type instrumenter struct {
	share Share
	meter *Meter // for an evaluation without a context

	bound    []string // the variables of the loops around
	repeated bool     // the node is evaluated for every element of the nearest of those
}

// node returns the instrumented copy of e, and adds to the cost of the loop body that it is in.
func (in instrumenter) node(e hclsyntax.Expression, body *cost) hclsyntax.Expression {
	body.steps++
	if in.share != nil {
		if shared := in.share(e); shared != nil {
			in.repeated = false
			return &sharedPart{in.wrap(shared(in.operands(e, &cost{steps: 1})))}
		}
	}
	return in.operands(e, body)
}

// operands is node, once it is settled whether e itself is shared.
func (in instrumenter) operands(e hclsyntax.Expression, body *cost) hclsyntax.Expression {
	copied, operands := syntax.Copy(e)
	switch e := copied.(type) {
	case *hclsyntax.ForExpr:
		return in.loop(e, body)
	case *hclsyntax.SplatExpr:
		e.Source = in.charged(in.node(e.Source, body), chargeElements)
		in.share, in.repeated = nil, false // Each depends on the element, without any variable to show it
		e.Each = in.node(e.Each, body)
		return e
	case *hclsyntax.FunctionCallExpr:
		switch strings.TrimPrefix(e.Name, "core::") {
		case "templatestring", "convert":
			in.share = nil // these look at how their arguments are written
		case "try":
			for i, operand := range operands {
				in.repeated = in.repeated && i == 0 // a fallback may never be evaluated
				*operand = in.node(*operand, body)
			}
			return in.withCharges(copied, operands, body)
		}
	}
	for _, operand := range operands {
		*operand = in.node(*operand, body)
	}
	return in.withCharges(copied, operands, body)
}

// withCharges makes a node pay for what it does with its operands.
func (in instrumenter) withCharges(e hclsyntax.Expression, operands []*hclsyntax.Expression, body *cost) hclsyntax.Expression {
	chargeEach := func(charge func(*Meter, cty.Value), operands ...*hclsyntax.Expression) {
		for _, operand := range operands {
			if literal, is := (*operand).(*hclsyntax.LiteralValueExpr); !is {
				*operand = in.charged(*operand, charge)
			} else if literal.Val.Type() == cty.String {
				body.bytes += int64(len(literal.Val.AsString()))
			}
		}
	}
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		body.steps += callSteps
		return &call{in.wrap(e)}
	case *hclsyntax.TupleConsExpr:
		body.bytes += int64(1+len(operands)) * valueBytes
	case *hclsyntax.ObjectConsExpr:
		body.bytes += objectBytes + int64(len(operands))*valueBytes
	case *hclsyntax.TemplateExpr:
		chargeEach(chargeText, operands...)
	case *hclsyntax.TemplateJoinExpr:
		chargeEach(chargeJoin, operands...)
	case *hclsyntax.ConditionalExpr:
		if !isSimple(e.TrueResult) && !isSimple(e.FalseResult) {
			return &conditional{in.wrap(e), e}
		}
	case *hclsyntax.BinaryOpExpr:
		body.steps += callSteps / 2
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			chargeEach(chargeComparison, operands...)
		} else if e.Op.Type == cty.Number {
			return in.charged(e, checkMagnitude)
		}
	}
	return e
}

// isSimple reports whether an expression is sure to give a primitive value or null.
func isSimple(e hclsyntax.Expression) bool {
	switch e.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		return true
	}
	return false
}

func (in instrumenter) loop(e *hclsyntax.ForExpr, outer *cost) hclsyntax.Expression {
	alike := in.repeated && !slices.ContainsFunc(e.CollExpr.Variables(), func(t hcl.Traversal) bool { return slices.Contains(in.bound, t.RootName()) })
	e.CollExpr = &loopCollection{in.wrap(in.node(e.CollExpr, outer)), e, alike}
	in.bound = append(slices.Clip(in.bound), e.KeyVar, e.ValVar)
	first := true
	for _, part := range []*hclsyntax.Expression{&e.CondExpr, &e.KeyExpr, &e.ValExpr} { // as HCL evaluates them
		if *part == nil {
			continue
		}
		each := cost{steps: 1}
		if part != &e.CondExpr {
			each.bytes = valueBytes
		}
		in.repeated = part == &e.CondExpr || e.CondExpr == nil
		inner := in.node(*part, &each)
		*part, first = &loopPart{in.wrap(inner), each, first}, false
	}
	return &loopExpr{in.wrap(e)}
}
