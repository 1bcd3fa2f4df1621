package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

func (r *run) inputs() (map[string]config.Input, hcl.Diagnostics) {
	given, files, diags := inputs.Collect(r.dir, r.config.Root, r.env.Environ, r.Variables)
	r.variableFiles = files
	return given, r.check(diags)
}

// askInputs also asks, on a terminal, for the required variables that have no value.
func (r *run) askInputs() (map[string]config.Input, hcl.Diagnostics) {
	given, errs := r.inputs()
	if _, typed := terminal(r.env.Stdin); errs != nil || !typed || !r.mayAsk() {
		return given, errs
	}
	for _, name := range slices.Sorted(maps.Keys(r.config.Root.Variables)) {
		v := r.config.Root.Variables[name]
		if !lacksValue(v, given) {
			continue
		}
		text, err := r.ask(strings.TrimSpace("var."+name+"\n  "+v.Description), v.Sensitive || v.Ephemeral)
		if err != nil {
			break // the plan names those that are missing
		}
		var diags hcl.Diagnostics
		if given[name], diags = inputs.Parse(v, text, "the prompt"); diags.HasErrors() {
			return nil, diags
		}
	}
	return given, nil
}

func lacksValue(v *config.Variable, given map[string]config.Input) bool {
	_, ok := given[v.Name]
	return !ok && v.Default.Type() == cty.NilType
}

// inputsBeside returns the values for a saved plan's ephemeral variables. It has all the others,
// so a different value is refused from a flag, and ignored from elsewhere.
func (r *run) inputsBeside(p *plan.Plan) (map[string]config.Input, hcl.Diagnostics) {
	given, diags := r.inputs()
	if diags != nil {
		return nil, diags
	}
	for _, name := range slices.Sorted(maps.Keys(r.config.Root.Variables)) {
		_, again := given[name]
		if v := r.config.Root.Variables[name]; v.Ephemeral && lacksValue(v, given) || !again && slices.Contains(p.Withheld, name) {
			diags = append(diags, problem.Error("No value for required variable", nil,
				"var.%s is ephemeral, so the plan does not hold it. Give it again, with -var, -var-file or TF_VAR_%[1]s.", name)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		v, input := r.config.Root.Variables[name], given[name]
		if v.Ephemeral {
			if !input.Value.IsNull() && !slices.Contains(p.Withheld, name) {
				diags = append(diags, problem.Error("Ephemeral variable was not set during planning", input.Range,
					"The plan was made without a value for var.%s, and now %s gives it one. Leave it out, or plan again with it.", name, input.Source)...)
			}
			continue
		}
		delete(given, name)
		const differs = "The value of var.%s from %s is not the one that the plan was made with, and a saved plan is applied as it is. To use the new value, plan again."
		switch {
		case sameValue(v, input.Value, p.Variables[name]):
		case strings.HasPrefix(input.Source, "TF_VAR_"):
			diags = append(diags, problem.Warning("Ignoring variable when applying a saved plan", nil, differs, name, input.Source)...)
		case input.Range == nil || slices.Contains(r.Variables, inputs.Flag{File: true, Text: input.Source}):
			diags = append(diags, problem.Error("Can't change variable when applying a saved plan", nil, differs, name, input.Source)...)
		}
	}
	return given, r.check(diags)
}

func sameValue(v *config.Variable, given, planned cty.Value) bool {
	typed := func(value cty.Value) cty.Value {
		if value.IsNull() && !v.Nullable && v.Default.Type() != cty.NilType {
			return v.Default
		}
		value = conform.WithDefaults(value, v.TypeDefaults)
		if converted, err := conform.To(value, v.Type); err == nil {
			return converted
		}
		return value
	}
	return planned.Type() != cty.NilType && typed(given).RawEquals(typed(planned))
}
