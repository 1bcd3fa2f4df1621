package plumbtest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// Call evaluates a call of a provider's function, such as provider::edge::parse_id("a/b"), by itself:
// no provider is configured, and neither the state nor the files of [Workspace.Dir] take part.
// It expects what [Returns] or [Error] says, and [Var] gives it a Go value as var.NAME.
//
// The engine makes the call twice, and the two results must be the same.
func (w *Workspace) Call(expression string, options ...Option) {
	w.t.Helper()
	w.runStep(callStep, options, func(s *step) error {
		s.title += " " + expression
		return s.call(expression)
	})
}

// Returns expects the result of a Call, in the way of [Equal].
func Returns[T any](want T) Option { return returns(literal(want)) }

func returns(want wanted) Option {
	return Option{"Returns", callStep, func(e *expectations) error {
		e.results = append(e.results, want)
		return nil
	}}
}

func (s *step) call(text string) error {
	expr, err := parseExpression(text)
	if err != nil {
		return err
	}
	source, err := s.callConfig(text, expr)
	if err != nil {
		return err
	}
	loaded, problems := workspace.Parse(map[string]string{stepFile: source})
	if problems.HasErrors() {
		return problems
	}
	job := driver.Job{Config: loaded, Variables: s.variables, State: state.New()}
	if err := s.checkTestMistakes(job); err != nil {
		return err
	}
	p, trace := s.driver.Plan(s.ctx, job)
	s.report(trace.Diagnostics)
	if trace.Failed() {
		return s.errIfUnchecked()
	}
	// A state keeps the result's type, and a CLI's plan does not.
	applied, trace := s.driver.Apply(s.ctx, p)
	s.report(trace.Diagnostics)
	if trace.Failed() {
		return s.errIfUnchecked()
	}
	got := cty.NullVal(cty.DynamicPseudoType)
	if output, found := applied.Outputs["result"]; found {
		got = output.Value
	}
	pass := &rules.Pass{Context: s.ctx, Event: rules.Called, Results: []cty.Value{got}}
	for _, planned := range p.Outputs {
		if planned.After.IsWhollyKnown() {
			pass.Results = append(pass.Results, planned.After)
		}
	}
	failures := []error{s.verdict("", s.runRules(pass))}
	for _, want := range s.results {
		failures = append(failures, want.judge(got, inspect.Scope{Host: s.driver}))
	}
	return errors.Join(failures...)
}

// callConfig returns a configuration whose one output is the expression.
func (s *step) callConfig(text string, expr hcl.Expression) (string, error) {
	source, declared := "output \"result\" {\n  value = (\n"+text+"\n  )\n}\n", map[string]bool{}
	for _, traversal := range expr.Variables() {
		ref, diags := addr.ParseRef(traversal)
		if diags.HasErrors() || traversal.RootName() != "var" {
			return "", fmt.Errorf("a Call cannot refer to %s; give it the value with Var, or call the function in an Equal", traversal.RootName())
		}
		if _, given := s.variables[ref.Name]; !given {
			return "", fmt.Errorf("var.%s has no value; give it one with Var", ref.Name)
		}
		if !declared[ref.Name] {
			source, declared[ref.Name] = source+fmt.Sprintf("variable %q {}\n", ref.Name), true
		}
	}
	for _, name := range inspect.ProviderCalls(expr) {
		provider := strings.Split(name, "::")[1]
		if _, err := s.providers.Schema(addr.ImpliedProvider(provider)); err != nil {
			return "", err
		}
	}
	return source + s.functionRequirements([]byte(text), nil), nil
}
