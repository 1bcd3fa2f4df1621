package command

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// Show shows the state, or the saved plan or state file that its argument names.
var Show = Command{do: func(r *run) hcl.Diagnostics {
	r.keepStdoutClean()
	if len(r.args) == 0 {
		at, stored, errs := r.readState()
		if errs != nil {
			return errs
		}
		return r.showState(stored, at.missing)
	}
	const unreadable = "Failed to read the given file as a state or plan file"
	saved, err := plan.ReadFile(r.path(r.args[0]))
	if errors.Is(err, plan.ErrNotPlan) {
		stored, err := state.Read(r.path(r.args[0]))
		if err != nil {
			return failure(unreadable, "It is not a saved plan. As a state, %s.", err)
		}
		return r.showState(stored, false)
	} else if err != nil {
		return failed(unreadable, err)
	}
	if diags := r.loadSnapshot(saved); diags.HasErrors() {
		return diags
	}
	if errs := r.startEngine(saved.Plan.Workspace); errs != nil {
		return errs
	}
	if r.JSON {
		return failed("Failed to marshal plan to json", jsonout.Plan(r.env.Stdout, saved.Plan, r.config, r.schemas))
	}
	return failed("Failed to show the plan", r.text.ShowPlan(saved.Plan, r.schemas))
}}

func (r *run) showState(stored *state.State, missing bool) hcl.Diagnostics {
	if r.config == nil {
		if errs := r.loadBackendConfig(); errs != nil { // a file of the user's choice needs no backend
			r.config, _ = config.LoadSnapshot(nil)
		}
	}
	if errs := r.startEngine(defaultWorkspace); errs != nil {
		return errs
	}
	switch {
	case r.JSON:
		return failed("Failed to marshal state to json", jsonout.State(r.env.Stdout, stored, r.schemas))
	case missing:
		return r.printLine("No state.")
	}
	return failed("Failed to show the state", r.text.State(stored, r.schemas))
}

// Output shows the root module's outputs, or the one that its argument names.
var Output = Command{do: func(r *run) hcl.Diagnostics {
	if r.Raw || r.JSON {
		r.keepStdoutClean()
	}
	switch {
	case r.Raw && r.JSON:
		return failure("Invalid output format", "Pass either -raw or -json.")
	case r.Raw && len(r.args) == 0:
		return failure("Output name required", "-raw prints one value. Name its output: plumb output -raw NAME.")
	}
	_, stored, errs := r.readState()
	switch {
	case errs != nil:
		return errs
	case r.JSON && len(r.args) == 0:
		return failed(unwritable, jsonout.Outputs(r.env.Stdout, stored.Outputs))
	case len(stored.Outputs) == 0 && !r.JSON:
		return problem.Warning("No outputs found", nil, `The state has no outputs. An output is stored once "plumb apply" has given it a value that is not null.`)
	case len(r.args) == 0:
		r.text.Outputs(stored.Outputs)
		return nil
	}
	name := r.args[0]
	output, found := stored.Outputs[name]
	switch {
	case !found:
		return failure("Output "+addr.Quote(name)+" not found", "The state has no such output.%s", cmp.Or(
			suggest.Closest(name, slices.Collect(maps.Keys(stored.Outputs))), ` A new one is stored by the next "plumb apply", unless it is null.`))
	case r.JSON:
		return failed(unwritable, jsonout.Value(r.env.Stdout, output.Value))
	case r.Raw:
		text, diags := render.Raw(name, output.Value)
		return append(diags, r.print(text)...)
	}
	return r.printLine(render.Value(output.Value))
}}

// ProvidersSchema writes the schemas of the providers of the configuration and the state.
var ProvidersSchema = Command{do: func(r *run) hcl.Diagnostics {
	r.keepStdoutClean()
	if !r.JSON {
		return failure("The -json flag is required", "The schemas have no other form: plumb providers schema -json.")
	}
	if errs := r.loadConfig(); errs != nil {
		return errs
	}
	at, stored, errs := r.readState()
	if errs != nil {
		return errs
	}
	if errs := r.startEngine(at.workspace); errs != nil {
		return errs
	}
	providers := slices.SortedFunc(maps.Keys(r.needs(stored)), func(a, b addr.Provider) int { return cmp.Compare(a.String(), b.String()) })
	return failed("Failed to load plugin schemas", jsonout.ProviderSchemas(r.env.Stdout, providers, r.schemas))
}}
