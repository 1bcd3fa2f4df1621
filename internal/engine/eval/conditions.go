package eval

import (
	"maps"
	"slices"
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

// Conditions tests a resource instance or an output. A condition that is not known yet waits for the
// apply, and validation only makes sure that a resource's can be evaluated.
func (s *Scope) Conditions(n *graph.Node, when When, b Bindings) (diags hcl.Diagnostics) {
	conditions, summary := n.Preconditions, "Resource "
	if when == Postcondition {
		conditions = n.Postconditions
	}
	if n.Kind == graph.Output {
		summary = "Module output value "
	}
	if s.evaluator.FromState {
		return nil
	}
	evaluate := func(e *graph.Expr) (cty.Value, hcl.Diagnostics) { return s.Expr(e, b) }
	for _, c := range conditions {
		if c.Test.Broken || c.Message.Broken {
			diags = append(diags, unresolved(c.Test)...)
		}
		if n.Kind == graph.Resource && s.evaluator.Phase == Validating {
			_, ofTest := evaluate(c.Test)
			_, ofMessage := evaluate(c.Message)
			diags = slices.Concat(diags, ofTest, ofMessage)
			continue
		}
		o := test(c, evaluate, false)
		s.record(n, b.Key, o)
		if diags = append(diags, o.diags...); o.status == state.Fail {
			failure := s.failure(summary+string(when)+" failed", c, b, o.message)
			if s.Parent != nil || b.Key != addr.NoKey {
				failure[0].Detail += "\n\nThe instance is " + s.Addr.Prefix() + n.LocalName() + b.Key.String() + "."
			}
			if s.evaluator.Lenient {
				failure = problem.Soften(failure)
			}
			diags = append(diags, failure...)
		}
	}
	return diags
}

// unresolved is Terraform's further error for each name in a condition that has a faulty reference.
func unresolved(test *graph.Expr) (diags hcl.Diagnostics) {
	for _, name := range test.Variables() {
		diags = append(diags, problem.Error("Unknown variable", name[0].SourceRange().Ptr(), "Nothing in this condition has a value until its faulty reference is mended.")...)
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
		s.sharing(refs, Bindings{}).Attach(ctx)
		return ctx
	}
	for _, c := range n.Postconditions {
		o := test(c, func(e *graph.Expr) (cty.Value, hcl.Diagnostics) {
			if e.Problems.HasErrors() {
				return s.Expr(e, Bindings{})
			}
			return s.evaluator.perform(s.exprTask(e), Bindings{}, context(e.Refs))
		}, true)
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
		o := test(c, func(e *graph.Expr) (cty.Value, hcl.Diagnostics) { return s.Expr(e, Bindings{}) }, false)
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

// test evaluates a condition. A variable's message is looked at only if it fails, and a secret in it is an error.
func test(c graph.Condition, evaluate func(*graph.Expr) (cty.Value, hcl.Diagnostics), ofVariable bool) outcome {
	v, diags := evaluate(c.Test)
	message, more := evaluate(c.Message)
	if diags = append(diags, more...); diags.HasErrors() {
		return outcome{status: state.Error, diags: diags}
	}
	o := outcome{status: state.Error, diags: diags}
	summary := "Invalid condition result"
	if ofVariable {
		summary = "Invalid variable validation result"
	}
	v, _ = v.Unmark()
	switch v, err := convert.Convert(v, cty.Bool); {
	case err != nil:
		o.diags = append(o.diags, problem.Error(summary, c.Test.Range().Ptr(), "A condition is true or false: %s.", err)...)
	case !v.IsKnown():
		o.status = state.Unknown
	case v.IsNull():
		o.diags = append(o.diags, problem.Error(summary, c.Test.Range().Ptr(), "A condition is true or false, and this one is null.")...)
	case v.True():
		o.status = state.Pass
	default:
		o.status = state.Fail
	}
	if !ofVariable || o.status == state.Fail {
		o.message, more = messageText(message, c.Message.Range(), ofVariable)
		if o.diags = append(o.diags, more...); more.HasErrors() && !ofVariable {
			o.status = state.Error
		}
	}
	return o
}

func messageText(message cty.Value, at hcl.Range, ofVariable bool) (string, hcl.Diagnostics) {
	const fallback = "The condition does not hold, and its message cannot be shown."
	secret := problem.Warning
	if ofVariable {
		secret = problem.Error
	}
	switch message, err := convert.Convert(message, cty.String); {
	case err != nil:
		return fallback, problem.Error("Invalid error message", &at, "An error message is text: %s.", err)
	case !message.IsKnown() || message.IsNull() && ofVariable:
		return fallback, nil
	case message.IsNull():
		return fallback, problem.Error("Invalid error message", &at, "An error message is text, and this one is null.")
	case marks.Has(message, marks.Sensitive):
		return fallback, secret("Error message refers to sensitive values", &at, "The message is hidden. Leave the value out of it, or wrap what is safe to show in nonsensitive().")
	case marks.Has(message, marks.Ephemeral):
		return fallback, secret("Error message refers to ephemeral values", &at, "The message is hidden, because it would be stored. Leave the value out of it.")
	default:
		return strings.TrimSpace(message.AsString()), nil
	}
}
