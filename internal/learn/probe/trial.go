package probe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// trial finds the facts of one argument, on objects that differ from a control only in that.
type trial struct {
	*study
	argument *argument
	// given are further values, without which the server does not keep the argument.
	given   Values
	control *object

	kept     []observation // values that came back
	ignored  []observation // values that the server accepted, and that did not
	variants []observation // unusual values that came back
	// followers are the arguments whose defaults depend on this one.
	followers []*argument
	// updated is a value to which an update changed it.
	updated any
	// several is a list with more than one element that came back.
	several []any
}

// observation is a value that was sent, and what a read then had.
type observation struct {
	template, sent, got any
	found               bool // the answer has the field
	difference
}

const (
	maxValues  = 12 // that are tried for one argument
	maxIgnored = 5
)

func (t *trial) facts() *learned.Attribute { return t.about(t.argument.name) }

func (t *trial) values(v any) Values {
	return t.ledger.set(t.resource, t.least.and(t.given), t.argument, v)
}

func (t *trial) run() {
	a := t.argument
	if a.InRoute && a.create == "" && a.update == "" && a.read == "" {
		return
	}
	t.findValues()
	if len(t.kept) == 0 && len(t.ignored) > 0 && !t.isRequired() && t.facts().Unsupported == nil {
		t.tryHarder()
	}
	t.recordRewriting()
	if len(t.kept) > 0 && t.facts().Unsupported == nil {
		t.findUpdates()
		t.findSpelling()
		t.findAdditions()
		t.findOrder()
		t.recordDifferences()
	}
	t.hasUntried = t.hasUntried || a.update != "" && t.updated == nil && a.InRoute
}

func (t *trial) isRequired() bool { return t.least[t.argument.name] != nil }

// findValues looks for two values that the server keeps.
func (t *trial) findValues() {
	a := t.argument
	queue := t.ledger.candidates(t.resource, a, "")
	if v, isSet := t.least[a.name]; isSet {
		queue = slices.Insert(queue, 0, v)
		if _, isRef := v.(Ref); isRef && a.InRoute {
			queue = queue[:1]
		}
	}
	tried := map[string]bool{}
	for len(queue) > 0 && len(tried) < maxValues && len(t.kept) < 2 && len(t.ignored) < maxIgnored && t.facts().Unsupported == nil {
		v := queue[0]
		// A value that the control has anyway would prove nothing.
		if queue = queue[1:]; tried[wire.JSON(v)] || !t.isRequired() && same(v, t.control.value(a)) {
			continue
		}
		// Where any word is kept, another object's name shows no more, and that object would have to be made.
		if refsIn(v) != nil && len(t.kept) > 0 && isMadeUp(t.kept[0].template) && !sample.IsReference(a.Name) {
			continue
		}
		tried[wire.JSON(v)] = true
		if _, err := t.try(v); len(tried) == 1 && blames(complaint(err), a, v) {
			message := t.ledger.markers.Hide(complaint(err))
			queue = slices.Concat(t.ledger.askedFor(t.resource, a, message), t.ledger.candidates(t.resource, a, message), queue)
		}
		if len(t.kept) > 0 || len(t.ignored) == 0 {
			continue
		}
		last := t.ignored[len(t.ignored)-1]
		if !last.found && !slices.ContainsFunc(queue, func(v any) bool { return refsIn(v) != nil }) {
			return // more values will not make the field appear
		}
		// What the server put in the place of a value is one that it keeps.
		if !isBlank(last.got) && !t.varies(a) && !t.ledger.markers.In(wire.JSON(last.got)) && sample.Allows(a.Type, last.got) {
			queue = slices.Insert(queue, 0, last.got)
		}
	}
}

// try makes an object with a value, and files what came back.
func (t *trial) try(template any) (kept bool, err error) {
	o, err := t.make(t.values(template))
	if err != nil {
		return false, err
	}
	seen, kept := t.look(o, template)
	if !kept && len(t.kept) == 0 && t.findElsewhere(o, seen.sent) {
		seen, kept = t.look(o, template)
	}
	if kept {
		t.kept, t.spare = append(t.kept, seen), o
	} else {
		t.ledger.discard(o)
		t.ignored = append(t.ignored, seen)
	}
	t.findFollowers(o, seen)
	return kept, nil
}

func (t *trial) look(o *object, template any) (seen observation, kept bool) {
	seen = observation{template: template, sent: o.sent[t.argument.name]}
	seen.got, seen.found = o.get(t.argument)
	seen.difference, kept = compare(seen.sent, seen.got)
	// A list that has all that the control has may not have been looked at.
	isUnmoved := seen.added != nil && same(seen.got, t.control.value(t.argument)) && !t.isRequired()
	return seen, kept && !isUnmoved
}

// findElsewhere looks for a value in the rest of the answer, where the control has another.
func (t *trial) findElsewhere(o *object, sent any) bool {
	a := t.argument
	if a.isNested() || isBlank(sent) {
		return false
	}
	fields := leaves(o.fields(), 2)
	paths := slices.Sorted(maps.Keys(fields))
	slices.SortStableFunc(paths, func(x, y wire.Path) int { return nearness(a, y) - nearness(a, x) })
	for _, path := range paths {
		before, _ := path.Get(t.control.fields())
		got := convert(a.Type, fields[path])
		d, ok := compare(sent, got)
		isControlled := !agree(sent, convert(a.Type, before)) || t.isRequired() && t.ledger.markers.In(wire.JSON(sent))
		if !ok || d.added != nil || !isControlled || !t.mayBeReadAt(path) || t.isAnothersPlace(path) || t.ledger.markers.In(string(path)) {
			continue
		}
		evidence := fmt.Sprintf("%s comes back as %s.", t.show(sent), path)
		if string(path) == a.create || string(path) == a.update {
			t.facts().Returned = learned.Known(true, evidence)
		} else {
			t.facts().ReadAs = learned.Known(string(path), evidence)
		}
		a.read = string(path)
		t.dropOutputAt(a)
		return true
	}
	return false
}

// mayBeReadAt reports whether a field that has the argument's value is likely to be the argument, and no mere effect of it.
func (t *trial) mayBeReadAt(path wire.Path) bool {
	switch a := t.argument; {
	case a.update == "" && !t.isRequired():
		return nearness(a, path) >= 3 // a later change of an effect would replace the object
	case t.isRequired() && a.Type.Innermost().Kind == model.String:
		return true
	}
	return nearness(t.argument, path) > 0
}

// nearness says how much a path looks like an argument's own: that very path, one below it, or a similar name.
func nearness(a *argument, path wire.Path) int {
	keys := path.Keys()
	switch name := model.AttributeName(keys[0]); {
	case string(path) == a.create || string(path) == a.update:
		return 4
	case name == a.Name || name+"_id" == a.Name:
		return 3
	case len(keys) == 1 && blames(name, a, nil):
		return 2
	case len(keys) == 1 && a.Type.Innermost().Kind == model.String:
		return 1
	}
	return 0
}

func (t *trial) isAnothersPlace(path wire.Path) bool {
	return slices.ContainsFunc(t.arguments, func(other *argument) bool {
		_, isReturned := t.control.get(other)
		return other != t.argument && other.read == string(path) && (isReturned || !other.Deprecated)
	})
}

// tryHarder looks for a way in which the server does keep an argument that it has ignored.
func (t *trial) tryHarder() {
	a, first := t.argument, t.ignored[0]
	if a.isListOfTexts() && first.found && t.findWords() {
		return
	}
	if create := a.create; create != "" && a.update != "" && t.canUpdate {
		a.create = ""
		if t.retry() {
			t.facts().UpdateOnly = learned.Known(true, fmt.Sprintf("A create ignores %s, and an update sets it.", t.show(first.sent)))
			return
		}
		a.create = create
	}
	t.findConditions()
}

// retry tries the ignored values again, after a change of the trial, and goes on if one is kept.
func (t *trial) retry() bool {
	ignored := t.ignored
	for _, seen := range ignored[:min(len(ignored), 2)] {
		if kept, _ := t.try(seen.template); kept {
			t.kept, t.ignored = nil, nil
			t.findValues()
			return len(t.kept) > 0
		}
	}
	t.ignored = ignored
	return false
}

// recordRewriting leaves out a text that the server changes in a way which no spelling explains, as when it moves a
// time to the end of its day. Hardly a value that users write would come back.
func (t *trial) recordRewriting() {
	a := t.argument
	rewritten := slices.DeleteFunc(slices.Clone(t.ignored), func(seen observation) bool { return isMadeUp(seen.template) || !t.isRewritten(seen.got) })
	// One that differs between objects that are made without it is the server's own, as a URL is.
	if len(rewritten) > 1 && !same(rewritten[0].got, rewritten[1].got) && same(t.control.value(a), t.twin.value(a)) {
		t.facts().Unsupported = learned.Known("the server stores another value than it is given", fmt.Sprintf("%s comes back as %s.", t.show(rewritten[0].sent), t.show(rewritten[0].got)))
		a.update = ""
	}
}

// isRewritten reports whether an answer, which is not the optional text that was sent, is neither nothing nor the default.
func (t *trial) isRewritten(got any) bool {
	a := t.argument
	return a.Type.Kind == model.String && len(a.Type.Enum) == 0 && !t.isRequired() && !a.Sensitive && !isHidden(got) && !same(got, t.control.value(a))
}

// isMadeUp reports whether a value has a name that learn has invented.
func isMadeUp(template any) bool { return naming.HasPlaceholder(wire.JSON(template)) }

// recordNotReturned decides about an argument that no read showed. To say that it is never returned hides its drift,
// so that is said only if no answer had such a field, or hides a secret in it.
func (t *trial) recordNotReturned() {
	if len(t.kept) > 0 || len(t.ignored) == 0 || t.facts().Unsupported != nil {
		return
	}
	a, seen := t.argument, t.ignored[0]
	isMasked := seen.found && (a.Sensitive && isHidden(seen.got) || mask.MatchString(wire.Text(seen.got)))
	switch {
	case a.read == "":
	case a.IsRuledOutAmong(t.values(seen.template).beside(a)): // it belongs to another variant, which may well return it
	case !t.answered[a] || isMasked || t.isRequired() && isBlank(seen.got):
		t.facts().Returned = learned.Known(false, fmt.Sprintf("The server accepts %s, and the answer to %s has it nowhere.", t.show(seen.sent), t.api.Read.Route))
		a.read = ""
	case !t.isRequired() && !a.isNested() && !wire.IsEmpty(seen.got) && !wire.IsEmpty(t.control.value(a)):
		t.facts().ReadOnly = learned.Known(true, fmt.Sprintf("The server accepts %s, and returns %s, a value of its own.", t.show(seen.sent), t.show(seen.got)))
		a.update = ""
	case !t.isRequired():
		t.facts().Unsupported = learned.Known("the server does not keep it", fmt.Sprintf("The server accepts %s, and returns %s.", t.show(seen.sent), t.show(seen.got)))
		a.update = ""
	}
}

// show quotes a value of the argument for evidence.
func (t *trial) show(v any) string {
	if t.argument.Sensitive {
		return "a secret"
	}
	return t.ledger.quote(v)
}
