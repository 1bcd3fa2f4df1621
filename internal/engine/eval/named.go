package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

func (s *Scope) variable(n *graph.Node) hcl.Diagnostics {
	declared := s.Module.Variables[n.Name]
	at := s.blame(n, declared)
	compute := func() (cty.Value, hcl.Diagnostics) {
		given, diags := s.given(n, declared, at)
		if diags.HasErrors() {
			return given, diags
		}
		v, failures := s.settle(n, given, at)
		return v, append(diags, failures...)
	}
	var v cty.Value
	var diags hcl.Diagnostics
	if n.Value != nil && n.Value.Invariant {
		v, diags = s.Parent.shared.Once(n, compute)
	} else {
		v, diags = compute()
	}
	if diags.HasErrors() {
		return diags
	}
	if n.Value == nil && s == s.evaluator.Scopes(s.Module)[0] {
		s.evaluator.nodes[n.ID].grow(budget.Measure(v)) // a default, or an input of the root module
	}
	s.set(graph.Variable, n.Name, v)
	return append(diags, s.validate(n, v, at)...)
}

// blame returns where a variable's value is written, or else where it is declared.
func (s *Scope) blame(n *graph.Node, declared *config.Variable) hcl.Range {
	if n.Value != nil {
		return n.Value.Range()
	}
	if input := s.evaluator.Inputs[n.Name]; s.Parent == nil && input.Range != nil {
		return *input.Range
	}
	return declared.Range
}

// given returns what the caller gives for a variable, or cty.NilVal.
func (s *Scope) given(n *graph.Node, declared *config.Variable, at hcl.Range) (v cty.Value, diags hcl.Diagnostics) {
	switch input, found := s.evaluator.Inputs[n.Name]; {
	case n.Value != nil:
		v, diags = s.Parent.passOn(n.Value, s.Call)
	case s.Parent != nil:
	case found:
		v = input.Value
	case s.evaluator.Phase == Validating || declared.Default.Type() == cty.NilType:
		return cty.DynamicVal, nil
	}
	if declared.Deprecated != "" && v.Type() != cty.NilType && !v.IsNull() {
		diags = append(diags, problem.Warning("Deprecated variable got a value", &at, "%s", declared.Deprecated)...)
	}
	return v, diags
}

// settle applies a variable's default, type and marks.
func (s *Scope) settle(n *graph.Node, v cty.Value, at hcl.Range) (cty.Value, hcl.Diagnostics) {
	declared := s.Module.Variables[n.Name]
	if v.Type() == cty.NilType {
		v = declared.Default
	}
	v, err := declared.Convert(v)
	if err != nil {
		return v, problem.Error("Invalid value for input variable", &at, "The value does not fit the type of %s, declared at %s:%d: %s.",
			n, declared.Range.Filename, declared.Range.Start.Line, err)
	}
	if v.IsNull() && !declared.Nullable {
		if v = declared.Default; v.Type() == cty.NilType {
			return v, problem.Error("Required variable not set", &at, "%s is given null, but it has nullable = false and no default. Give it a value.", n)
		}
	}
	if !declared.Ephemeral && s.evaluator.Graph.Ephemeral && marks.Contains(v, marks.Ephemeral) {
		return v, problem.Error("Ephemeral value not allowed", &at, "The value is ephemeral, and %s is not. Declare the variable with ephemeral = true.", n)
	}
	return markVariable(declared, v), nil
}

func markVariable(declared *config.Variable, v cty.Value) cty.Value {
	if declared.Sensitive {
		v = v.Mark(marks.Sensitive)
	}
	if declared.Ephemeral {
		v = v.Mark(marks.Ephemeral)
	}
	return v
}

// variableValue hides a module's arguments from validation, which must hold whoever calls it.
func (s *Scope) variableValue(name string) cty.Value {
	if s.evaluator.Phase == Validating {
		declared := s.Module.Variables[name]
		return markVariable(declared, cty.UnknownVal(declared.Type.WithoutOptionalAttributesDeep()))
	}
	v, _ := s.Named(graph.Variable, name)
	return v
}

func (s *Scope) local(n *graph.Node) hcl.Diagnostics {
	v, diags := s.Expr(n.Value, Bindings{})
	s.set(graph.Local, n.Name, v)
	return diags
}

func (s *Scope) output(n *graph.Node) hcl.Diagnostics {
	declared := s.Module.Outputs[n.Name]
	diags := s.Conditions(n, Precondition, Bindings{})
	if diags.HasErrors() {
		return diags
	}
	evaluate := s.Expr
	if declared.Deprecated != "" || s.Parent == nil && s.evaluator.Phase == Applying {
		evaluate = s.passOn
	}
	v, failures := evaluate(n.Value, Bindings{})
	if diags = append(diags, failures...); diags.HasErrors() {
		return diags
	}
	if declared.Type != cty.DynamicPseudoType {
		converted, err := conform.Shared(conform.WithDefaults(v, declared.TypeDefaults), declared.Type)
		if err != nil {
			reason := err.Error()
			if declared.Sensitive || declared.Ephemeral || v.ContainsMarked() { // the error may quote its keys
				reason = "a value of type " + typeexpr.TypeString(declared.Type) + " is required"
			}
			return append(diags, problem.Error("Invalid output value", n.Value.Range().Ptr(), "The value does not fit the output's type: %s.", reason)...)
		}
		v = converted
	}
	switch {
	case !declared.Ephemeral && s.evaluator.Graph.Ephemeral && marks.Contains(v, marks.Ephemeral):
		return append(diags, problem.Error("Ephemeral value not allowed", n.Value.Range().Ptr(),
			"The value is ephemeral, and an output is stored. Only an output of a called module can pass it on, with ephemeral = true.")...)
	case s.Parent == nil && !declared.Sensitive && marks.Contains(v, marks.Sensitive):
		return append(diags, problem.Error("Output refers to sensitive values", &declared.Range,
			"The value is sensitive, in whole or in part. Declare the output with sensitive = true, or wrap what is safe to show in nonsensitive().")...)
	}
	if declared.Sensitive {
		v = v.Mark(marks.Sensitive)
	}
	if declared.Ephemeral {
		v = v.Mark(marks.Ephemeral)
	}
	s.set(graph.Output, n.Name, v)
	return diags
}
