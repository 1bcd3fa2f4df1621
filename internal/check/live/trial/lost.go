package trial

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/workspace"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// failure is a create that returned nothing by which to find an object.
type failure struct {
	config *values.Tree
	errors string
	call   call
}

var (
	conflict  = regexp.MustCompile(`(?i)already|exists\b|conflict|\b409\b|duplicate|taken|in use|unique`)
	transient = regexp.MustCompile(`(?i)\b(?:429|50[0234])\b|throttl|rate.?limit|too many requests|timed? ?out|temporar|connection re`)
)

// account finds out whether a failed create left an object, and destroys it. From outside there are
// two signs: the object can be read, or a create that would otherwise succeed collides with it.
func (r *run) account(ctx context.Context, f failure) {
	var lost client.Object
	var found bool
	if r.detectsGone { // otherwise a read proves nothing
		lost, found = r.search(ctx, f, "")
	}
	retry, collision := r.collide(ctx, f, found)
	evidence := "Afterwards the object could be read by its identifier."
	switch {
	case collision != "":
		evidence = "The retry collided with what it left:\n" + collision
		if !found {
			lost, found = r.search(ctx, f, collision)
		}
		if !found {
			lost, found = r.guess(f.config, f.call.planned)
		}
	case !found:
		if _, made := f.call.said(noIdentifier); made {
			r.leave(finding.Leftover{Type: r.Type, ID: nameIn(f.config), Reason: "its create returned no identifier"})
			r.provider.trouble = "a create left an object that could not be destroyed"
		} else if !f.call.refused() && !r.wouldHaveShown(ctx, f) {
			r.leave(finding.Leftover{Type: r.Type, ID: nameIn(f.config), Reason: "it may or may not exist: its create ended without an answer"})
		}
		return
	}
	if f.call.refused() {
		r.add(atApply, Fault{
			Rule: finding.LostOnFailure, Summary: "A create that fails leaves an object behind, and returns no state for it",
			Detail: "The create failed:\n" + f.errors + "\n" + evidence, retry: retry,
		})
	}
	if !found || !r.deleteLost(ctx, lost, f.config) || retry != nil && retry == r.control && r.createAndDestroy(ctx, retry) != "" {
		r.leave(finding.Leftover{Type: r.Type, ID: cmp.Or(r.id(lost.Value), nameIn(f.config)), Reason: "a create failed without returning it, and it could not be destroyed"})
		r.provider.trouble = "a failed create left an object that could not be destroyed"
	}
}

// collide creates again, and returns the configuration and the errors of a retry that collides.
func (r *run) collide(ctx context.Context, f failure, found bool) (*values.Tree, string) {
	if r.Trouble() != "" {
		return nil, ""
	}
	if r.control != nil {
		if refusal := r.createAndDestroy(ctx, r.control); refusal != "" {
			// One failure could be chance.
			if transient.MatchString(refusal) || r.createAndDestroy(ctx, r.control) == "" {
				return nil, ""
			}
			return r.control, refusal
		}
		if r.sharesName(f.config, r.control) {
			return nil, ""
		}
	}
	// The lost object may have a name that only its own configuration collides with.
	if found || conflict.MatchString(f.errors) || !f.call.refused() {
		return nil, ""
	}
	if refusal := r.createAndDestroy(ctx, f.config); conflict.MatchString(refusal) {
		return f.config, refusal
	}
	return nil, ""
}

// wouldHaveShown reports whether account would have met an object, if the create had made one.
func (r *run) wouldHaveShown(ctx context.Context, f failure) bool {
	if r.logical || r.detectsGone && r.hasPredictableIDs() && r.Trouble() == "" {
		return true
	}
	return r.control != nil && r.Trouble() == "" && r.sharesName(f.config, r.control) && r.collidesWithItself(ctx, r.control)
}

// sharesName reports whether two configurations agree in all that could be an object's name.
func (l *Lab) sharesName(a, b *values.Tree) bool {
	return !slices.ContainsFunc(l.root.Object.Fields, func(f *schema.Field) bool {
		isName := f.Name == "name" || f.Required && l.root.Object.Field("name") == nil
		return isName && workspace.Text(f.In(a.Value())) != workspace.Text(f.In(b.Value()))
	})
}

func (l *Lab) createAndDestroy(ctx context.Context, config *values.Tree) string {
	w := l.newWorkspace()
	defer l.destroy(ctx, w)
	return l.converge(ctx, w, config)
}

func nameIn(config *values.Tree) string {
	if name := config.Get(values.Path{"name"}); name != nil && !name.Field.Sensitive {
		return workspace.Text(name.Value())
	}
	return ""
}

// deleteLost reports whether the object is gone. A retry may have overwritten and destroyed it already.
func (l *Lab) deleteLost(ctx context.Context, object client.Object, config *values.Tree) bool {
	id := l.id(object.Value)
	if slices.Contains(successors(l.id(l.latest.Value)), id) {
		l.latest = object
	}
	if l.ids[id] = true; !l.remove(ctx, object).HasErrors() {
		return true
	}
	_, exists := l.lookUp(ctx, id, config)
	return !exists && l.detectsGone
}
