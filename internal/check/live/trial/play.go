package trial

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Stage is a configuration to apply. The place Late, if there is one, is unknown until then.
type Stage struct {
	Config *values.Tree
	Late   values.Path
}

// Scenario is one lifecycle: its first stage creates an object, and the others update it.
type Scenario struct {
	Stages []Stage
	Focus  string // the path that is varied
	// Zero says that the focus has its type's zero value. That may mean "already expired", so a plan
	// that changes something else afterwards is no fault.
	Zero bool
	// Hostile says that the focus has a value which is meant to be refused. What a provider makes of
	// it is not judged, unless it crashes or loses the object.
	Hostile bool
	Imports bool     // import the object after the first stage
	Vanish  bool     // delete it behind the engine's back after the last
	MoveTo  []string // the types to move its state to after the first stage
	// SameNames takes the names of the lifecycle before, to see that its destroy has freed them.
	SameNames bool

	slow bool // let the clock move on between plan and apply
}

// Outcome is what a scenario showed.
type Outcome struct {
	Faults  []Fault
	Created bool   // the provider and its API accepted the first stage
	Settled int    // the number of stages that were applied and then planned no change
	Refusal string // the errors that ended the scenario, with no fault
	Updates []Update

	slow   bool
	costly bool // it left something behind, so it is not repeated
}

// run is a scenario under way.
type run struct {
	*Lab
	Scenario
	Outcome
	unnamed   []Stage // as they were given, with no marker of this lifecycle
	workspace *workspace.Workspace
	stage     int
	failed    *failure
	leaks     leaks
	importing bool
}

// Play runs a scenario, and destroys what it made even if ctx ends.
func (l *Lab) Play(ctx context.Context, s Scenario) Outcome {
	r, losses := &run{Lab: l, Scenario: s, unnamed: s.Stages, workspace: l.newWorkspace()}, l.losses
	if !s.SameNames {
		l.begin(l.ledger.Markers.Next())
	}
	r.Stages = nil
	for _, stage := range s.Stages {
		r.Stages = append(r.Stages, Stage{l.named(stage.Config), stage.Late})
	}
	if s.Hostile && l.control != nil && !l.controlWorks && len(l.ownNames()) == 0 {
		// With no new names, only this shows that a later collision is with what the create left.
		l.createControl(ctx)
	}
	if l.Kind == finding.Ephemeral {
		r.lease(ctx)
	} else if r.watchingSecrets(func() { r.live(ctx) }); r.failed != nil {
		r.account(context.WithoutCancel(ctx), *r.failed)
	}
	r.confirmDeletions(context.WithoutCancel(ctx))
	r.confirmNamesAreFree(ctx)
	r.avoidVariation()
	r.costly, r.Refusal = l.losses > losses, l.ledger.Markers.Hide(r.Refusal)
	return r.Outcome
}

func (r *run) live(ctx context.Context) {
	defer func() { r.add(atDestroy, r.destroy(ctx, r.workspace)...) }()
	for r.step(ctx) && r.stage+1 < len(r.Stages) {
		r.stage++
	}
	if r.Vanish && r.Settled == len(r.Stages) && ctx.Err() == nil {
		r.vanish(ctx)
	}
}

// add records faults, and reports whether one of them ends the scenario.
func (r *run) add(when moment, faults ...Fault) (fatal bool) {
	for _, f := range faults {
		switch {
		case f.target != "": // it is another type's, so no path of this one is to blame
		case f.Rule == finding.Crash:
			f.Path = r.Focus
		case r.leaks.explain(f):
			fatal = true
			continue
		case r.Hostile && f.Rule != finding.LostOnFailure && f.Rule != finding.NotDeleted || r.isFrameworksOwn(f, r.Stages[r.stage]):
			continue
		case f.probed:
			r.warnOfProbe(f)
			continue
		}
		f.stage, f.moment = r.stage, when
		if !slices.ContainsFunc(r.Faults, f.Repeats) {
			r.Faults = append(r.Faults, f)
		}
		fatal = fatal || !f.tolerated
	}
	return fatal
}

// judged records the faults of a command, and reports whether the scenario goes on.
func (r *run) judged(when moment, diags hcl.Diagnostics, faults []Fault) bool {
	fatal := r.add(when, faults...)
	if !fatal {
		r.Refusal = workspace.Describe(diags)
	}
	return !fatal && !diags.HasErrors()
}

// step plans and applies the current stage, and plans again.
func (r *run) step(ctx context.Context) bool {
	stage := r.Stages[r.stage]
	files := r.files(stage)
	p, calls, diags := planFiles(ctx, r.workspace, files)
	faults := r.judge(calls, diags, stage)
	if len(faults) == 0 {
		faults = r.refusedUnknown(ctx, calls, diags, stage)
	}
	if !r.judged(atPlan, diags, faults) {
		return false
	}

	saved := r.change(p)
	r.letClockMove(saved)
	calls, diags = unpack(r.workspace.Apply(ctx, p))
	r.noteCreated(calls)
	applied, sent := last(calls, client.Apply)
	faults = slices.Concat(r.judgeReplan(calls, diags, saved, stage), r.judge(calls, diags, stage))
	switch {
	case !sent || applied.withheld():
	case !applied.Prior.Value.IsNull():
		r.noteUpdate(applied, diags, faults)
	default:
		turnedDown := applied.refused() || slices.ContainsFunc(faults, func(f Fault) bool { return f.probed })
		r.Created = r.Created || !turnedDown && !applied.Result.Value.IsNull()
		if applied.Result.Value.IsNull() || applied.refused() && r.key != "" && r.id(applied.Result.Value) == "" {
			r.failed = &failure{stage.Config, workspace.Describe(diags), applied}
		}
	}
	if !r.judged(atApply, diags, faults) {
		return false
	}

	p, calls, diags = planFiles(ctx, r.workspace, files)
	if !r.judged(atNextPlan, diags, r.judge(calls, diags, stage)) {
		return false
	}
	next := r.change(p)
	pending := r.pending(next, calls)
	if c, _ := last(calls, client.Plan); c.Legacy && r.stage > 0 && r.isLostBySDK(pending, stage) {
		return false
	}
	if sent && applied.Legacy {
		r.add(atApply, r.judgeLegacyResult(applied, next.Before, pending)...)
	}
	if r.add(atNextPlan, r.perpetual(next, pending)...); len(pending) > 0 {
		return false
	}
	r.Settled++
	r.noteOrdinary(stage.Config)
	if r.Imports && r.stage == 0 && !r.logical {
		read, _ := last(calls, client.Read)
		r.importing = true
		r.reimport(ctx, stage, next.Before)
		r.importByIdentity(ctx, stage, read.Result)
		r.importing = false
	}
	if r.stage == 0 {
		r.move(ctx)
	}
	return true
}

// pending returns what a plan changes. Computed values become unknown as a result of any other
// change, so they count only when there is none.
func (l *Lab) pending(change *plan.Change, calls []call) []difference {
	first := slices.IndexFunc(calls, func(c call) bool { return c.Method == client.Plan })
	if change.Action == plan.NoOp || first < 0 {
		return nil
	}
	all := exactly.between(l.root, change.Before, calls[first].Result.Value)
	if causes := slices.DeleteFunc(slices.Clone(all), func(d difference) bool { return !d.after.IsKnown() }); len(causes) > 0 {
		return causes
	}
	return all[:min(len(all), 1)]
}

func (r *run) perpetual(next *plan.Change, pending []difference) (faults []Fault) {
	// Values that the provider chose mostly follow from an argument, or from each other.
	config := r.Stages[r.stage].Config
	causes := slices.DeleteFunc(slices.Clone(pending), func(d difference) bool {
		return d.field != nil && d.field.Computed && (!d.field.Optional || config.Get(values.Path{d.top()}) == nil)
	})
	derived := len(causes) == 0
	if derived {
		causes = pending[:min(len(pending), 1)]
	}
	for _, d := range causes {
		if r.Zero && !overlap(d.path, r.Focus) {
			continue
		}
		f := Fault{Rule: finding.PerpetualDiff, Path: d.path, Summary: "The plan right after an apply changes " + place + " again", Detail: d.describe("read", "planned")}
		f.derived, f.wholesale = derived, derived && len(pending) >= manyDerived
		switch {
		case next.Action == plan.Create:
			f.Summary, f.Detail = "Read calls the object gone right after an apply, so every plan creates it again", ""
		case next.Action.IsReplace():
			f.Summary = "The plan right after an apply replaces the object, because of " + place
		}
		faults = append(faults, f)
	}
	return faults
}

func overlap(a, b string) bool { return example.Within(a, b) || example.Within(b, a) }

// refusedUnknown finds a plan that fails only because a value is unknown, and that does not say so.
func (r *run) refusedUnknown(ctx context.Context, calls []call, diags hcl.Diagnostics, stage Stage) []Fault {
	refusal := workspace.Describe(diags)
	if c, planned := last(calls, client.Plan); stage.Late == nil || !planned || !c.Diagnostics.HasErrors() || phrases.RefusesUnknown.MatchString(refusal) {
		return nil
	}
	_, control := r.workspace.PlanFiles(ctx, r.files(Stage{Config: stage.Config}))
	if control.Diagnostics.HasErrors() {
		return nil
	}
	return []Fault{{Rule: finding.UnknownValue, Path: r.root.Pattern(stage.Late), Summary: "The plan fails while " + place + " is unknown, and succeeds once it is known", Detail: refusal}}
}

// letClockMove waits for the next second if a plan holds the present time, once for each action.
// Otherwise a timestamp that the provider wrongly promises would mostly turn out right.
func (r *run) letClockMove(change *plan.Change) {
	if r.waited[change.Action] && !r.Scenario.slow {
		return
	}
	now := time.Now()
	var marks []string
	for _, t := range []time.Time{now, now.Add(-time.Minute)} {
		marks = append(marks, t.Format("15:04:"), t.UTC().Format("15:04:"), strconv.FormatInt(t.Unix()/100, 10))
	}
	for _, v := range cty.DeepValues(change.After) {
		if text := ctyvalue.Text(v); slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) {
			r.waited[change.Action], r.Outcome.slow = true, true
			time.Sleep(time.Until(now.Truncate(time.Second).Add(time.Second)))
			return
		}
	}
}
