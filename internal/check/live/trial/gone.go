package trial

import (
	"context"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// vanish deletes the object behind the engine's back, and plans.
func (l *lifecycle) vanish(ctx context.Context) {
	stage, object := l.Stages[l.stage], l.latest
	_, l.seenBefore = l.lookUp(ctx, l.id(object.Value), stage.Config)
	if l.remove(ctx, object).HasErrors() {
		return
	}
	defer func() { clear(l.workspace.State.Objects) }()
	vanished := l.planFiles(ctx, rules.Vanished, l.workspace, l.files(stage))
	vanished.Original = object
	l.detectsGone = vanished.Change != nil && vanished.Change.Action == plan.Create
	if ctx.Err() == nil {
		l.judge(vanished)
	}
}

// ProveGone implements [rules.Experiments]. With no proof and no sign of an API, the type counts as logical.
func (l *lifecycle) ProveGone(ctx context.Context, kept client.Object) string {
	config := l.Stages[l.stage].Config
	if l.plan.Change(l.address).Action != plan.NoOp {
		// Delete may have reset an object that always exists, which an update then sets again.
		if refusal, _ := l.updateDeleted(ctx, l.plan, config); refusal != "" {
			return "The plan changes the object, and its apply fails:\n" + refusal
		}
		return ""
	}
	evidence := l.signOfAbsence(ctx, config, kept)
	if l.read(ctx, kept).SaysGone() {
		return "" // the API was only slow to show the deletion
	}
	if evidence == "" {
		l.logical = !l.ReadsByIdentifier(ctx, kept)
		return ""
	}
	return "The plan is empty, but " + evidence
}

// signOfAbsence looks for a call that worked while the object existed, and that now fails.
func (l *lifecycle) signOfAbsence(ctx context.Context, config *values.Tree, kept client.Object) string {
	if _, seen := l.lookUp(ctx, l.id(kept.Value), config); l.seenBefore && !seen {
		return "a read by the identifier alone no longer finds the object."
	}
	if l.remove(ctx, kept).Matches(phrases.MaybeGone) {
		return "a second delete finds no such object."
	}
	if refusal := l.updateAnyArgument(ctx, config); refusal != "" {
		return "an update fails, which succeeds on an object that exists:\n" + refusal
	}
	if l.collidesWithItself(ctx, config) {
		return "the same object can be created again, which the API refuses while it exists."
	}
	return ""
}

// updateAnyArgument changes one argument of the deleted object in place, and returns the errors that prove it gone.
func (l *lifecycle) updateAnyArgument(ctx context.Context, config *values.Tree) string {
	for _, key := range l.root.Keys() {
		path := values.Path{key}
		if !l.root.Child(key).IsScalar() || key == "id" || l.IsReference(config, path) {
			continue
		}
		for n := range 2 {
			changed := l.Confine(ctx, config.With(path, values.Sample(l.root.Child(key), n)))
			p, trace := l.workspace.PlanFiles(ctx, l.files(Stage{Config: changed}))
			if trace.Diagnostics.HasErrors() || p.Change(l.address).Action != plan.Update {
				continue
			}
			if refusal, succeeded := l.updateDeleted(ctx, p, changed); succeeded || refusal != "" {
				return refusal
			}
		}
	}
	return ""
}

// updateDeleted applies a plan to the deleted object. Its errors are proof only with a control: the same
// configuration must succeed on an object that exists, since "not found" may be about one of its values.
func (l *lifecycle) updateDeleted(ctx context.Context, p *plan.Plan, config *values.Tree) (proof string, succeeded bool) {
	refusal := workspace.Describe(l.workspace.Apply(ctx, p).Diagnostics)
	if refusal == "" {
		l.destroy(ctx, l.workspace) // the update may have made it anew
		return "", true
	}
	if !phrases.MaybeGone.MatchString(refusal) {
		return "", false
	}
	control := l.newWorkspace()
	defer l.destroy(ctx, control)
	if l.converge(ctx, control, l.Stages[l.stage].Config) != "" || l.converge(ctx, control, config) != "" {
		return "", false
	}
	return refusal, false
}
