package probe

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// findFollowers compares a trial's object with the control in the arguments that neither was given.
func (t *trial) findFollowers(o *object, seen observation) {
	a := t.argument
	for _, other := range t.arguments {
		got, usual := o.value(other), t.control.value(other)
		if other == a || o.sent[other.name] != nil || other.Deprecated || same(usual, got) || wire.IsEmpty(usual) && wire.IsEmpty(got) {
			continue
		}
		if t.varies(other) && !agree(seen.sent, got) {
			continue
		}
		// Of two names for one value, an update that sends both would get only one through.
		isAlias := agree(seen.sent, convert(a.Type, got)) && (a.Deprecated || !seen.found && a.Type.Kind != model.Boolean && a.update != "")
		if isAlias && !t.isRequired() {
			t.facts().Unsupported = learned.Known("it is another name for "+other.name, fmt.Sprintf("%s comes back as %s.", t.show(seen.sent), other.name))
			a.update = ""
			return
		}
		t.followers = append(t.followers, other)
		t.about(other.name).Chosen = learned.Known(true, fmt.Sprintf("A create without it gets a value that depends on %s.", a.name))
	}
}

// findOverridden finds the arguments that an update of another changed, although it sent them as they were.
func (s *study) findOverridden(before, after *object, changed *argument) {
	for _, other := range s.arguments {
		was, now := before.value(other), after.value(other)
		facts := s.about(other.name)
		if other == changed || other.Deprecated || facts.Unsupported != nil || same(was, now) || wire.IsEmpty(was) && wire.IsEmpty(now) {
			continue
		}
		evidence := fmt.Sprintf("An update of %s changed it too.", changed.name)
		if state, isSwitch := before.value(changed).(bool); isSwitch && wire.IsEmpty(now) && other.update != "" && s.addCondition(other, changed, state, evidence) {
			continue
		}
		if s.least[other.name] == nil {
			facts.Chosen, facts.Volatile = learned.Known(true, evidence), learned.Known(true, evidence)
		}
	}
}

// findSwitches gives one object a value in each argument, and then turns each bool off and on again, to see what goes with it.
func (s *study) findSwitches() {
	trials := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool {
		return t.updated == nil || t.isRequired() || t.argument.isNested() || t.argument.update == ""
	})
	if !slices.ContainsFunc(trials, func(t *trial) bool { return t.argument.Type.Kind == model.Boolean }) {
		return
	}
	o, err := s.make(s.least)
	if err != nil {
		return
	}
	defer s.ledger.discard(o)
	var switches []*trial
	for _, t := range trials {
		if t.argument.Type.Kind == model.Boolean {
			switches = append(switches, t)
			_ = t.change(o, Values{t.argument.name: true})
		}
	}
	for _, t := range trials {
		if t.argument.Type.Kind != model.Boolean {
			_ = t.change(o, Values{t.argument.name: t.updated})
		}
	}
	for _, t := range switches {
		if full := o.whole(); o.value(t.argument) == true && t.change(o, Values{t.argument.name: false}) == nil {
			_ = s.update(o, full)
		}
	}
}
