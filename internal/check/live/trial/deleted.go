package trial

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// deletion is a Delete that gave no error.
type deletion struct {
	client.Object
	warned bool
}

// deletes is what Read has shown of a type's Delete.
type deletes struct {
	first   cty.Value  // the first object, which is the example's
	fate    rules.Fate // of that one
	lags    bool       // Read still finds an object for a while
	awaited []deletion // those that it may yet show to be gone
}

// LeavesObjects reports whether the type's Delete has been seen to leave what Create made.
func (r *Runner) LeavesObjects() bool {
	return r.deletes.fate == rules.Left || r.deletes.fate == rules.Kept
}

// confirmDeletions reads what the lifecycle has deleted, as a Delete that succeeds may have done nothing.
func (l *lifecycle) confirmDeletions(ctx context.Context) {
	for _, d := range l.provider.takeDeletions() {
		switch fate := l.deletes.fate; {
		case l.id(d.Value) == "" || l.ledger.Trouble != "":
		case fate == 0:
			l.judgeFirstDeletion(ctx, d)
		case l.LeavesObjects():
			l.leaveUndeleted(d)
		case (fate == rules.Gone || fate == rules.GoneLate || fate == rules.Unreadable) && l.isReadable(ctx, d.Object) && !l.isOnlyEcho(ctx, d):
			l.deleteAgain(ctx, d)
		}
	}
}

// judgeFirstDeletion has the rules find out what Delete does, and whether Read can show it.
func (l *lifecycle) judgeFirstDeletion(ctx context.Context, d deletion) {
	pass := l.newPass(ctx, rules.Deleted, nil, workspace.Trace{})
	pass.Object, pass.Warned, pass.WriteOnly = d.Object, d.warned, nil
	pass.DeletedAt, pass.Patience = time.Now(), l.patience()
	pass.Provider = client.Intercept(l.provider, func(ctx context.Context, c *client.Call, next client.Provider) {
		l.provider.end() // it may have a cache
		c.Send(ctx, next)
	})
	l.deletes.first, l.deletes.fate = d.Value, pass.Fate()
	l.deletes.lags = l.deletes.fate == rules.GoneLate
	mayTakeOver := len(l.Dependencies()) > 0 || slices.Contains(l.job.TakeOver, l.Type)
	switch {
	case l.LeavesObjects():
		l.judge(pass)
		l.leaveUndeleted(d)
	case l.deletes.fate != rules.Adopted:
	case l.recreated && mayTakeOver:
		l.judge(pass)
	default:
		l.leaveUndeleted(d)
		l.stopped = l.left + ". If a create takes it again because it always exists, and the check may change it, give -take-over=" + l.Type
	}
	l.confirmDeletions(ctx) // those of CreateAgain
}

// patience is how long a deleted object may take to disappear.
func (r *Runner) patience() time.Duration { return r.job.Timeout / 2 }

// CreateAgain implements [rules.Experiments].
func (l *lifecycle) CreateAgain(ctx context.Context, newNames bool) (refusal, id string) {
	if l.interrupt.Err() != nil {
		return "", ""
	}
	if newNames {
		defer l.takeNewNames()()
	}
	refusal = l.createAndDestroy(ctx, l.unnamed[0].Config)
	l.recreated = refusal == "" && l.isReadable(ctx, l.latest)
	if !l.recreated {
		return refusal, ""
	}
	return "", l.id(l.latest.Value)
}

// ReadsByIdentifier implements [rules.Experiments].
func (l *lifecycle) ReadsByIdentifier(ctx context.Context, object client.Object) bool {
	_, filled := l.readByID(ctx, l.id(object.Value), l.Stages[l.stage].Config)
	return filled
}

// confirmNamesAreFree finds an object that a variation has archived, which Read does not show. A variation
// that forces a replacement needs no such trial, as its lifecycle uses the names twice.
func (l *lifecycle) confirmNamesAreFree(ctx context.Context) {
	if !l.ledger.DeletedUnrestored() || l.control == nil || l.failed != nil || l.left != "" || l.Trouble() != "" || ctx.Err() != nil {
		return
	}
	if phrases.NameTaken.MatchString(l.createControl(ctx)) {
		l.leave(finding.Leftover{Type: l.Type, ID: l.id(l.latest.Value), Reason: nameStaysTaken})
		l.left = "a destroy left its object"
	}
	l.confirmDeletions(context.WithoutCancel(ctx))
}

// read is a command of its own, and so has a new process if commands do.
func (r *Runner) read(ctx context.Context, object client.Object) rules.Call {
	defer r.provider.Close()
	return r.provider.call(ctx, client.Call{Method: client.Read, TypeName: r.Type, Prior: object})
}

func (r *Runner) isReadable(ctx context.Context, object client.Object) bool {
	return !r.read(ctx, object).Result.Value.IsNull()
}

// isOnlyEcho is the control for a deleted object that Read returns. A Read may succeed for anything that is asked
// for with nothing in it, such as a grant of no privileges, and a switch may keep it from asking the API at all.
// It is asked again with the example's values in those places.
func (r *Runner) isOnlyEcho(ctx context.Context, d deletion) bool {
	filled, isBlind := d.Object, r.isBlind(ctx, d.Object)
	filled.Value = r.root.Object.Build(func(f *schema.Field) cty.Value {
		// Otherwise a scalar, such as a namespace, may say where the object is.
		if !f.IsReadOnly() && (f.Type == cty.Bool && isBlind || !f.Type.IsPrimitiveType() && compare.IsEmpty(f.In(d.Value))) {
			return f.In(r.deletes.first)
		}
		return f.In(d.Value)
	})
	return !filled.Value.RawEquals(d.Value) && r.read(ctx, filled).SaysGone()
}

// isBlind reports whether an argument keeps Read from asking the API: Read then returns the object also under an
// identifier that none has, which it does not for the example.
func (r *Runner) isBlind(ctx context.Context, object client.Object) bool {
	if r.key == "" || r.deletes.fate == 0 {
		return false
	}
	echoes := func(state cty.Value) bool {
		attributes := state.AsValueMap()
		other, safe := values.OtherIdentifier(attributes[r.key])
		attributes[r.key] = other
		return safe && r.isReadable(ctx, client.Object{Value: cty.ObjectVal(attributes), Private: object.Private})
	}
	return echoes(object.Value) && !echoes(r.deletes.first)
}

// outlasts reports whether an object is still there once a slow API has had some time.
func (r *Runner) outlasts(ctx context.Context, d deletion) bool {
	went := rules.Await(ctx, r.patience(), func() bool {
		r.provider.end() // it may have a cache
		return !r.isReadable(ctx, d.Object)
	})
	r.deletes.lags = r.deletes.lags || went
	return !went
}

func (r *Runner) leaveUndeleted(d deletion) {
	r.leave(finding.Leftover{Type: r.Type, ID: r.id(d.Value), Reason: ledger.StillFound})
	r.left = "a destroy left its object"
}

// deleteAgain deals with a survivor of a type whose Delete works: the API is slow, or the ledger could not
// undo a variation that keeps the object. That may work from the state that Read now gives.
func (r *Runner) deleteAgain(ctx context.Context, d deletion) {
	if r.deletes.lags {
		r.deletes.awaited = append(r.deletes.awaited, d)
		return
	}
	if read := r.read(ctx, d.Object).Result.Value; !read.IsNull() {
		r.remove(ctx, client.Object{Value: read, Private: d.Private, Identity: d.Identity})
		r.provider.takeDeletions()
	}
	if r.outlasts(ctx, d) {
		r.leaveUndeleted(d)
	}
}

// AwaitDeletions waits once for all that a slow API still showed after its lifecycle.
func (r *Runner) AwaitDeletions(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	waited := false
	for _, d := range slices.Backward(r.deletes.awaited) {
		if r.ledger.Trouble != "" || r.isReadable(ctx, d.Object) && (waited || r.outlasts(ctx, d)) {
			r.leaveUndeleted(d)
			waited = true
		}
	}
	r.deletes.awaited = nil
	r.stopped = cmp.Or(r.stopped, r.left)
}
