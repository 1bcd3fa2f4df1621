package trial

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Fault is a finding of a rule, as a scenario showed it.
type Fault struct {
	rules.Finding
	stage  int
	target string        // the type that the object was moved to
	hold   time.Duration // how long an ephemeral resource must stay open; zero unless it is renewed
}

// Repeats reports whether both are, as far as can be told, the same mistake in the provider.
func (f Fault) Repeats(other Fault) bool {
	switch {
	case other.target != f.target:
		return false
	case f.Cause != "" && other.Cause != "":
		return f.Cause == other.Cause
	}
	return other.Rule == f.Rule && rules.Overlap(f.Path, other.Path)
}

// describe returns the part of a pass that a command's trace gives. p may be nil.
func (r *Runner) describe(p *plan.Plan, trace workspace.Trace) *rules.Pass {
	pass := &rules.Pass{
		Name: r.Type, Type: r.Type, Schema: r.root.Object, IdentitySchema: r.job.Schema.Identity(r.Type),
		Diagnostics: trace.Diagnostics, Object: client.Object{Value: cty.NullVal(r.root.Type)}, Provider: r.provider,
	}
	for _, c := range trace.Calls {
		pass.Calls = append(pass.Calls, rules.Call{Call: c.Call})
		if c.TypeName == r.Type && (c.Method == client.Apply || c.Method == client.Read) {
			pass.Object = c.Result
		}
	}
	if p != nil && !p.Errored {
		pass.Change = p.Change(r.address)
	}
	return pass
}

func (l *lifecycle) newPass(ctx context.Context, event rules.Event, p *plan.Plan, trace workspace.Trace) *rules.Pass {
	pass := l.describe(p, trace)
	pass.Context, pass.Event, pass.Experiments, pass.WriteOnly = ctx, event, l, l.secrets
	return pass
}

func (l *lifecycle) planFiles(ctx context.Context, event rules.Event, w *workspace.Workspace, files map[string]string) *rules.Pass {
	var trace workspace.Trace
	l.plan, trace = w.PlanFiles(ctx, files)
	return l.newPass(ctx, event, l.plan, trace)
}

// judge runs the rules, and records what they find. It reports whether there was a fault.
func (l *lifecycle) judge(pass *rules.Pass) (faulty bool) {
	for _, found := range rules.Run(pass) {
		f := Fault{Finding: found, stage: l.stage, hold: l.provider.hold}
		switch {
		case pass.Type != l.Type:
			f.target = pass.Type
		case f.Rule == rules.Crash.Name:
			f.Path = l.Focus
		case l.isTolerated(found) || l.isLeftToProvider(f, pass):
			continue
		case f.Rule == rules.DriftNotDetected.Name && l.isBlind(pass.Context, l.settled):
			continue
		case l.Hostile && f.Rule != rules.LostOnFailure.Name && f.Event != rules.Deleted:
			continue
		case l.Zero && f.Rule == rules.PerpetualDiff.Name && !rules.Overlap(f.Path, l.Focus):
			continue
		case f.Severity == rules.Doubtful || l.isDefaultForEmpty(f, pass):
			l.warn(f.Path, f.Summary+".\n"+l.WithoutIDs(f.Detail))
			continue
		case f.Unread != "":
			l.holdBack(f, pass)
			continue
		}
		faulty = faulty || f.Severity != rules.Tolerated
		l.record(f)
	}
	return faulty
}

// isLeftToProvider reports whether a fault is only that an import lacks an argument which overrides the provider's
// own, such as a region. That says where to look, so unless the identifier has it, no answer of the API can.
func (l *lifecycle) isLeftToProvider(f Fault, pass *rules.Pass) bool {
	field := l.root.Object.Field(f.Path)
	if f.Rule != rules.ImportMismatch.Name || !f.Replaces || field == nil || !field.Optional || l.job.Schema.Config().Field(f.Path) == nil {
		return false
	}
	return !strings.Contains(l.id(pass.Original.Value), ctyvalue.Text(field.In(pass.Original.Value)))
}

// isDefaultForEmpty reports whether a fault is only that a create took an empty string for no value. To leave
// the argument out does what was meant.
func (l *lifecycle) isDefaultForEmpty(f Fault, pass *rules.Pass) bool {
	field := l.root.Object.Field(f.Path)
	isEmptied := l.Zero && l.stage == 0 && f.Path == l.Focus && field != nil && field.Type == cty.String
	return isEmptied && pass.Event == rules.Replanned && ctyvalue.Text(field.In(pass.Object.Value)) != ""
}

// Tolerate lets later lifecycles go on past the updates that these faults plan after every apply.
func (r *Runner) Tolerate(faults []Fault) { r.tolerated = faults }

func (r *Runner) isTolerated(f rules.Finding) bool {
	return f.Rule == rules.PerpetualDiff.Name && f.Path != "" && !f.Replaces && slices.ContainsFunc(r.tolerated, Fault{Finding: f}.Repeats)
}

// isSettled reports whether the plan after an apply changes nothing, or only what is tolerated.
func (r *Runner) isSettled(replanned *rules.Pass) bool {
	changes := rules.PerpetualDiff.Check(replanned)
	return replanned.Change.Action == plan.NoOp || len(changes) > 0 && len(slices.DeleteFunc(changes, r.isTolerated)) == 0
}

func (l *lifecycle) record(f Fault) {
	if !slices.ContainsFunc(l.Faults, f.Repeats) {
		l.Faults = append(l.Faults, f)
	}
}

// judgeCommand reports whether the scenario goes on. Errors that no fault explains are the API's refusal.
func (l *lifecycle) judgeCommand(pass *rules.Pass) bool {
	if l.judge(pass) {
		return false
	}
	l.Refusal = workspace.Describe(pass.Diagnostics)
	return l.Refusal == ""
}

// warn keeps the first warning about each path.
func (r *Runner) warn(path, text string) {
	start := strings.TrimSuffix(r.Type+"."+path, ".") + ": "
	if !slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.HasPrefix(w, start) }) {
		r.Warnings = append(r.Warnings, start+strings.TrimSpace(text))
	}
}

// PlansWhenKnown implements [rules.Experiments].
func (l *lifecycle) PlansWhenKnown(ctx context.Context) bool {
	_, trace := l.workspace.PlanFiles(ctx, l.files(Stage{Config: l.Stages[l.stage].Config}))
	return !trace.Diagnostics.HasErrors()
}

// IsMadeUp implements [rules.Experiments].
func (l *lifecycle) IsMadeUp(d compare.Difference) bool {
	config := l.Stages[l.stage].Config
	for path, part := range config.All() {
		wasSent := config.Pattern(path) == ctyvalue.Pattern(d.Path) && (!part.IsScalar() || compare.Exact.Same(part.Value(), d.A))
		if wasSent && !l.ordinary[l.ordinaryKey(config, path)] {
			return true
		}
	}
	return false
}

// noteOrdinary records values as ones that the API is meant to store: the example has them, or it has stored them.
func (r *Runner) noteOrdinary(config *values.Tree) {
	for path := range config.All() {
		r.ordinary[r.ordinaryKey(config, path)] = true
	}
}

func (r *Runner) ordinaryKey(config *values.Tree, path values.Path) string {
	return config.Pattern(path) + "=" + r.ledger.Markers.Hide(config.Get(path).Value().GoString())
}
