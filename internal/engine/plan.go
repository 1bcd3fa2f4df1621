package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/apply"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/moves"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/planner"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// PlanOptions says what to plan.
type PlanOptions struct {
	Mode        plan.Mode
	Inputs      map[string]config.Input
	Targets     []addr.Target
	Replace     []addr.Instance
	SkipRefresh bool
	Validated   bool // the caller knows that validation passes, which is then left out
}

// Plan validates the configuration and decides what must change. With errors, the plan is nil or Errored.
func (e *Engine) Plan(ctx context.Context, stored *state.State, options PlanOptions) (*plan.Plan, hcl.Diagnostics) {
	defer e.endCommand()
	p, _, diags := e.plan(ctx, stored, options)
	return p, diags
}

func (e *Engine) plan(ctx context.Context, stored *state.State, options PlanOptions) (*plan.Plan, *eval.Evaluator, hcl.Diagnostics) {
	if e.config.RemoteState != nil {
		return nil, nil, e.config.RemoteState
	}
	if diags := e.missingInputs(options.Inputs); diags.HasErrors() {
		return nil, nil, diags
	}
	if len(options.Replace) > 0 && options.Mode != plan.Normal {
		return nil, nil, problem.Error("Unsupported plan mode", nil, "A plan that only destroys or refreshes replaces nothing. Drop -replace.")
	}
	var found problem.List
	moved := stored.Clone()
	previous, ofMoves := moves.Apply(e.config, moved, options.Targets)
	g, diags := e.validGraph(ctx, e.orphans(moved), options.Validated)
	if !found.Add(diags) || !found.Add(e.config.CheckForPlan()) {
		return nil, nil, found.Sorted()
	}
	if len(options.Targets) > 0 {
		found.Add(problem.Warning("Resource targeting is in effect", nil,
			"With -target, the plan may leave out changes that the configuration asks for. It is for recovering from errors, not for routine use."))
	}
	if !found.Add(ofMoves) {
		return nil, nil, found.Sorted()
	}
	request := planner.Request{Mode: options.Mode, Targets: options.Targets, Replace: options.Replace, SkipRefresh: options.SkipRefresh, Stored: moved, Previous: previous}
	values := eval.Options{Phase: eval.Planning, Lenient: options.Mode != plan.Normal, PlanTime: time.Now().UTC().Truncate(time.Second), Inputs: options.Inputs, Targets: options.Targets}
	var checks []state.Check
	if options.Mode == plan.Destroy {
		if !options.SkipRefresh && len(stored.Objects) > 0 {
			refreshed, diags := e.refreshToDestroy(e.newRun(ctx, g, values), request)
			if !found.Add(diags) {
				return nil, nil, found.Sorted()
			}
			request.Stored, request.Previous, checks = refreshed.Prior, nil, refreshed.Checks
		}
		request.SkipRefresh, values.FromState = true, true
	}
	run := e.newRun(ctx, g, values)
	p := planner.Plan(run, request)
	p.Calls = recordCalls(run, p)
	if run.OverBudget() { // to show the changes so far would cost as much again
		found.Add(run.Problems.Sorted())
		return nil, nil, found.Sorted()
	}
	if !found.Add(moves.Validate(run.Evaluator)) {
		return nil, nil, found.Sorted() // a wrong move is likely the cause of any other error
	}
	p.Checks = append(p.Checks, checks...)
	p.Variables, p.Withheld = e.storedInputs(options.Inputs)
	run.Problems.Add(e.checkIgnoredImports(p))
	if !run.Problems.Sorted().HasErrors() {
		run.Problems.Add(refuseActions(run, p))
	}
	p.Errored = !found.Add(run.Problems.Sorted())
	if !p.Errored && slices.ContainsFunc(p.Changes, func(c *plan.Change) bool { return c.Action.Destroys() }) {
		_, diags := apply.NewSchedule(g, p) // only deletes can bring a cycle that the configuration lacks
		if options.Mode == plan.Normal {
			diags = slices.Concat(diags, checkRemovedUnderTofu(g, moved, p), e.checkAgainstTerraform(ctx, stored, options, p))
		}
		p.Errored = !found.Add(diags)
	}
	return p, run.Evaluator, found.Sorted()
}

// checkIgnoredImports refuses to create a second object where a called module asks to import the first.
// Terraform 1.15 ignores such a block in silence.
func (e *Engine) checkIgnoredImports(p *plan.Plan) (diags hcl.Diagnostics) {
	for _, c := range p.Changes {
		if at, asked := e.config.IgnoredImports[c.Addr.Config()]; asked && c.Action == plan.Create {
			diags = append(diags, problem.Error("Import block in a called module", &at,
				"The plan would create %s, which this block says exists, because only the root module imports. Move the block there, or delete it to have a new object.", c.Addr.Config())...)
		}
	}
	return diags
}

// recordCalls returns what the apply of a plan is held to.
func recordCalls(run *lifecycle.Run, p *plan.Plan) calls.Record {
	if run.Problems.Sorted().HasErrors() {
		return calls.Record{}
	}
	for _, c := range p.Changes {
		stored := p.Prior.Objects[c.Addr]
		if !run.Try(&c.Addr, func() hcl.Diagnostics { return run.PreviewProvisioners(c, stored != nil && stored.Tainted) }) {
			break
		}
	}
	return run.Calls.Record(func() map[addr.Instance]bool {
		written := map[addr.Instance]bool{}
		for _, c := range p.Changes {
			if c.Action != plan.NoOp && c.Action != plan.Delete && c.Action != plan.Forget {
				written[c.Addr.Instance] = true
			}
		}
		return written
	})
}

// refreshToDestroy brings the state up to date by an ordinary plan, which knows the data sources
// that cannot be read. Its warnings concern changes that will not be made, and are dropped.
func (e *Engine) refreshToDestroy(run *lifecycle.Run, request planner.Request) (*plan.Plan, hcl.Diagnostics) {
	defer e.pool.Close() // the providers were configured with planned values
	request.Mode, request.SkipImports = plan.Normal, true
	p := planner.Plan(run, request)
	if diags := run.Problems.Sorted(); diags.HasErrors() {
		return nil, diags
	}
	for _, o := range p.Outputs {
		if o.After.IsWhollyKnown() && !o.After.IsNull() {
			p.Prior.Outputs[o.Name] = state.Output{Value: o.After, Sensitive: e.config.Root.Outputs[o.Name].Sensitive}
		}
	}
	return p, nil
}

// orphans returns the managed objects whose block is gone, with their providers.
func (e *Engine) orphans(s *state.State) map[addr.Object]addr.ProviderConfig {
	orphans := map[addr.Object]addr.ProviderConfig{}
	for at, object := range s.Objects {
		if module := e.config.Modules[at.Module.Module()]; at.Mode != addr.Data && (module == nil || module.Resources[at.Resource] == nil) {
			orphans[at] = object.Provider
		}
	}
	return orphans
}

func (e *Engine) missingInputs(inputs map[string]config.Input) (diags hcl.Diagnostics) {
	variables := e.config.Root.Variables
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if _, given := inputs[name]; !given && variables[name].Default.Type() == cty.NilType {
			diags = append(diags, problem.Error("No value for required variable", &variables[name].Range,
				"var.%s has no default. Give it a value with -var, -var-file, terraform.tfvars or TF_VAR_%s.", name, name)...)
		}
	}
	return diags
}

func (e *Engine) storedInputs(inputs map[string]config.Input) (values map[string]cty.Value, withheld []string) {
	values = map[string]cty.Value{}
	for name, declared := range e.config.Root.Variables {
		switch input, given := inputs[name]; {
		case declared.Ephemeral && given && !input.Value.IsNull():
			withheld = append(withheld, name)
		case declared.Ephemeral:
		case given:
			values[name] = input.Value
		default:
			values[name] = declared.Default
		}
	}
	slices.Sort(withheld)
	return values, withheld
}

// Apply carries out a plan. inputs gives the ephemeral variables, which a plan does not hold.
// record is given each finished operation as edits to p.Prior. Apply returns the state to save, even with errors.
func (e *Engine) Apply(ctx context.Context, p *plan.Plan, inputs map[string]config.Input, record func(...state.Edit) error) (*state.State, hcl.Diagnostics) {
	defer e.endCommand()
	values := map[string]config.Input{}
	maps.Copy(values, inputs)
	for name, v := range p.Variables {
		values[name] = config.Input{Value: v}
	}
	if diags := e.missingInputs(values); diags.HasErrors() {
		return p.Prior.Clone(), diags
	}
	g, diags := e.build(ctx, graph.Options{Orphans: e.orphans(p.Prior)})
	if diags.HasErrors() {
		return p.Prior.Clone(), diags
	}
	schedule, diags := apply.NewSchedule(g, p)
	if diags.HasErrors() {
		return p.Prior.Clone(), diags
	}
	if refusal := refuseRemoteProvisioners(g, p); refusal != nil {
		return p.Prior.Clone(), refusal
	}
	if changed := p.Calls.Verify(funcs.Reread(e.options.Dir)); changed.HasErrors() {
		return p.Prior.Clone(), changed
	}
	run := e.newRun(ctx, g, eval.Options{
		Phase: eval.Applying, FromState: p.Mode == plan.Destroy, PlanTime: p.Time, Inputs: values, Calls: p.Calls.ForApply(), Targeted: len(p.Targets) > 0, Targets: p.Targets,
	})
	if len(p.Targets) > 0 {
		run.Problems.Add(problem.Warning("Applied changes may be incomplete", nil,
			"The plan was made with -target, so other changes may be pending and outputs out of date. Plan again without it to see."))
	}
	applied := schedule.Run(run, record)
	return applied, run.Problems.Sorted()
}
