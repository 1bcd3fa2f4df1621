package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// addCondition records that an argument counts only while another has a value. It reports whether the provider can say that.
func (s *study) addCondition(a, on *argument, value any, evidence string) bool {
	if a.isNested() || on.isNested() || s.least[a.name] != nil || s.dependsOn(on, a) {
		return false
	}
	facts := s.about(a.name)
	conditions := facts.OnlyIf.Or(map[string]json.RawMessage{})
	conditions[on.name] = json.RawMessage(wire.JSON(value))
	facts.OnlyIf = learned.Known(conditions, evidence)
	return true
}

func (s *study) dependsOn(a, on *argument) bool {
	for name := range s.about(a.name).OnlyIf.Or(nil) {
		if name == on.name || s.dependsOn(s.argument(name), on) {
			return true
		}
	}
	return false
}

// holdsByDefault reports whether an argument's conditions hold for an object with the least values.
func (s *study) holdsByDefault(a *argument) bool {
	for name, value := range s.about(a.name).OnlyIf.Or(nil) {
		values, _ := wire.Decode(value)
		if !slices.Contains(wire.AsList(values), s.control.value(s.argument(name))) {
			return false
		}
	}
	return true
}

// findConditions looks for other values with which the server keeps an argument: all switches on, or another kind of object.
func (t *trial) findConditions() {
	if t.argument.isNested() {
		return
	}
	on := Values{}
	var kinds []Values
	for _, other := range t.arguments {
		switch {
		case other == t.argument || other.isNested() || other.Deprecated || isDangerous(other):
		case other.Type.Kind == model.Boolean && other.Read != "" && t.control.value(other) != true && t.least[other.name] == nil:
			on[other.name] = true
		case t.least[other.name] != nil && len(other.Type.Enum) > 1 && len(other.Type.Enum) <= 4:
			for _, kind := range other.Type.Enum {
				if kind != t.least[other.name] {
					kinds = append(kinds, Values{other.name: kind})
				}
			}
		}
	}
	tries := slices.Concat(t.conditions, []Values{on}, kinds)
	for _, kind := range kinds {
		tries = append(tries, on.and(kind))
	}
	for _, given := range tries {
		for _, template := range t.likeliestIgnored() {
			if kept, _ := t.isKeptGiven(template, given); kept {
				t.narrow(template, given.without(t.argument.name))
				return
			}
		}
	}
}

// likeliestIgnored returns the first ignored value, and the first that is no made-up name, as the server may drop those in any case.
func (t *trial) likeliestIgnored() []any {
	templates := []any{t.ignored[0].template}
	if i := slices.IndexFunc(t.ignored, func(seen observation) bool { return !isMadeUp(seen.template) }); i > 0 {
		templates = append(templates, t.ignored[i].template)
	}
	return templates
}

func (t *trial) isKeptGiven(template any, given Values) (bool, error) {
	if len(given) == 0 {
		return false, nil
	}
	o, err := t.make(t.values(template).and(given.without(t.argument.name)))
	if err != nil {
		return false, err
	}
	defer t.ledger.discard(o)
	_, kept := t.look(o, template)
	return kept, nil
}

// narrow drops the given values that the argument does not need, and goes on with the trial under the rest.
// Its conditions are those without which the server accepts it in silence.
func (t *trial) narrow(template any, given Values) {
	conditions := Values{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		kept, err := t.isKeptGiven(template, given.without(name))
		switch {
		case kept:
			given = given.without(name)
		case err == nil:
			conditions[name] = t.workingValues(template, given, t.resource.argument(name))
		}
	}
	control, err := t.make(t.least.and(given))
	if err != nil {
		control = t.control
	} else {
		t.ledger.discard(control)
	}
	ignored := t.ignored
	t.given, t.control, t.ignored = given, control, nil
	if t.findValues(); len(t.kept) == 0 {
		t.kept, t.ignored = nil, ignored
		return
	}
	if !slices.ContainsFunc(t.conditions, func(known Values) bool { return maps.Equal(known, given) }) {
		t.conditions = append(t.conditions, given)
	}
	for name, value := range conditions {
		t.addCondition(t.argument, t.resource.argument(name), value, fmt.Sprintf("The server keeps %s only with %s.", t.show(ignored[0].sent), wire.JSON(conditions)))
	}
}

// findOtherKinds tries a kept value in the other kinds of object that some arguments needed. One of them may drop it.
func (t *trial) findOtherKinds() {
	if len(t.kept) == 0 || t.given != nil || t.isRequired() {
		return
	}
	for _, given := range t.conditions {
		if !slices.ContainsFunc(t.arguments, func(a *argument) bool { return given[a.name] != nil && t.least[a.name] != nil }) {
			continue
		}
		kept, err := t.isKeptGiven(t.kept[0].template, given)
		for name, kind := range given {
			if usual := t.least[name]; !kept && err == nil && usual != nil {
				t.addCondition(t.argument, t.resource.argument(name), usual, fmt.Sprintf("The server drops %s if %s is %s.", t.show(t.kept[0].sent), name, wire.JSON(kind)))
			}
		}
	}
}

// workingValues returns the given value of another argument, or the list of all its choices with which this one is kept.
func (t *trial) workingValues(template any, given Values, other *argument) any {
	working := slices.DeleteFunc(slices.Clone(other.Type.Enum), func(choice any) bool {
		kept, _ := t.isKeptGiven(template, given.with(other.name, choice))
		return !kept
	})
	if len(working) < 2 {
		return given[other.name]
	}
	return working
}
