package trial

import (
	"context"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// vanish deletes the object behind the engine's back, and plans. A Read that still finds it is at
// fault only if something else shows that the object was real and is gone: many resources have
// nothing remote, or a Delete that only forgets.
func (r *run) vanish(ctx context.Context) {
	stage, object := r.Stages[r.stage], r.latest
	_, seenBefore := r.lookUp(ctx, r.id(object.Value), stage.Config)
	if r.remove(ctx, object).HasErrors() {
		return
	}
	defer func() { clear(r.workspace.State.Objects) }()
	p, calls, diags := planFiles(ctx, r.workspace, r.files(stage))
	fault := Fault{Rule: finding.GoneNotDetected, Summary: "Read keeps an object that has been deleted"}
	read, _ := last(calls, client.Read)
	_, unidentified := read.said(missingIdentity) // the framework's answer for an object that was stored with none
	switch {
	case r.add(afterDeletion, crashes(calls, diags)...) || read.cutShort() || unidentified || ctx.Err() != nil:
		return
	case read.Diagnostics.HasErrors():
		fault.Summary, fault.Detail = "Read fails once the object has been deleted, and so does every plan", workspace.Describe(diags)
	case diags.HasErrors():
		return
	case r.change(p).Action == plan.Create:
		r.detectsGone = true
		return
	case r.change(p).Action != plan.NoOp:
		// Delete may have reset an object that always exists, which an update then sets again.
		diags = r.workspace.Apply(ctx, p).Diagnostics
		if phrases.MaybeGone.MatchString(workspace.Describe(diags)) {
			fault.Detail = "The plan changes the object, and its apply fails:\n" + workspace.Describe(diags)
		} else {
			r.destroy(ctx, r.workspace)
		}
	default:
		fault.Detail = r.proveGone(ctx, stage.Config, read.Result, seenBefore)
		_, readsRemote := r.readByID(ctx, r.id(object.Value), stage.Config)
		r.logical = fault.Detail == "" && !readsRemote
		// The API may only have been slow to show the deletion.
		if again, diags := r.provider.Read(ctx, r.Type, client.ReadRequest{Prior: read.Result}); again.Value.IsNull() && !diags.HasErrors() {
			fault.Detail, r.logical = "", false
		}
	}
	if fault.Detail != "" {
		r.add(afterDeletion, fault)
	}
}

// proveGone returns evidence that an object which Read still returns does not exist.
func (r *run) proveGone(ctx context.Context, config *values.Tree, ghost client.Object, seenBefore bool) string {
	const empty = "The plan is empty, but "
	for _, d := range exactly.between(r.root, r.latest.Value, ghost.Value) {
		if phrases.DeletedStatus.MatchString(ctyvalue.Text(d.after)) {
			return empty + "Read has set " + d.path + " to " + d.spell(d.after) + "."
		}
	}
	if _, seen := r.lookUp(ctx, r.id(ghost.Value), config); seenBefore && !seen {
		return empty + "a read by the identifier alone no longer finds the object."
	}
	if r.remove(ctx, ghost).Matches(phrases.MaybeGone) {
		return empty + "a second delete finds no such object."
	}
	if refusal := r.updateGhost(ctx, config); refusal != "" {
		return empty + "an update fails:\n" + refusal
	}
	if r.collidesWithItself(ctx, config) {
		return empty + "the same object can be created again, which the API refuses while it exists."
	}
	return ""
}

// updateGhost changes one attribute in place, and returns the errors if they say that there is no such object.
func (r *run) updateGhost(ctx context.Context, config *values.Tree) string {
	for _, key := range r.root.Keys() {
		path := values.Path{key}
		if !r.root.Child(key).IsScalar() || key == "id" || r.IsReference(config, path) {
			continue
		}
		for n := range 2 {
			p, trace := r.workspace.PlanFiles(ctx, r.files(Stage{Config: r.Confine(ctx, config.With(path, values.Sample(r.root.Child(key), n)))}))
			if trace.Diagnostics.HasErrors() || r.change(p).Action != plan.Update {
				continue
			}
			refusal := workspace.Describe(r.workspace.Apply(ctx, p).Diagnostics)
			if refusal == "" {
				r.destroy(ctx, r.workspace) // the update may have made it anew
				return ""
			}
			if phrases.MaybeGone.MatchString(refusal) {
				return refusal
			}
		}
	}
	return ""
}
