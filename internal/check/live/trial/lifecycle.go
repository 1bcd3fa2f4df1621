package trial

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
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
	// Invented says that the focus has a valid value which few users would write.
	Invented bool
	Imports  bool     // import the object after the first stage
	Vanish   bool     // delete it behind the engine's back after the last
	MoveTo   []string // the types to move its state to after the first stage
	// SameNames takes the names of the lifecycle before, to see that its destroy has freed them.
	SameNames bool

	slow bool // let the clock move on between plan and apply
}

// Fingerprint returns a text that two scenarios share only if they do the same.
func (r *Runner) Fingerprint(s Scenario) string {
	text := fmt.Sprint(s.Imports, s.Vanish, s.MoveTo)
	for _, stage := range s.Stages {
		text += r.Block(stage.Config, stage.Late)
	}
	return text
}

// Outcome is what a scenario showed.
type Outcome struct {
	Faults  []Fault
	Created bool   // the provider and its API accepted the first stage
	Settled int    // the number of stages that were applied and then planned no change
	Refusal string // the errors that ended the scenario, with no fault

	slow   bool
	costly bool // it left something behind, so it is repeated only once
	// replays has the scenarios that were played to reproduce its faults. Faults with one cause need the same.
	replays map[string]Outcome
}

// lifecycle is a scenario under way. It gives the rules their [rules.Experiments].
type lifecycle struct {
	*Runner
	Scenario
	Outcome
	unnamed   []Stage // as they were given, with no marker of this lifecycle
	workspace *workspace.Workspace
	stage     int
	secrets   []rules.Secret
	plan      *plan.Plan    // the last that was made
	settled   client.Object // as it was read after the last stage that settled
	unread    []unreadArgument

	failed     *failure // the create that returned no object, if there was one
	seenBefore bool     // before it vanished, the object could be read by its identifier alone
	recreated  bool     // CreateAgain has succeeded
}

// Play runs a scenario, and destroys what it made even if ctx ends.
func (r *Runner) Play(ctx context.Context, s Scenario) Outcome {
	l := &lifecycle{Runner: r, Scenario: s, unnamed: s.Stages, workspace: r.newWorkspace(), secrets: r.secretsOf(s.Stages)}
	l.replays = map[string]Outcome{}
	losses := r.losses
	if !s.SameNames {
		r.begin(r.ledger.Markers.Next())
	}
	l.Stages = nil
	for _, stage := range s.Stages {
		l.Stages = append(l.Stages, Stage{r.named(stage.Config), stage.Late})
	}
	if s.Hostile && r.control != nil && !r.controlWorks && len(r.ownNames()) == 0 {
		// With no new names, only this shows that a later collision is with what the create left.
		r.createControl(ctx)
	}
	if r.Kind == finding.Ephemeral {
		l.openAndRenew(ctx)
	} else {
		l.applyStages(ctx)
	}
	l.confirmDeletions(context.WithoutCancel(ctx))
	l.confirmNamesAreFree(ctx)
	l.goOnAfterLeftover()
	l.costly, l.Refusal = r.losses > losses, r.ledger.Markers.Hide(l.Refusal)
	return l.Outcome
}

func (l *lifecycle) applyStages(ctx context.Context) {
	l.log.listenFor(l.secrets)
	defer l.finish(context.WithoutCancel(ctx))
	for l.applyStage(ctx) && l.stage+1 < len(l.Stages) {
		l.stage++
	}
	if l.Vanish && l.Settled == len(l.Stages) && ctx.Err() == nil {
		l.vanish(ctx)
	}
}

// finish destroys what the lifecycle has made.
func (l *lifecycle) finish(ctx context.Context) {
	l.FindLost(ctx) // in case no rule has asked, as after a crash
	destroyed := l.newPass(ctx, rules.Destroyed, nil, l.destroy(ctx, l.workspace))
	if len(l.secrets) > 0 {
		l.provider.end() // only then has all of its log arrived
	}
	destroyed.Log = l.log.listenFor(nil)
	l.judge(destroyed)
	l.judgeUnread(ctx)
}

// applyStage plans and applies the current stage, and plans again. It reports whether that plan is empty.
func (l *lifecycle) applyStage(ctx context.Context) bool {
	stage := l.Stages[l.stage]
	planned := l.planFiles(ctx, rules.Planned, l.workspace, l.files(stage))
	if !l.judgeCommand(planned) {
		return false
	}

	l.letClockMove(planned.Change)
	applied := l.newPass(ctx, rules.Applied, l.plan, l.workspace.Apply(ctx, l.plan))
	applied.Previous = planned
	if !l.judgeApply(applied) {
		return false
	}

	replanned := l.planFiles(ctx, rules.Replanned, l.workspace, l.files(stage))
	replanned.Previous = applied
	if !l.judgeCommand(replanned) || !l.isSettled(replanned) {
		return false
	}
	l.Settled++
	l.noteOrdinary(stage.Config)
	if l.Imports && l.stage == 0 {
		l.importAgain(ctx, replanned.Object)
	}
	if l.stage == 0 {
		l.move(ctx, replanned.Object)
	} else if l.detectsGone && planned.Change.Action == plan.Update {
		l.readOlderState(ctx, replanned.Object)
	}
	l.settled = replanned.Object
	return true
}

// readOlderState makes drift with no further write. To a copy of the state from before an update, that update
// is a change that somebody else has made.
func (l *lifecycle) readOlderState(ctx context.Context, current client.Object) {
	drifted := l.newPass(ctx, rules.Drifted, nil, workspace.Trace{})
	drifted.Original, drifted.Object, drifted.WriteOnly = current, l.settled, nil
	drifted.Object.Value = l.read(ctx, l.settled).Result.Value
	l.judge(drifted)
}

// judgeApply is judgeCommand, and also records what the apply did to the object.
func (l *lifecycle) judgeApply(applied *rules.Pass) bool {
	l.noteCreated(applied)
	c, sent := applied.Last(client.Apply)
	if !sent || c.Diagnostics.Has(client.Withheld) {
		return l.judgeCommand(applied)
	}
	isCreate, errors := c.Prior.Value.IsNull(), workspace.Describe(applied.Diagnostics)
	if isCreate && (c.Result.Value.IsNull() || c.Refused() && l.key != "" && l.id(c.Result.Value) == "") {
		l.failed = &failure{config: l.Stages[l.stage].Config, errors: errors, call: c}
	}
	goesOn := l.judgeCommand(applied)
	if isCreate {
		l.Created = l.Created || !c.Result.Value.IsNull() && !c.Refused() && l.Refusal == ""
	} else {
		l.noteUpdate(c)
	}
	return goesOn
}

// letClockMove waits for the next second if a plan holds the present time, once for each action.
// Otherwise a timestamp that the provider wrongly promises would mostly turn out right.
func (l *lifecycle) letClockMove(change *plan.Change) {
	if l.waited[change.Action] && !l.Scenario.slow {
		return
	}
	now := time.Now()
	var marks []string
	for _, t := range []time.Time{now, now.Add(-time.Minute)} {
		marks = append(marks, t.Format("15:04:"), t.UTC().Format("15:04:"), strconv.FormatInt(t.Unix()/100, 10))
	}
	for _, v := range cty.DeepValues(change.After) {
		if text := ctyvalue.Text(v); slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) {
			l.waited[change.Action], l.Outcome.slow = true, true
			time.Sleep(time.Until(now.Truncate(time.Second).Add(time.Second)))
			return
		}
	}
}
