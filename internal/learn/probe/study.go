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

// study finds the facts of one resource type.
type study struct {
	*resource
	ledger *ledger

	// control is an object with the least values, as it was first read. Each trial is compared with it.
	control *object
	// twin is another such object.
	twin   *object
	trials []*trial
	// spare has the last value that a trial saw kept. It lives until another object is made, as some types allow only one.
	spare *object
	// conditions are the further values that some trials needed.
	conditions []Values

	canUpdate  bool
	updates    int                // that succeeded
	hasUntried bool               // an argument that an update can send was never updated
	answered   map[*argument]bool // that some answer had a field for
	misfits    map[string]*learned.Fact[string]
	shown      map[*model.Attribute]any // outputs that only the create's answer had
}

func newStudy(r *resource, l *ledger) *study {
	return &study{
		resource: r, ledger: l, answered: map[*argument]bool{},
		misfits: map[string]*learned.Fact[string]{}, shown: map[*model.Attribute]any{},
	}
}

func (s *study) run() error {
	if err := s.makeControls(); err != nil {
		return err
	}
	for _, a := range s.arguments {
		if isDangerous(a) || s.unlock[a.name] != nil {
			continue
		}
		t := &trial{study: s, argument: a, control: s.control}
		t.run()
		s.trials = append(s.trials, t)
	}
	for _, t := range s.trials {
		t.recordNotReturned()
		t.findOtherKinds()
	}
	s.findSwitches()
	s.confirmDefaults()
	s.confirmBlanks()
	s.findSteadyOutputs()
	for name, misfit := range s.misfits {
		if facts := s.about(name); facts.ReadAs == nil && facts.Unsupported == nil {
			facts.Unsupported = learned.Known("the server returns it as another type, "+misfit.Value, misfit.Evidence)
		}
	}
	if s.ledger.stuck >= maxStuck {
		return fmt.Errorf("%d of its objects could not be deleted", s.ledger.stuck)
	}
	return nil
}

// makeControls makes two objects with the least values, and updates one without changing it.
func (s *study) makeControls() error {
	twin, err := s.make(s.least)
	// Side by side, they show a value that counts up. Some types allow only one object with these values.
	o, again := s.make(s.least)
	if s.ledger.discard(twin); again != nil {
		o, again = s.make(s.least)
	}
	if err = cmp.Or(err, again); err != nil {
		return fmt.Errorf("the values that made one object fail for another: %w", err)
	}
	defer s.ledger.discard(o)
	s.control, s.twin = new(*o), twin
	s.findShownOnce(o, o.writtenFields(s.api.Create))
	if s.api.Update.Route == "" {
		return nil
	}
	if err := s.findEcho(o); err != nil {
		if s.requireForUpdate(o, err) {
			s.ledger.discard(o)
			return s.makeControls()
		}
		return s.recordNoUpdate(err)
	}
	s.canUpdate = true
	s.findRotated(o)
	return nil
}

// varies reports whether objects with the least values differ in an argument, or are bound to in time.
func (s *study) varies(a *argument) bool {
	v := s.control.value(a)
	return !same(v, s.twin.value(a)) || s.ledger.markers.In(wire.JSON(v)) || isMoment(v)
}

// requireForUpdate makes an argument required that a create can do without, and an update cannot.
func (s *study) requireForUpdate(o *object, refusal error) bool {
	for _, a := range s.arguments {
		if a.update == "" || s.least[a.name] != nil || !isBlank(o.value(a)) || !blames(complaint(refusal), a, nil) {
			continue
		}
		candidates := s.ledger.candidates(s.resource, a, complaint(refusal))
		for _, template := range candidates[:min(len(candidates), maxValues)] {
			if v, err := s.ledger.resolve(template, o.marker); err == nil && s.update(o, Values{a.name: v}) == nil {
				s.least = s.least.with(a.name, template)
				s.about(a.name).Required = learned.Known(true, "An update succeeds with it, and without it: "+s.ledger.describe(refusal))
				return true
			}
		}
	}
	return false
}

// recordNoUpdate is for a create at the object's own path, which the draft takes for an update too, and the server does not.
func (s *study) recordNoUpdate(refusal error) error {
	if s.api.Update.Route != s.api.Create.Route || !phrases.NameTaken.MatchString(complaint(refusal)) {
		return fmt.Errorf("the server refuses an update that changes nothing: %w", refusal)
	}
	for _, a := range s.arguments {
		if a.update != "" {
			a.update, s.about(a.name).Immutable = "", learned.Known(true, "An update is taken for a second create: "+s.ledger.describe(refusal))
		}
	}
	return nil
}

func (s *study) make(values Values) (*object, error) {
	s.ledger.discard(s.spare)
	s.spare = nil
	o, err := s.ledger.make(s.resource, values)
	if err == nil {
		s.observe(o)
	}
	return o, err
}

// update sends the whole object with some changes, which are resolved already. One that is omitted is left out.
func (s *study) update(o *object, changes Values) error {
	before := o.fields()
	values := o.whole().and(changes)
	maps.DeleteFunc(values, func(_ string, v any) bool { return v == omitted{} })
	if err := o.update(values); err != nil {
		return err
	}
	o.sent = o.sent.and(changes)
	maps.DeleteFunc(o.sent, func(_ string, v any) bool { return isBlank(v) || v == omitted{} })
	s.observe(o)
	s.noteChangedOutputs(before, o.fields(), cmp.Or(append(slices.Sorted(maps.Keys(changes)), "nothing")...))
	return nil
}

// omitted stands for a field that an update leaves out.
type omitted struct{}

// findEcho makes an update that sends the object's own values succeed. The provider sends whole bodies, so
// a field whose own value the server refuses must be sent only if it changes.
func (s *study) findEcho(o *object) error {
	refusal := s.update(o, nil)
	if refusal == nil || status(refusal) == 0 {
		return refusal
	}
	whole := o.whole()
	names := slices.Sorted(maps.Keys(whole))
	// The fields that the update needs are among those that were sent, or that the refusal of an empty one names.
	accepted := Values{}
	for range len(names) + 1 {
		err := o.update(accepted)
		if err == nil {
			break
		}
		needed := slices.IndexFunc(names, func(name string) bool {
			return accepted[name] == nil && blames(complaint(err), s.argument(name), nil)
		})
		if needed < 0 {
			return s.findOneCulprit(o, whole, refusal)
		}
		accepted[names[needed]] = whole[names[needed]]
	}
	for _, name := range names {
		err := o.update(accepted.with(name, whole[name]))
		if err == nil {
			accepted[name] = whole[name]
		} else {
			s.sendOnlyIfChanged(s.argument(name), err)
		}
	}
	return s.update(o, nil)
}

func (s *study) findOneCulprit(o *object, whole Values, refusal error) error {
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		// With a single field, the provider has no update but for a change of that.
		if len(whole) == 1 && s.api.Update.Route != s.api.Create.Route || o.update(whole.without(name)) == nil {
			s.sendOnlyIfChanged(s.argument(name), refusal)
			return nil
		}
	}
	return refusal
}

// confirmBlanks has an update repeat the empty values that the server chose. The probes leave those out, and the provider does not.
func (s *study) confirmBlanks() {
	blanks := Values{}
	for _, a := range s.arguments {
		facts, v := s.about(a.name), s.control.value(a)
		if a.update != "" && !a.ifChanged && v != nil && isBlank(v) && facts.Default == nil && facts.OnlyIf == nil && a.OnlyIf == nil && !isDangerous(a) {
			blanks[a.name] = v
		}
	}
	if !s.canUpdate || len(blanks) == 0 {
		return
	}
	o, err := s.make(s.least)
	if err != nil {
		return
	}
	defer s.ledger.discard(o)
	if o.update(o.whole().and(blanks)) == nil || o.update(o.whole()) != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(blanks)) {
		if err := o.update(o.whole().with(name, blanks[name])); status(err) > 0 {
			s.sendOnlyIfChanged(s.argument(name), err)
		}
	}
}

func (s *study) sendOnlyIfChanged(a *argument, refusal error) {
	a.ifChanged = true
	s.about(a.name).IfChanged = learned.Known(true, "An update succeeds without it, and with its present value: "+s.ledger.describe(refusal))
}
