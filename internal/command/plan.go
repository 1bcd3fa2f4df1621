package command

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Plan shows what an apply would do, and saves it with Out.
var Plan = Command{logs: true, do: func(r *run) hcl.Diagnostics {
	options, store, errs := r.prepare(planning)
	if errs != nil {
		return errs
	}
	if r.Out != "" {
		if errs := r.claim(r.path(r.Out), r.planFile()); errs != nil {
			return errs
		}
	}
	p, errs := r.plan(store.State(), options)
	if p != nil && r.Out != "" {
		errs = append(errs, r.savePlan(p)...)
	}
	if errs != nil {
		return errs
	}
	if r.DetailedExitCode && !p.Empty() {
		r.outcome = FoundChanges
	}
	if r.Out != "" && !r.JSON && !p.Empty() {
		r.flush()
		r.view.Message(fmt.Sprintf("\nSaved the plan to: %s\n\nTo perform exactly these actions, run the following command to apply:\n    plumb apply %s", r.Out, shellWord(r.Out)))
	}
	return nil
}}

// Explain traces why the value at an address is unknown, or why its object is replaced.
var Explain = Command{do: func(r *run) hcl.Diagnostics {
	r.quiet = true
	options, store, errs := r.prepare(planning)
	if errs != nil {
		return errs
	}
	text, diags := r.engine.Explain(r.ctx, store.State(), options, r.args[0])
	return append(diags, r.printLine(text)...)
}}

func (r *run) planOptions() (options engine.PlanOptions, errs hcl.Diagnostics) {
	options.SkipRefresh = r.NoRefresh
	switch {
	case r.Destroy && r.RefreshOnly:
		errs = failure("Incompatible plan mode options", "A plan either destroys or only refreshes. Drop -refresh-only, or do not destroy.")
	case r.RefreshOnly && r.NoRefresh:
		errs = failure("Incompatible refresh options", "-refresh-only with -refresh=false leaves nothing to do. Drop one of them.")
	case r.Destroy:
		options.Mode = plan.Destroy
	case r.RefreshOnly:
		options.Mode = plan.RefreshOnly
	}
	for _, text := range r.Targets {
		target, err := addr.ParseTargetText(text)
		errs = append(errs, failed(fmt.Sprintf("Invalid target %q", text), quotingHint(text, err))...)
		options.Targets = append(options.Targets, target)
	}
	for _, text := range r.Replace {
		instance, err := managedInstance(text)
		errs = append(errs, failed(fmt.Sprintf("Invalid force-replace address %q", text), err)...)
		options.Replace = append(options.Replace, instance)
	}
	return options, errs
}

// prepare does all that precedes a plan: it loads, locks, starts the engine and gathers the variables.
func (r *run) prepare(operation string) (options engine.PlanOptions, store *state.Store, errs hcl.Diagnostics) {
	if options, errs = r.planOptions(); errs != nil {
		return options, nil, errs
	}
	if errs = r.loadConfig(); errs != nil {
		return options, nil, errs
	}
	if r.config.Empty() && !r.Destroy {
		summary := "No configuration files"
		if operation == importing {
			summary = "No Terraform configuration files"
		}
		return options, nil, failure(summary,
			`%s has no .tf or .tf.json file. Go to the configuration's directory or pass -chdir=DIR; to destroy all that the state holds, run "plumb destroy".`, r.dir)
	}
	at, store, errs := r.lockState(operation)
	if errs != nil {
		return options, nil, errs
	}
	if errs = r.startEngine(at.workspace); errs != nil {
		return options, nil, errs
	}
	options.Inputs, errs = r.askInputs()
	return options, store, errs
}

// plan makes and shows a plan. With errors, the plan is nil or has the changes found before them.
func (r *run) plan(stored *state.State, options engine.PlanOptions) (*plan.Plan, hcl.Diagnostics) {
	p, diags := r.engine.Plan(r.ctx, stored, options)
	if p != nil && (!p.Errored || !p.Empty()) {
		diags = append(diags, failed("Failed to show the plan", r.view.Plan(p, r.schemas))...)
	}
	return p, r.check(diags)
}

func (r *run) savePlan(p *plan.Plan) hcl.Diagnostics {
	saved := plan.Saved{Plan: p, Files: map[string][]byte{}}
	for name, file := range r.config.Files {
		saved.Files[name] = file.Bytes
	}
	return failed("Failed to write plan file", plan.WriteFile(r.path(r.Out), saved))
}
