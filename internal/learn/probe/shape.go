package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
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
