package probe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// findEnvelope finds the part of a read's answer that has most of the type's attributes.
func (r *resource) findEnvelope(o *object) error {
	if r.api.Read.Match != nil {
		return nil
	}
	count := func(envelope wire.Path) (n int) {
		fields, _ := envelope.Get(o.answer)
		if _, isObject := fields.(map[string]any); !isObject {
			return -1
		}
		for _, a := range r.Attributes {
			if got, found := wire.Path(cmp.Or(a.Read, a.Create, a.Name)).Get(fields); found {
				n++
				if sent := o.sent[a.Name]; sent != nil && agree(sent, convert(a.Type, got)) {
					n++
				}
			}
		}
		return n
	}
	drafted := wire.Path(r.api.Read.Unwrap)
	best := drafted
	for _, envelope := range append([]wire.Path{""}, slices.Sorted(maps.Keys(leaves(o.answer, 2)))...) {
		// Where nothing is recognised, the marker shows where the object is.
		inner, _ := envelope.Get(o.answer)
		if count(envelope) > count(best) || count(best) == 0 && count(envelope) == 0 && best == "" && o.hasMarker(inner) {
			best = envelope
		}
	}
	if o.hasMarker(string(best)) {
		return fmt.Errorf("the answer to %s has the object under a key that is its name, and an envelope cannot vary", r.api.Read.Route)
	}
	if best != drafted {
		evidence := fmt.Sprintf("The answer to %s has the object's fields at %q, and not at %q.", r.api.Read.Route, best, drafted)
		r.api.Read.Unwrap, r.facts.Unwrap = string(best), learned.Known(string(best), evidence)
	}
	return nil
}

// ensureDeletable deletes a first object, and finds out what a read says then. If an argument must allow the delete,
// it returns the values with that.
func (l *ledger) ensureDeletable(o *object, values Values) (Values, error) {
	err := o.remove()
	for _, a := range o.arguments {
		if err == nil || a.Type.Kind != model.Boolean || a.update == "" || !phrases.DestroyName.MatchString(a.Name) {
			continue
		}
		allow := Values{a.name: !phrases.KeepingName.MatchString(a.Name)}
		if o.update(allow) == nil && o.remove() == nil {
			values, o.unlock, err = values.and(allow), allow, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("its object cannot be deleted: %w", err)
	}
	if o.Singleton {
		return values, nil
	}
	return values, cmp.Or(l.findGone(o), l.findRemains(o))
}

// findRemains asks the neighbouring types whether they have an object under a deleted one's name, as the
// history of an object may outlive it. The name has the marker, so such an object is this run's to delete.
func (l *ledger) findRemains(deleted *object) error {
	neighbourhood := func(r *resource) string { return path.Dir(path.Dir(wire.Route(r.api.Read.Route).Path())) }
	for _, name := range slices.Sorted(maps.Keys(l.resources)) {
		other := l.resources[name]
		isTwin := other != deleted.resource && neighbourhood(other) == neighbourhood(deleted.resource) && slices.Equal(other.params(), deleted.resource.params())
		if !isTwin || !deleted.hasMarker(deleted.String()) || other.api.Delete.Route == "" || other.Singleton {
			continue
		}
		unused := maps.Clone(deleted.params)
		for name, value := range unused {
			unused[name] = strings.ReplaceAll(value, deleted.marker, l.markers.Next())
		}
		answer, err := l.server.read(other, deleted.params)
		if _, control := l.server.read(other, unused); err == nil && control != nil {
			l.objects = append(l.objects, &object{resource: other, server: l.server, marker: deleted.marker, params: deleted.params, answer: answer})
			return fmt.Errorf("its delete leaves something that %s still finds", other.api.Read.Route)
		}
	}
	return nil
}

// ownWords is the start of a message, up to where it quotes a value or names the object.
var ownWords = regexp.MustCompile(`^[A-Za-z][A-Za-z ,'-]*[A-Za-z]\b`)

// findGone records an unusual answer for a deleted object. To take a refusal for "gone" would drop living
// objects from the state, so it must be more than a status that a server also gives for other reasons.
func (l *ledger) findGone(deleted *object) error {
	err := deleted.refresh()
	if deleted.isGone(err) {
		return nil
	}
	gone := learned.Gone{Status: status(err)}
	empty, isEmpty := errors.AsType[errNoBody](err)
	if isEmpty {
		gone.Status = empty.status
	} else {
		message := complaint(err)
		for _, param := range deleted.params {
			message, _, _ = strings.Cut(message, param)
		}
		for part := range strings.SplitSeq(message, ": ") {
			if words := ownWords.FindString(strings.TrimLeft(part, "* ")); len(words) > len(gone.Text) {
				gone.Text = words
			}
		}
		ambiguous := []int{0, http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
		if !goneWords.MatchString(gone.Text) || slices.Contains(ambiguous, gone.Status) {
			return fmt.Errorf("a read of a deleted object does not clearly say that it is gone: %w", err)
		}
	}
	deleted.api.Gone = append(slices.Clip(deleted.api.Gone), rest.Gone(gone))
	deleted.facts.Gone = learned.Known(gone, "The read succeeded while the object existed, and after its delete: "+l.describe(err))
	return nil
}

var goneWords = regexp.MustCompile(phrases.MaybeGone.String() + `|\bno\b|invalid|unable to (?:find|locate)`)
