package eval

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// When tells the conditions before a resource or output from those after.
type When string

// The two sorts of condition.
const (
	Precondition  When = "precondition"
	Postcondition When = "postcondition"
)

// outcome is what became of one condition.
type outcome struct {
	status  state.Status
	message string
	diags   hcl.Diagnostics
}

// Conditions tests a resource instance or an output. A failure is an error, or a warning if soft.
// One that is not known yet waits for the apply, and validation only makes sure that a resource's can be evaluated.
func (s *Scope) Conditions(n *graph.Node, when When, b Bindings, soft bool) (diags hcl.Diagnostics) {
	conditions, summary := n.Preconditions, "Resource "
	if when == Postcondition {
		conditions = n.Postconditions
	}
	if n.Kind == graph.Output {
		summary = "Module output value "
	}
	for _, c := range conditions {
		o := s.test(c, func(e *graph.Expr) (cty.Value, hcl.Diagnostics) { return s.Expr(e, b) })
		s.record(n, b.Key, o)
		diags = append(diags, o.diags...)
		if o.status == state.Fail && (n.Kind == graph.Output || s.evaluator.Phase != Validating) {
			failure := s.failure(summary+string(when)+" failed", c, b, o.message)
			if soft {
				failure = problem.Soften(failure)
			}
			diags = append(diags, failure...)
		}
	}
	return diags
}

func (s *Scope) failure(summary string, c graph.Condition, b Bindings, message string) hcl.Diagnostics {
	failure := problem.Error(summary, c.Test.Range().Ptr(), "%s", message)
	failure[0].Expression, failure[0].EvalContext = c.Test.Expression, s.Context(c.Test.Refs, b)
	return failure
}

// validate tests a variable. Even validation sees the value here, so a module's literal arguments are checked.
func (s *Scope) validate(n *graph.Node, v cty.Value, blame hcl.Range) (diags hcl.Diagnostics) {
	context := func(refs []addr.Ref) *hcl.EvalContext {
		ctx := s.Context(refs, Bindings{})
		variables := map[string]cty.Value{}
		if others, found := ctx.Variables["var"]; found {
			maps.Copy(variables, others.AsValueMap())
		}
		variables[n.Name] = v
		ctx.Variables["var"] = cty.ObjectVal(variables)
		return ctx
	}
	for _, c := range n.Postconditions {
		o := s.test(c, func(e *graph.Expr) (cty.Value, hcl.Diagnostics) {
			if e.Problems.HasErrors() {
				return s.Expr(e, Bindings{})
			}
			return e.Value(context(e.Refs))
		})
		s.record(n, addr.NoKey, o)
		if diags = append(diags, o.diags...); o.status == state.Fail {
			failure := problem.Error("Invalid value for variable", &blame, "%s\n\nThe rule is at %s:%d.", o.message, c.Range.Filename, c.Range.Start.Line)
			failure[0].Expression, failure[0].EvalContext = c.Test.Expression, context(c.Test.Refs)
			diags = append(diags, failure...)
		}
	}
	return diags
}

// check tests the assertions of a check block, which only ever warn once they are valid.
func (s *Scope) check(n *graph.Node) (diags hcl.Diagnostics) {
	e := s.evaluator
	if _, failed := s.Named(graph.Check, n.Name); failed || e.FromState {
		return nil
	}
	for _, c := range n.Postconditions {
		o := s.test(c, func(e *graph.Expr) (cty.Value, hcl.Diagnostics) { return s.Expr(e, Bindings{}) })
		s.record(n, addr.NoKey, o)
		diags = append(diags, o.diags...)
		switch {
		case e.Phase == Validating:
		case o.status == state.Fail:
			diags = append(diags, problem.OfCheck(s.failure("Check block assertion failed", c, Bindings{}, o.message))...)
		case o.status == state.Unknown:
			diags = append(diags, problem.OfCheck(s.failure("Check block assertion known after apply", c, Bindings{},
				"The condition uses a value that is not known yet, so it is tested during the apply."))...)
		}
	}
	return diags
}

func (s *Scope) test(c graph.Condition, evaluate func(*graph.Expr) (cty.Value, hcl.Diagnostics)) outcome {
	v, diags := evaluate(c.Test)
	message, more := evaluate(c.Message)
	diags = append(diags, more...)
	invalid := func(summary string, at *graph.Expr, format string, args ...any) outcome {
		return outcome{status: state.Error, diags: append(diags, problem.Error(summary, at.Range().Ptr(), format, args...)...)}
	}
	if diags.HasErrors() {
		return outcome{status: state.Error, diags: diags}
	}
	v, err := convert.Convert(v, cty.Bool)
	if err != nil {
		return invalid("Invalid condition result", c.Test, "A condition is true or false: %s.", err)
	}
	message, err = convert.Convert(message, cty.String)
	if err != nil {
		return invalid("Invalid error message", c.Message, "An error message is text: %s.", err)
	}
	switch v, _ = v.Unmark(); {
	case !v.IsKnown():
		return outcome{status: state.Unknown, diags: diags}
	case v.IsNull():
		return invalid("Invalid condition result", c.Test, "A condition is true or false, and this one is null.")
	case v.True():
		return outcome{status: state.Pass, diags: diags}
	}
	text, hidden := messageText(message, c.Message.Range())
	return outcome{state.Fail, text, append(diags, hidden...)}
}

func messageText(message cty.Value, at hcl.Range) (string, hcl.Diagnostics) {
	const fallback = "The condition does not hold, and its message cannot be shown."
	switch {
	case marks.Has(message, marks.Sensitive):
		return fallback, problem.Warning("Error message refers to sensitive values", &at, "The message is hidden. Leave the value out of it, or wrap what is safe to show in nonsensitive().")
	case marks.Has(message, marks.Ephemeral):
		return fallback, problem.Warning("Error message refers to ephemeral values", &at, "The message is hidden, because it would be stored. Leave the value out of it.")
	case !message.IsKnown() || message.IsNull():
		return fallback, nil
	}
	return strings.TrimSpace(message.AsString()), nil
}
