package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// findSpelling sends a kept value in upper case, and with white space after it.
func (t *trial) findSpelling() {
	a, first := t.argument, t.kept[0]
	isKept := func(respell func(string) string) bool {
		template := respelled(first.template, respell)
		return t.isOtherValue(template, first.template) && t.tryVariant(template)
	}
	if a.InRoute {
		isKept(strings.ToUpper)
		return
	}
	// Most texts take both at once.
	withSpace := func(text string) string { return text + "\n" }
	if !isKept(func(text string) string { return withSpace(strings.ToUpper(text)) }) {
		isKept(strings.ToUpper)
		isKept(withSpace)
	}
}

func respelled(template any, respell func(string) string) any {
	return Rewrite(template, func(leaf any) any {
		switch leaf := leaf.(type) {
		case string:
			return respell(leaf)
		case Ref:
			return respelledRef{leaf, respell}
		}
		return leaf
	})
}

// isOtherValue reports whether a respelled value is one that users could write in the place of the original.
func (t *trial) isOtherValue(variant, original any) bool {
	if refsIn(original) != nil && !t.argument.InRoute && t.ledger.isCalledAfterType(t.resource, t.argument) {
		return false // a server may take it for a new name, and make an object that would stay
	}
	isText := t.argument.Type.Innermost().Kind == model.String
	return isText && (refsIn(original) != nil || sample.Allows(t.argument.Type, variant) && wire.JSON(variant) != wire.JSON(original))
}

// respelledRef is a parent's value in another spelling.
type respelledRef struct {
	Ref
	respell func(string) string
}

// tryVariant keeps what an unusual value shows of the server's differences, but not the value.
func (t *trial) tryVariant(template any) (kept bool) {
	o, err := t.make(t.values(template))
	if err != nil {
		return false
	}
	defer t.ledger.discard(o)
	// A server that lists in a random order is right by chance at times.
	for range 4 {
		var seen observation
		seen, kept = t.noteVariant(o, template)
		if list, _ := seen.sent.([]any); !kept || len(list) < 2 || seen.reordered || o.refresh() != nil {
			break
		}
	}
	return kept
}

func (t *trial) noteVariant(o *object, template any) (seen observation, kept bool) {
	if seen, kept = t.look(o, template); kept {
		t.variants = append(t.variants, seen)
	}
	return seen, kept
}

// findOrder sends the elements of all kept lists in one, forwards and backwards.
func (t *trial) findOrder() {
	if t.argument.Type.Kind != model.List {
		return
	}
	var elements []any
	for _, seen := range t.kept {
		elements = append(elements, seen.template.([]any)...)
	}
	if got, _ := t.control.value(t.argument).([]any); !t.varies(t.argument) {
		elements = append(elements, got...)
	}
	if elements = sample.Distinct(elements); len(elements) > 1 {
		t.tryVariant(slices.Clone(elements))
		slices.Reverse(elements)
		if t.tryVariant(elements) {
			t.several = elements
			t.findOrderAfterUpdate()
		}
	}
}

// findOrderAfterUpdate reverses an object's list. A server that stores it as rows may keep the order of a create,
// and leave the rows that it already has where they are.
func (t *trial) findOrderAfterUpdate() {
	if t.updated == nil || slices.ContainsFunc(t.variants, func(seen observation) bool { return seen.reordered }) {
		return
	}
	o, err := t.make(t.values(t.several))
	if err != nil {
		return
	}
	defer t.ledger.discard(o)
	reversed := slices.Clone(t.several)
	slices.Reverse(reversed)
	if t.change(o, t.values(reversed)) != nil {
		return
	}
	// The old order may only be an update that has not shown yet.
	_ = o.refreshUntil(func(error) bool {
		seen, _ := t.look(o, reversed)
		return !seen.reordered
	})
	t.noteVariant(o, reversed)
}

// recordDifferences records how the server changes values. Each such fact has the provider overlook a difference,
// so it is recorded only if another value is still told apart.
func (t *trial) recordDifferences() {
	all := slices.Concat(t.kept, t.variants)
	var total difference
	example := map[string]observation{}
	for _, seen := range all {
		if len(union(total.spelling, seen.spelling)) > len(total.spelling) {
			example["spelling"] = seen
		}
		if seen.reordered && !total.reordered {
			example["order"] = seen
		}
		if seen.added != nil && total.added == nil {
			example["additions"] = seen
		}
		total = difference{union(total.spelling, seen.spelling), total.reordered || seen.reordered, union(total.added, seen.added)}
	}
	overlooked := total
	if t.implications() != nil {
		overlooked.added = nil // each word has only its own
	}
	proof := t.driftShows(overlooked)
	if proof == "" {
		return
	}
	evidence := func(of string) string {
		return fmt.Sprintf("%s comes back as %s. %s", t.show(example[of].sent), t.show(example[of].got), proof)
	}
	facts, kind := t.facts(), t.argument.Type.Kind
	if total.spelling != nil && t.argument.Type.Innermost().Kind == model.String {
		// White space goes first, as it may stand around a prefix or a suffix.
		if i := slices.Index(total.spelling, "space"); i > 0 {
			total.spelling[0], total.spelling[i] = total.spelling[i], total.spelling[0]
		}
		facts.Spelling = learned.Known(total.spelling, evidence("spelling"))
	}
	if total.reordered && kind == model.List {
		facts.Unordered = learned.Known(true, evidence("order"))
	}
	implies := t.implications()
	if implies != nil {
		facts.Implies = learned.Known(implies, evidence("additions"))
	} else if total.added != nil && !t.ledger.markers.In(strings.Join(total.added, " ")) && !naming.HasPlaceholder(strings.Join(total.added, " ")) {
		facts.Additions = learned.Known(total.added, evidence("additions"))
	}
}

// driftShows returns evidence that the provider, overlooking these differences, would still see a change. It is empty if there is none.
func (t *trial) driftShows(overlooked difference) string {
	others := append(slices.Clone(t.kept), observation{got: t.control.value(t.argument)})
	for _, configured := range t.kept {
		for _, other := range others {
			if !isBlank(other.got) && !passesFor(configured.sent, other.got, overlooked) || isBlank(other.got) && len(t.kept) == 1 {
				return fmt.Sprintf("Drift still shows: %s is told from %s.", t.show(other.got), t.show(configured.sent))
			}
		}
	}
	return ""
}

// passesFor reports whether an answer differs from a value only in ways that are overlooked.
func passesFor(sent, got any, overlooked difference) bool {
	respell := func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return spell(text, overlooked.spelling)
		}
		return leaf
	}
	d, ok := compare(Rewrite(sent, respell), Rewrite(got, respell))
	return ok && d.spelling == nil && len(union(overlooked.added, d.added)) == len(overlooked.added)
}
