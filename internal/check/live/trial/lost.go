package trial

import (
	"cmp"
	"context"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// failure is a create that returned nothing by which to find an object.
type failure struct {
	config *values.Tree
	errors string
	call   call
}

// account finds out whether a failed create left an object, and destroys it. From outside there are
// two signs: the object can be read, or a create that would otherwise succeed collides with it.
func (r *run) account(ctx context.Context, f failure) {
	var lost client.Object
	var found bool
	if r.detectsGone { // otherwise a read proves nothing
		lost, found = r.search(ctx, f, "")
	}
	// What an earlier create returned was not lost by this one. Its destroy has left it.
	returned := found && r.ids[r.id(lost.Value)]
	c := r.collide(ctx, f, found)
	if !found && c.errors != "" {
		lost, found = r.search(ctx, f, c.errors)
		if !found {
			lost, found = r.guess(f.config, f.call.Planned.Value)
			found = found && r.ledger.Claim(r.Type, lost.Value, nil)
		}
		returned = found && r.ids[r.id(lost.Value)]
	}
	if !found && c.errors == "" {
		r.accountUnseen(ctx, f)
		return
	}
	blamed := !returned && (found || c.proven)
	if blamed && f.call.refused() {
		evidence := "Afterwards the object could be read by its identifier."
		if c.errors != "" {
			evidence = "The retry collided with what it left:\n" + c.errors
		}
		r.add(atApply, Fault{
			Rule: finding.LostOnFailure, Summary: "A create that fails leaves an object behind, and returns no state for it",
			Detail: "The create failed:\n" + f.errors + "\n" + evidence, retry: c.config,
		})
	}
	if found && r.deleteLost(ctx, lost, f.config) && (c.config == nil || c.config != r.control || r.createControl(ctx) == "") {
		return
	}
	left := finding.Leftover{Type: r.Type, ID: cmp.Or(r.id(lost.Value), nameIn(f.config), r.markedName(f.config))}
	if blamed {
		left.Reason = "a create failed without returning it, and it could not be destroyed"
		r.provider.trouble = "a failed create left an object that could not be destroyed"
	} else {
		left.Reason, r.left = nameStaysTaken, "a destroy left its object"
	}
	r.leave(left)
}

const nameStaysTaken = "it may still exist: after a destroy, the same object cannot be created again"

// accountUnseen lists an object of which there is no sign, unless one would have shown.
func (r *run) accountUnseen(ctx context.Context, f failure) {
	left := finding.Leftover{Type: r.Type, ID: cmp.Or(nameIn(f.config), r.markedName(f.config))}
	switch _, made := f.call.said(summaries.NoIdentifier); {
	case made:
		left.Reason = "its create returned no identifier"
		r.provider.trouble = "a create left an object that could not be destroyed"
	case !f.call.refused() && !r.wouldHaveShown(ctx, f):
		left.Reason = ledger.Unanswered
	case r.SameNames && phrases.NameTaken.MatchString(f.errors):
		left.Reason = nameStaysTaken
	default:
		return
	}
	r.leave(left)
}

// collision is a create that was refused after another had failed.
type collision struct {
	config *values.Tree
	errors string
	proven bool // nothing but the failed create can have left what it collides with
}

// collide creates again, with the same names.
func (r *run) collide(ctx context.Context, f failure, found bool) collision {
	if r.Trouble() != "" {
		return collision{}
	}
	// Otherwise the names were in use before, and it may be a destroy that has left them taken.
	firstUse := r.stage == 0 && !r.SameNames
	if r.control != nil {
		worked := r.controlWorks
		if refusal := r.createControl(ctx); refusal != "" {
			// One failure could be chance.
			if phrases.Transient.MatchString(refusal) || r.createControl(ctx) == "" {
				return collision{}
			}
			return collision{r.control, refusal, firstUse && (worked || r.withNewNames(func() bool { return r.createAndDestroy(ctx, r.control) == "" }))}
		}
		if r.sharesName(f.config, r.named(r.control)) {
			return collision{}
		}
	}
	// The lost object may have a name that only its own configuration collides with.
	if found || phrases.NameTaken.MatchString(f.errors) || !f.call.refused() {
		return collision{}
	}
	if refusal := r.createAndDestroy(ctx, f.config); phrases.NameTaken.MatchString(refusal) {
		return collision{f.config, refusal, true}
	}
	return collision{}
}

// createControl creates and destroys the configuration that is known to be good, and returns the API's refusal.
func (l *Lab) createControl(ctx context.Context) string {
	refusal := l.createAndDestroy(ctx, l.control)
	l.controlWorks = refusal == ""
	return refusal
}

// withNewNames makes a trial with another marker than the lifecycle's.
func (l *Lab) withNewNames(try func() bool) bool {
	own := l.marker
	defer func() { l.marker = own }()
	l.marker = l.ledger.Markers.Next()
	return len(l.ownNames()) > 0 && try()
}

// markedName returns a name by which a person can find the object of a configuration, or "".
func (l *Lab) markedName(config *values.Tree) string {
	for _, path := range l.ownNames() {
		if name := config.Get(path); name != nil && !name.Field.Sensitive {
			return ctyvalue.Text(name.Value())
		}
	}
	return ""
}

// wouldHaveShown reports whether account would have met an object, if the create had made one.
func (r *run) wouldHaveShown(ctx context.Context, f failure) bool {
	if r.logical || r.detectsGone && r.hasPredictableIDs() && r.Trouble() == "" {
		return true
	}
	return r.control != nil && r.Trouble() == "" && r.sharesName(f.config, r.named(r.control)) && r.collidesWithItself(ctx, r.control)
}

// sharesName reports whether two configurations agree in all that could be an object's name.
func (l *Lab) sharesName(a, b *values.Tree) bool {
	return !slices.ContainsFunc(l.root.Object.Fields, func(f *schema.Field) bool {
		isName := f.Name == "name" || f.Required && l.root.Object.Field("name") == nil
		return isName && ctyvalue.Text(f.In(a.Value())) != ctyvalue.Text(f.In(b.Value()))
	})
}

func (l *Lab) createAndDestroy(ctx context.Context, config *values.Tree) string {
	w := l.newWorkspace()
	defer l.destroy(ctx, w)
	return l.converge(ctx, w, config)
}

func nameIn(config *values.Tree) string {
	if name := config.Get(values.Path{"name"}); name != nil && !name.Field.Sensitive {
		return ctyvalue.Text(name.Value())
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
