package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// findUpdates changes the argument of an object from one value that a create keeps to another, and then removes it.
func (t *trial) findUpdates() {
	a := t.argument
	if a.update == "" || !t.canUpdate || t.isRequired() && len(t.kept) < 2 {
		return
	}
	o, target, err := t.objectToUpdate()
	if err != nil {
		return
	}
	defer t.ledger.discard(o)
	before, address := o.value(a), o.String()
	if err := t.change(o, t.values(target.template)); err != nil {
		return // the server says why, so its users will know
	}
	if !a.InRoute && o.String() != address {
		t.facts().Immutable = learned.Known(true, "An update of it gives the object another identifier, as if it were a new one.")
		return
	}
	if !t.shows(o, o.sent[a.name]) && !t.findOverruler(o, o.sent[a.name]) {
		switch got := o.value(a); {
		case same(before, got) && a.create != "":
			t.facts().Immutable = learned.Known(true, fmt.Sprintf("A create keeps %s. An update to it succeeds, and the server still has %s.", t.show(target.sent), t.show(before)))
			a.update = ""
		case !same(before, got) && t.isRewritten(got):
			t.facts().Unsupported = learned.Known("an update stores another value than it is given", fmt.Sprintf("%s comes back as %s.", t.show(target.sent), t.show(got)))
			a.update = ""
		}
		return
	}
	t.updated = t.kept[len(t.kept)-1].template
	t.noteVariant(o, target.template)
	// A server that keeps any spelling may still take a change of case alone for no change.
	if upper := respelled(target.template, strings.ToUpper); t.isOtherValue(upper, target.template) && t.change(o, t.values(upper)) == nil {
		t.noteVariant(o, upper)
	}
	t.findErasing(o)
	if !t.isRequired() && !a.isNested() {
		t.findRemoval(o)
	}
}

// objectToUpdate returns an object, and the kept value to change it to.
func (t *trial) objectToUpdate() (o *object, target observation, err error) {
	first, last := t.kept[0], t.kept[len(t.kept)-1]
	// Between two made-up names, an update shows as much in one direction as in the other. A switch that
	// no create takes has been through its update already.
	areNames := len(t.kept) > 1 && isMadeUp(first.template) && isMadeUp(last.template)
	wasUpdated := len(t.kept) == 1 && t.argument.create == "" && t.argument.Type.Kind == model.Boolean
	switch {
	case t.spare != nil && (areNames || wasUpdated):
		o, t.spare = t.spare, nil
		return o, first, nil
	case len(t.kept) > 1:
		o, err = t.make(t.values(first.template))
	default:
		o, err = t.make(t.least.and(t.given))
	}
	return o, last, err
}

// change updates the argument, and the rest of the object around it, to what the values have.
func (t *trial) change(o *object, values Values) error {
	changes := Values{}
	for _, a := range append([]*argument{t.argument}, t.argument.siblings...) {
		if template, isSet := values[a.name]; isSet && (a == t.argument || o.sent[a.name] == nil) {
			v, err := t.ledger.resolve(template, o.marker)
			if err != nil {
				return err
			}
			changes[a.name] = v
		}
	}
	before := *o
	if err := t.update(o, changes); err != nil && !t.updateWithoutFollowers(o, changes) {
		return err
	}
	t.findOverridden(&before, o, t.argument)
	return nil
}

// updateWithoutFollowers repeats an update that was refused, and leaves the server to choose the arguments that follow this one.
func (t *trial) updateWithoutFollowers(o *object, changes Values) bool {
	for _, follower := range t.followers {
		changes = changes.with(follower.name, omitted{})
	}
	if len(t.followers) == 0 || t.update(o, changes) != nil {
		return false
	}
	for _, follower := range t.followers {
		t.about(follower.name).Volatile = learned.Known(true, fmt.Sprintf("An update of %s is refused with its old value, and succeeds without.", t.argument.name))
	}
	return true
}

// shows reports whether the argument has a value, once the server has had time to show it.
func (t *trial) shows(o *object, v any) bool {
	has := func(error) bool { return agree(v, o.value(t.argument)) }
	return has(nil) || o.refreshUntil(has) == nil && has(nil)
}

// findOverruler repeats an update that had no effect, each time without one other argument, whose old value
// may have won. That one must then be sent only if it changes.
func (t *trial) findOverruler(o *object, v any) bool {
	for _, name := range slices.Sorted(maps.Keys(o.whole())) {
		if name == t.argument.name || t.least[name] != nil {
			continue
		}
		before := *o
		if t.update(o, Values{t.argument.name: v, name: omitted{}}) == nil && agree(v, o.value(t.argument)) {
			t.resource.argument(name).ifChanged = true
			t.about(name).IfChanged = learned.Known(true, fmt.Sprintf("An update of %s has an effect only without it.", t.argument.name))
			t.findOverridden(&before, o, t.argument)
			return true
		}
	}
	return false
}

// findErasing leaves the argument out of an update, and then restores it. A server may erase only some, so
// this goes on until one is.
func (t *trial) findErasing(o *object) {
	a := t.argument
	if t.resource.facts.Erases.Or(false) || t.isRequired() || a.Type.Kind != model.String || a.ifChanged {
		return
	}
	v := o.sent[a.name]
	if !agree(v, o.value(a)) || t.update(o, Values{a.name: omitted{}}) != nil {
		return
	}
	erases := !agree(v, o.value(a))
	t.resource.facts.Erases = learned.Known(erases, fmt.Sprintf("After an update without %s, which was %s, the server has %s.", a.name, t.show(v), t.show(o.value(a))))
	if erases {
		_ = t.update(o, Values{a.name: v})
	}
}

// findRemoval finds out whether an update can give the argument back the value that a create without it has.
// Only then can the provider plan that value for an argument that is left out.
func (t *trial) findRemoval(o *object) {
	a, facts := t.argument, t.facts()
	usual := t.control.value(a)
	switch {
	case t.varies(a) || a.Type.Innermost().Kind == model.Object || a.Type.Kind == model.JSON:
		return
	case usual == nil && (a.Type.Kind != model.String && a.Type.Kind.IsScalar()):
		usual = zero(a.Type) // many servers leave false and 0 out of an answer
	case !isBlank(usual) && (t.given != nil && !wire.IsEmpty(usual) || sample.IsReference(a.Name) && !wire.IsEmpty(usual)):
		return
	}
	ways := []struct {
		clear string
		v     any
	}{{"zero", zero(a.Type)}, {"null", nil}, {"omit", omitted{}}}
	if !isBlank(usual) {
		ways = ways[:1]
		ways[0].v = usual
	}
	var outcome string
	for _, way := range ways {
		err := t.update(o, Values{a.name: way.v})
		got := o.value(a)
		if err == nil && (same(usual, got) || wire.IsEmpty(usual) && wire.IsEmpty(got)) {
			t.recordDefault(usual, way.clear)
			return
		}
		if outcome != "" {
			continue
		}
		if outcome = "the server keeps " + t.show(got); err != nil {
			outcome = t.ledger.describe(err)
		}
		// The provider would send the empty value that it has read.
		if err != nil && isBlank(usual) {
			a.ifChanged = true
			facts.IfChanged = learned.Known(true, fmt.Sprintf("A create without it has %s, and in an update to that: %s", t.show(usual), outcome))
		}
	}
	facts.Chosen = learned.Known(true, fmt.Sprintf("A create without it has %s. In an update to that, %s.", t.show(usual), outcome))
}

func (t *trial) recordDefault(usual any, clear string) {
	facts := t.facts()
	if isBlank(usual) {
		usual = zero(t.argument.Type)
	}
	if facts.IfChanged != nil && isBlank(usual) {
		facts.IfChanged, t.argument.ifChanged = nil, false // an empty one is not sent anyway
	}
	if t.argument.Sensitive && !isBlank(usual) {
		return
	}
	facts.Default = learned.Known(json.RawMessage(wire.JSON(usual)), fmt.Sprintf("Two creates without it have %s, and an update restores that.", t.show(usual)))
	if clear != "zero" {
		facts.Clear = learned.Known(clear, fmt.Sprintf("An update to %s does not clear it.", t.show(usual)))
	}
}

func zero(t model.Type) any {
	return map[model.Kind]any{
		model.String: "", model.Boolean: false, model.Integer: json.Number("0"), model.Number: json.Number("0"),
		model.List: []any{}, model.Map: map[string]any{},
	}[t.Kind]
}

// confirmDefaults sends the defaults, as the provider will, and withdraws each that then makes another object than the control.
func (s *study) confirmDefaults() {
	defaults := Values{}
	for _, a := range s.arguments {
		facts := s.about(a.name)
		if facts.Chosen != nil {
			facts.Default = nil
		}
		if v, _ := wire.Decode(facts.Default.Or(nil)); !isBlank(v) && s.holdsByDefault(a) {
			defaults[a.name] = v
		}
	}
	if len(defaults) == 0 || s.differsFromControl(defaults) == "" {
		return
	}
	confirmed := Values{}
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		problem := s.differsFromControl(confirmed.with(name, defaults[name]))
		if problem == "" {
			confirmed[name] = defaults[name]
			continue
		}
		facts := s.about(name)
		facts.Default, facts.Chosen = nil, learned.Known(true, "Where a create names the server's own value, "+problem+".")
	}
}

func (s *study) differsFromControl(values Values) string {
	o, err := s.make(s.least.and(values))
	if err != nil {
		return s.ledger.describe(err)
	}
	defer s.ledger.discard(o)
	for _, a := range s.arguments {
		if got, usual := o.value(a), s.control.value(a); !s.varies(a) && !same(usual, got) && (!wire.IsEmpty(usual) || !wire.IsEmpty(got)) {
			return "it changes " + a.name
		}
	}
	return ""
}
