package trial

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/workspace"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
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
	made    []string   // identifiers that had no object before a create of such a type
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
			r.deleteAsExample(ctx, d)
		case r.deletes.fails:
			r.leaveUndeleted(d)
		case r.deletes.adopts:
			if slices.Contains(r.deletes.made, r.id(d.Value)) && r.outlasts(ctx, d) {
				r.reportUndeleted(d, "Before the create, Read found no such object.")
			}
		default:
			r.judgeSurvivor(ctx, d)
		}
	}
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
	for _, before := range []cty.Value{d.Value, d.read} {
		if before != cty.NilVal && !slices.ContainsFunc(loosely.between(l.root, before, read), isNoTick) {
			return true
		}
	}
	// Delete has done something: reset it, or marked it as deleted.
	l.deletes.unseen = l.deletes.example == cty.NilVal && !l.deletes.adopts
	return false
}

func isNoTick(d difference) bool {
	return !isInstant(workspace.Text(d.before)) || !isInstant(workspace.Text(d.after))
}

// read returns an object, or null, and whether Read says in any way that there is none.
func (l *Lab) read(ctx context.Context, object client.Object) (_ cty.Value, gone bool) {
	defer l.provider.Close()
	_, _ = l.provider.Read(ctx, l.Type, object)
	c, _ := last(l.provider.take(), reading)
	if !c.diags.HasErrors() {
		return c.result.Value, c.result.Value.IsNull()
	}
	return cty.NullVal(l.root.Type), c.refused() && slices.ContainsFunc(c.diags, saysNoSuchObject)
}

var noSuchObject = regexp.MustCompile(`(?i)not[ _]?found|\b404\b|no such|n[o']t exist`)

func saysNoSuchObject(d client.Diagnostic) bool {
	return !d.Warning && noSuchObject.MatchString(d.Summary+" "+d.Detail)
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
	refusal := r.createAndDestroy(ctx, config)
	again := r.provider.takeDeletions()
	switch {
	case conflict.MatchString(refusal):
		r.reportUndeleted(d, "To create it again fails:\n"+refusal)
	case len(again) == 0:
		r.leaveUndeleted(d)
	case byID && r.id(again[0].Value) != id && r.survives(ctx, d):
		r.reportUndeleted(d, "Read calls an unknown identifier gone, and the same configuration then made a second object beside the first.")
		if r.survives(ctx, again[0]) {
			r.leaveUndeleted(again[0])
		}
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
		if text := workspace.Text(v); name == l.key || withNames && isText(v) && (name == "name" || isPartOf(id, text)) {
			if other, ok := values.OtherIdentifier(v); ok {
				attributes[name] = other
			}
		}
	}
	_, gone := l.read(ctx, client.Object{Value: cty.ObjectVal(attributes)})
	return gone
}

// noteAbsent looks for the object that a create is about to make or adopt, if its identifier can be foreseen.
func (r *run) noteAbsent(ctx context.Context, planned cty.Value) {
	if !r.deletes.adopts {
		return
	}
	if object, foreseen := r.guess(r.Stages[r.stage].Config, planned); foreseen {
		if _, gone := r.read(ctx, object); gone {
			r.deletes.made = append(r.deletes.made, r.id(object.Value))
		}
	}
}

var (
	retentionName = regexp.MustCompile(`skip_(?:destroy|delet)|retain|abandon|orphan|preserve|keep_|(?:deletion|delete|removal)_policy|_on_(?:destroy|delete)$`)
	retentionText = regexp.MustCompile(`(?i)(?:not|never|n't|cannot) (?:\w+ ){0,2}(?:delet|destroy|remov)|from (?:the )?(?:terraform )?state|no (?:way|api) to (?:delete|destroy)|forget`)
)

// meansToKeep reports whether the provider says, in any way, that Delete may leave the object.
func (l *Lab) meansToKeep(d deletion) bool {
	for _, f := range l.root.Object.Fields {
		if retentionName.MatchString(f.Name) && !isBlank(f.In(d.Value)) {
			return true
		}
	}
	return d.warned || retentionText.MatchString(l.root.Object.Description)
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
	l.provider.trouble = "a destroy left its object"
}

// deleteAsExample deals with a survivor of a type whose Delete works: the API is slow, or a variation
// has turned on something like skip_destroy.
func (l *Lab) deleteAsExample(ctx context.Context, d deletion) {
	attributes := d.Value.AsValueMap()
	for _, f := range l.root.Object.Fields {
		if f.Optional && (f.Type == cty.Bool || retentionName.MatchString(f.Name)) {
			attributes[f.Name] = f.In(l.deletes.example)
		}
	}
	if plain := cty.ObjectVal(attributes); !plain.RawEquals(d.Value) {
		l.remove(ctx, client.Object{Value: plain, Private: d.Private, Identity: d.Identity})
		if l.provider.takeDeletions(); !l.survives(ctx, d) {
			return
		}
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
}
