package trial

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// deletion is a Delete that gave no error.
type deletion struct {
	client.Object
	read   cty.Value // the last result of a Read before it
	warned bool
}

// deletes is what Read has shown of a type's Delete.
type deletes struct {
	example cty.Value  // the first object that it did remove
	unseen  bool       // Read cannot tell
	lags    bool       // Read still finds an object for a while
	awaited []deletion // those that it may yet show to be gone
	adopts  bool       // an object stayed, and Create took it again
	fails   bool       // it left objects that Create had made
}

// LeavesObjects reports whether the type's Delete has been seen to leave what Create made.
func (l *Lab) LeavesObjects() bool { return l.deletes.fails }

// confirmDeletions reads what the lifecycle has deleted, as a Delete that succeeds may have done nothing.
func (r *run) confirmDeletions(ctx context.Context) {
	for _, d := range r.provider.takeDeletions() {
		if r.deletes.unseen || r.id(d.Value) == "" || r.provider.unusable || !r.survives(ctx, d) {
			continue
		}
		switch {
		case r.deletes.example != cty.NilVal:
			r.deleteAgain(ctx, d)
		case r.deletes.fails:
			r.leaveUndeleted(d)
		case !r.deletes.adopts:
			r.judgeSurvivor(ctx, d)
		}
	}
}

// confirmNamesAreFree finds an object that a variation has archived, which Read does not show. A variation
// that forces a replacement needs no such trial, as its lifecycle uses the names twice.
func (r *run) confirmNamesAreFree(ctx context.Context) {
	if !r.ledger.DeletedUnrestored() || r.control == nil || r.failed != nil || r.left != "" || r.Trouble() != "" || ctx.Err() != nil {
		return
	}
	if phrases.NameTaken.MatchString(r.createControl(ctx)) {
		r.leave(finding.Leftover{Type: r.Type, ID: r.id(r.latest.Value), Reason: nameStaysTaken})
		r.left = "a destroy left its object"
	}
	r.confirmDeletions(context.WithoutCancel(ctx))
}

// survives reports whether Read returns a deleted object as it was.
func (l *Lab) survives(ctx context.Context, d deletion) bool {
	read, gone := l.read(ctx, d.Object)
	if gone && l.deletes.example == cty.NilVal {
		l.deletes.example = d.Value
	}
	if read.IsNull() {
		return false
	}
	if l.deletes.example != cty.NilVal {
		return true // the example's object went, so this one is kept, if only as an archive
	}
	for _, before := range []cty.Value{d.Value, d.read} {
		if before != cty.NilVal && !slices.ContainsFunc(loosely.between(l.root, before, read), isNoTick) {
			return true
		}
	}
	// Delete has done something: reset it, or marked it as deleted.
	l.deletes.unseen = !l.deletes.adopts
	return false
}

func isNoTick(d difference) bool {
	return !isInstant(ctyvalue.Text(d.before)) || !isInstant(ctyvalue.Text(d.after))
}

// read returns an object, or null, and whether Read says in any way that there is none.
func (l *Lab) read(ctx context.Context, object client.Object) (_ cty.Value, gone bool) {
	defer l.provider.Close()
	c := call{*l.provider.Do(ctx, client.Call{Method: client.Read, TypeName: l.Type, Prior: object})}
	if !c.Diagnostics.HasErrors() {
		return c.Result.Value, c.Result.Value.IsNull()
	}
	return cty.NullVal(l.root.Type), c.refused() && c.Diagnostics.Matches(phrases.NoSuchObject)
}

// outlasts reports whether an object is still there once a slow API has had some time.
func (l *Lab) outlasts(ctx context.Context, d deletion) bool {
	deadline := time.Now().Add(l.job.Timeout / 2)
	for pause := 20 * time.Millisecond; ; pause *= 2 {
		l.provider.end() // it may have a cache
		if !l.survives(ctx, d) {
			l.deletes.lags = true
			return false
		}
		if time.Now().After(deadline) {
			return true
		}
		time.Sleep(min(pause, time.Until(deadline)))
	}
}

// judgeSurvivor finds out what it means that Read still finds the first object that was deleted.
func (r *run) judgeSurvivor(ctx context.Context, d deletion) {
	config, id := r.Stages[0].Config, r.id(d.Value)
	byID, byName := r.callsGone(ctx, d.Value, false), r.callsGone(ctx, d.Value, true)
	if _, filled := r.readByID(ctx, id, config); !byID && !byName && !filled {
		r.deletes.unseen = true
		return
	}
	if !r.outlasts(ctx, d) {
		return
	}
	if r.provider.interrupt.Err() != nil {
		r.leaveUndeleted(d)
		return
	}
	if byName && strings.Contains(strings.ToLower(id), r.marker) {
		r.reportUndeleted(d, "Read calls an unknown name gone, and this one is the check's own.")
		return
	}
	refusal := r.createAndDestroy(ctx, config)
	again := r.provider.takeDeletions()
	if len(again) > 0 && r.id(again[0].Value) == id && byID {
		// The API may have taken the same name for the same object.
		r.withNewNames(func() bool { return r.createAndDestroy(ctx, r.unnamed[0].Config) == "" })
		again = append(r.provider.takeDeletions(), again...)
	}
	switch {
	case phrases.NameTaken.MatchString(refusal):
		r.reportUndeleted(d, "To create it again fails:\n"+refusal)
	case len(again) == 0:
		r.leaveUndeleted(d)
	case byID && r.id(again[0].Value) != id && r.survives(ctx, d):
		r.reportUndeleted(d, "Read calls an unknown identifier gone, and another create then made a second object beside the first.")
		if r.survives(ctx, again[0]) {
			r.leaveUndeleted(again[0])
		}
	case len(r.Dependencies()) == 0 && !slices.Contains(r.job.TakeOver, r.Type):
		r.leaveUndeleted(d)
		r.left += ", and a create takes it again. If it always exists, and the check may change it, give -take-over=" + r.Type
	default:
		r.deletes.adopts = true
		r.Warnings = append(r.Warnings, r.Type+": Read still finds the object after a destroy, and a create takes it again. That is right for what always exists, such as settings; it may keep the check's values.")
	}
}

// callsGone reports whether Read finds nothing under an identifier that no object has. withNames also
// changes the other attributes by which it might look.
func (l *Lab) callsGone(ctx context.Context, object cty.Value, withNames bool) bool {
	attributes, id := object.AsValueMap(), l.id(object)
	for name, v := range attributes {
		if text := ctyvalue.Text(v); name == l.key || withNames && isText(v) && (name == "name" || isPartOf(id, text)) {
			if other, ok := values.OtherIdentifier(v); ok {
				attributes[name] = other
			}
		}
	}
	_, gone := l.read(ctx, client.Object{Value: cty.ObjectVal(attributes)})
	return gone
}

// meansToKeep reports whether the provider says, in any way, that Delete may leave the object.
func (l *Lab) meansToKeep(d deletion) bool {
	for _, f := range l.root.Object.Fields {
		if phrases.RetentionName.MatchString(f.Name) && !isBlank(f.In(d.Value)) {
			return true
		}
	}
	return d.warned || phrases.RetentionText.MatchString(l.root.Object.Description)
}

func (r *run) reportUndeleted(d deletion, evidence string) {
	r.deletes.fails = true
	r.leaveUndeleted(d)
	if r.meansToKeep(d) {
		r.Warnings = append(r.Warnings, r.Type+": Delete leaves the object, and the provider seems to mean it to. Each lifecycle would leave one more; leave the type out with -type.")
		return
	}
	r.add(afterDeletion, Fault{
		Rule: finding.NotDeleted, Summary: "Delete gives no error, and leaves the object",
		Detail: "Read still returned it, unchanged, " + (r.job.Timeout / 2).String() + " after the destroy. " + evidence,
	})
}

func (l *Lab) leaveUndeleted(d deletion) {
	l.leave(finding.Leftover{Type: l.Type, ID: l.id(d.Value), Reason: "Delete gave no error, and Read still finds it"})
	l.left = "a destroy left its object"
}

// deleteAgain deals with a survivor of a type whose Delete works: the API is slow, or the ledger could not
// undo a variation that keeps the object. That may work from the state that Read now gives.
func (l *Lab) deleteAgain(ctx context.Context, d deletion) {
	if read, _ := l.read(ctx, d.Object); !l.deletes.lags && !read.IsNull() {
		l.remove(ctx, client.Object{Value: read, Private: d.Private, Identity: d.Identity})
		l.provider.takeDeletions()
	}
	if l.deletes.lags {
		l.deletes.awaited = append(l.deletes.awaited, d)
	} else if l.outlasts(ctx, d) {
		l.leaveUndeleted(d)
	}
}

// AwaitDeletions waits once for all that a slow API still showed after its lifecycle.
func (l *Lab) AwaitDeletions(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	waited := false
	for _, d := range slices.Backward(l.deletes.awaited) {
		if !l.provider.unusable && l.survives(ctx, d) && (waited || l.outlasts(ctx, d)) {
			l.leaveUndeleted(d)
			waited = true
		}
	}
	l.deletes.awaited = nil
	l.provider.trouble = cmp.Or(l.provider.trouble, l.left)
}
