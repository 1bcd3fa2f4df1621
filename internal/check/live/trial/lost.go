package trial

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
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
	call   rules.Call

	investigated bool
	evidence     string       // that it left an object
	retry        *values.Tree // what collides with that object; may be nil
}

// FindLost implements [rules.Experiments]. It also destroys what it finds, or lists it.
func (l *lifecycle) FindLost(ctx context.Context) (evidence string, steps []finding.Step) {
	f := l.failed
	if f == nil {
		return "", nil
	}
	if !f.investigated {
		f.investigated = true
		l.investigate(context.WithoutCancel(ctx), f)
	}
	if f.retry != nil {
		steps = []finding.Step{{Note: "Try again, and see it collide with the lost object.", Config: l.Standalone(f.retry, nil), Commands: []string{applyCommand}}}
	}
	return f.evidence, steps
}

// investigate finds out whether a failed create left an object, and destroys it. From outside there are
// two signs: the object can be read, or a create that would otherwise succeed collides with it.
func (l *lifecycle) investigate(ctx context.Context, f *failure) {
	var lost client.Object
	var found bool
	if l.detectsGone { // otherwise a read proves nothing
		lost, found = l.search(ctx, f, "")
	}
	// What an earlier create returned was not lost by this one. Its destroy has left it.
	returned := found && l.ids[l.id(lost.Value)]
	c := l.collide(ctx, f, found)
	if !found && c.errors != "" {
		lost, found = l.search(ctx, f, c.errors)
		// An identifier that follows from the configuration gives the state that the create would have returned.
		guessed := ledger.WithID(values.From(l.root, cty.UnknownAsNull(f.call.Planned.Value)), l.derivedID(f.config))
		if !found && guessed != nil {
			lost, found = client.Object{Value: guessed.Value()}, l.ledger.Claim(l.Type, guessed.Value(), nil)
		}
		returned = found && l.ids[l.id(lost.Value)]
	}
	if !found && c.errors == "" {
		l.listUnseen(ctx, f)
		return
	}
	blamed := !returned && (found || c.proven)
	if blamed {
		f.evidence, f.retry = "Afterwards the object could be read by its identifier.", c.config
		if c.errors != "" {
			f.evidence = "The retry collided with what it left:\n" + c.errors
		}
	}
	if found && l.deleteLost(ctx, lost, f.config) && (c.config == nil || c.config != l.control || l.createControl(ctx) == "") {
		return
	}
	left := finding.Leftover{Type: l.Type, ID: cmp.Or(l.id(lost.Value), l.nameIn(f.config))}
	if blamed {
		left.Reason = "a create failed without returning it, and it could not be destroyed"
		l.left = "a failed create left an object that could not be destroyed"
	} else {
		left.Reason, l.left = nameStaysTaken, "a destroy left its object"
	}
	l.leave(left)
}

const nameStaysTaken = "it may still exist: after a destroy, the same object cannot be created again"

// listUnseen lists an object of which there is no sign, unless one would have shown.
func (l *lifecycle) listUnseen(ctx context.Context, f *failure) {
	left := finding.Leftover{Type: l.Type, ID: l.nameIn(f.config)}
	switch _, made := f.call.Said(summaries.NoIdentifier); {
	case made:
		left.Reason = "its create returned no identifier"
		l.left = "a create left an object that could not be destroyed"
	case !f.call.Refused() && !l.wouldHaveShown(ctx, f):
		left.Reason = ledger.Unanswered
		if !f.call.Diagnostics.HasErrors() {
			left.Reason = ledger.Unreturned
		}
	case l.SameNames && phrases.NameTaken.MatchString(f.errors):
		left.Reason = nameStaysTaken
	default:
		return
	}
	l.leave(left)
}

// collision is a create that was refused after another had failed.
type collision struct {
	config *values.Tree
	errors string
	proven bool // nothing but the failed create can have left what it collides with
}

// collide creates again, with the same names.
func (l *lifecycle) collide(ctx context.Context, f *failure, found bool) collision {
	if l.Trouble() != "" {
		return collision{}
	}
	// Otherwise the names were in use before, and it may be a destroy that has left them taken.
	firstUse := l.stage == 0 && !l.SameNames
	if l.control != nil {
		worked := l.controlWorks
		if refusal := l.createControl(ctx); refusal != "" {
			// One failure could be chance.
			if phrases.Transient.MatchString(refusal) || l.createControl(ctx) == "" {
				return collision{}
			}
			return collision{l.control, refusal, firstUse && (worked || l.createsWithNewNames(ctx, l.control))}
		}
		if l.sharesName(f.config, l.named(l.control)) {
			return collision{}
		}
	}
	// The lost object may have a name that only its own configuration collides with.
	if found || phrases.NameTaken.MatchString(f.errors) || !f.call.Refused() {
		return collision{}
	}
	if refusal := l.createAndDestroy(ctx, f.config); phrases.NameTaken.MatchString(refusal) {
		return collision{f.config, refusal, true}
	}
	return collision{}
}

// createControl creates and destroys the configuration that is known to be good, and returns the API's refusal.
func (r *Runner) createControl(ctx context.Context) string {
	refusal := r.createAndDestroy(ctx, r.control)
	r.controlWorks = refusal == ""
	return refusal
}

// createsWithNewNames creates and destroys a configuration with another marker than the lifecycle's, if it has names.
func (r *Runner) createsWithNewNames(ctx context.Context, config *values.Tree) bool {
	defer r.takeNewNames()()
	return len(r.ownNames()) > 0 && r.createAndDestroy(ctx, config) == ""
}

func (r *Runner) takeNewNames() (restore func()) {
	own := r.marker
	r.marker = r.ledger.Markers.Next()
	return func() { r.marker = own }
}

// nameIn returns a name by which a person can find the object of a configuration, or "".
func (r *Runner) nameIn(config *values.Tree) string {
	for _, path := range append([]values.Path{{"name"}}, r.ownNames()...) {
		if name := config.Get(path); name != nil && !name.Field.Sensitive {
			return naming.Text(name)
		}
	}
	return ""
}

// wouldHaveShown reports whether investigate would have met an object, if the create had made one.
func (l *lifecycle) wouldHaveShown(ctx context.Context, f *failure) bool {
	if l.logical || l.detectsGone && l.hasPredictableIDs() && l.Trouble() == "" {
		return true
	}
	return l.control != nil && l.Trouble() == "" && l.sharesName(f.config, l.named(l.control)) && l.collidesWithItself(ctx, l.control)
}

// sharesName reports whether two configurations agree in all that could be an object's name.
func (r *Runner) sharesName(a, b *values.Tree) bool {
	return !slices.ContainsFunc(r.root.Object.Fields, func(f *schema.Field) bool {
		isName := f.Name == "name" || f.Required && r.root.Object.Field("name") == nil
		return isName && ctyvalue.Text(f.In(a.Value())) != ctyvalue.Text(f.In(b.Value()))
	})
}

func (r *Runner) createAndDestroy(ctx context.Context, config *values.Tree) string {
	w := r.newWorkspace()
	defer r.destroy(ctx, w)
	return r.converge(ctx, w, config)
}

// deleteLost reports whether the object is gone. A retry may have overwritten and destroyed it already.
func (r *Runner) deleteLost(ctx context.Context, object client.Object, config *values.Tree) bool {
	id := r.id(object.Value)
	if slices.Contains(successors(r.id(r.latest.Value)), id) {
		r.latest = object
	}
	r.ids[id] = true
	diags := r.remove(ctx, object)
	if !diags.HasErrors() {
		return true
	}
	_, exists := r.lookUp(ctx, id, config)
	return !exists && r.detectsGone
}
