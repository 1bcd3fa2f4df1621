package command

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/planner"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Apply carries out the saved plan that its argument names, or makes a plan, asks, and carries that out.
var Apply = Command{logs: true, do: func(r *run) hcl.Diagnostics {
	if len(r.args) > 0 {
		return r.applySaved(r.args[0])
	}
	return r.planAndApply()
}}

// Destroy destroys all that the state holds.
var Destroy = Command{logs: true, do: func(r *run) hcl.Diagnostics {
	if len(r.args) > 0 {
		return failure("Destroy can't be called with a plan file", "To carry out a plan made with -destroy, run: plumb apply %s", shellWord(r.args[0]))
	}
	r.Destroy = true
	return r.planAndApply()
}}

// Refresh updates the state from the remote objects, without asking.
var Refresh = Command{logs: true, do: func(r *run) hcl.Diagnostics {
	r.RefreshOnly = true
	options, store, errs := r.prepare(refreshing)
	if errs != nil {
		return errs
	}
	stored := store.State()
	if len(stored.Objects) == 0 {
		r.warn("Empty or non-existent state", "The state holds no objects, so there are none to refresh.")
	}
	p, diags := r.engine.Plan(r.ctx, stored, options)
	if errs := r.check(diags); errs != nil {
		return errs
	}
	final := stored
	if !p.OnlyLosesOutputs() {
		if final, errs = r.apply(store, p, options.Inputs); errs != nil {
			return errs
		}
	}
	r.flush()
	outputs := planner.OutputsToShow(p, final.Outputs)
	if r.JSON {
		r.view.Applied(p, outputs, false)
	} else if len(outputs) > 0 {
		r.text.Message("\nOutputs:\n")
		r.text.Outputs(outputs)
	}
	return nil
}}

func (r *run) planAndApply() hcl.Diagnostics {
	if r.JSON && !r.AutoApprove {
		return failure("Plan file or auto-approve required", "With -json Plumb cannot ask for approval. Pass -auto-approve, or apply a saved plan.")
	}
	options, store, errs := r.prepare(applying)
	if errs != nil {
		return errs
	}
	p, errs := r.plan(store.State(), options)
	if errs != nil {
		return errs
	}
	if !r.AutoApprove && !p.Empty() {
		if approved, errs := r.approve(p); !approved {
			r.outcome = Failed
			return errs
		}
	}
	r.pending = slices.DeleteFunc(r.pending, problem.IsOfCheck)
	return r.applyAndSumUp(store, p, options.Inputs)
}

func (r *run) approve(p *plan.Plan) (bool, hcl.Diagnostics) {
	question, effect, verb := "Do you want to perform these actions", "Plumb will perform the actions described above.", "Apply"
	switch p.Mode {
	case plan.Destroy:
		question, effect, verb = "Do you really want to destroy all resources", "Plumb will destroy the objects shown above. There is no undo.", "Destroy"
	case plan.RefreshOnly:
		question, effect = "Would you like to update the state to reflect these detected changes", "Plumb will change the state, and no remote object."
	}
	if p.Workspace != defaultWorkspace {
		question += fmt.Sprintf(" in workspace %q", p.Workspace)
	}
	const unattended = "To apply without being asked, pass -auto-approve or a saved plan."
	if !r.mayAsk() {
		return false, failure("error asking for approval: input is disabled", unattended)
	}
	answer, err := r.ask(fmt.Sprintf("\n%s?\n  %s\n  Only 'yes' will be accepted to approve.", question, effect), false)
	if err != nil {
		return false, failure("error asking for approval: "+err.Error(), "Nothing was changed. "+unattended)
	}
	if answer != "yes" {
		r.view.Message(verb + " cancelled.")
	}
	return answer == "yes", nil
}

func (r *run) applySaved(name string) hcl.Diagnostics {
	saved, err := plan.ReadFile(r.path(name))
	if err != nil {
		return failed(fmt.Sprintf("Failed to load %q as a plan file", name), err)
	}
	p := saved.Plan
	if len(r.Targets)+len(r.Replace) > 0 || r.Destroy && p.Mode != plan.Destroy || r.RefreshOnly && p.Mode != plan.RefreshOnly {
		r.warn("Planning options ignored", "A saved plan is applied as it is. Give -target, -replace, -destroy and -refresh-only to the plan command.")
		r.flush()
	}
	if errs := r.check(r.loadSnapshot(saved)); errs != nil {
		return errs
	}
	at, store, errs := r.lockState(applying)
	if errs != nil {
		return errs
	}
	if errs := p.Applicable(at.workspace, store.State()); errs != nil {
		return errs
	}
	if errs := planner.CheckSaved(p, store.State()); errs != nil {
		return errs
	}
	given, errs := r.inputsBeside(p)
	if errs != nil {
		return errs
	}
	if errs := r.startEngine(at.workspace); errs != nil {
		return errs
	}
	// Once the apply begins the plan is stale, so a missing provider has to be found before.
	for provider := range providersOf(p) {
		if _, err := r.engine.Schema(r.ctx, provider); err != nil {
			return failed("Failed to load plugin schemas", err)
		}
	}
	r.view.PlannedChanges(p)
	return r.applyAndSumUp(store, p, given)
}

func providersOf(p *plan.Plan) map[addr.Provider]bool {
	providers := map[addr.Provider]bool{}
	for _, change := range p.Changes {
		providers[change.Provider.Provider] = true
	}
	return providers
}

func (r *run) applyAndSumUp(store *state.Store, p *plan.Plan, given map[string]config.Input) hcl.Diagnostics {
	if p.OnlyLosesOutputs() {
		return failure("Cannot apply non-applyable plan", "The refresh found nothing to record, but outputs that refer to objects which do not exist yet. Apply without -refresh-only.")
	}
	final, errs := r.apply(store, p, given)
	if errs == nil {
		r.flush()
		r.view.Applied(p, planner.OutputsToShow(p, final.Outputs), r.Destroy && p.Mode == plan.Destroy)
	}
	return errs
}

func (r *run) apply(store *state.Store, p *plan.Plan, given map[string]config.Input) (*state.State, hcl.Diagnostics) {
	if err := store.Begin(p.Prior); err != nil {
		return nil, failure("Failed to save state", "%s. Nothing was applied, as it could not have been recorded.", err)
	}
	final, diags := r.engine.Apply(r.ctx, p, given, store.Record)
	return final, r.check(append(diags, r.saveApplied(store, final)...))
}
