package reconcile

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// parts rewrites the parts of what was got, and leaves out the additions that extras selects.
func (w *walk) parts(p *place, extras *attrtree.Extras) value.Value {
	n := p.node
	if extras == nil {
		extras = &attrtree.Extras{}
	} else if p.unasked {
		// With nothing to compare with, only a test can tell an addition.
		extras = &attrtree.Extras{Keys: extras.Keys, Elements: extras.Elements}
	}
	var got value.Value
	switch {
	case !p.got.IsPresent() && n.Kind != value.Map:
		return p.got
	case n.IsLeaf():
		rules := keyRules{extras: extras}
		if w.baseline == nil {
			rules.withheld = n.WithheldKeys
		}
		return rules.apply(n, p.asked, p.got)
	case n.Kind == value.Object:
		return w.fields(p, extras)
	case n.Kind == value.Map:
		got = w.entries(p, extras)
	default:
		got = w.elements(p, extras)
	}
	if got.Len() == 0 && p.got.Len() > 0 && !p.asked.IsPresent() && (!p.unasked || n.Is(attrtree.ZeroIsNull)) {
		return n.WithBlocks(value.Value{})
	}
	return got
}

func (w *walk) fields(p *place, extras *attrtree.Extras) value.Value {
	n := p.node
	if extras.All && p.asked.IsNull() {
		return p.asked
	}
	if w.baseline == nil {
		p.got = w.withOwnEntries(p)
	}
	accepted := p.got.Rebuild(func(i int, got value.Value) value.Value {
		field := w.part(p, n.Fields[i], i, got)
		if set, _ := field.node.IsSet(field.asked); extras.All && !set && !field.unasked && !field.node.Is(attrtree.Computed) {
			return field.asked
		}
		return w.visit(field)
	})
	for _, all := range n.Fields {
		// It is nothing to the API whether an entry is the resource's own or the provider's.
		if i := all.Index; w.baseline != nil && all.Merges != nil && !p.asked.At(i).HasUnknown() && match.Matches(all, p.asked.At(i), accepted.At(i), 0) {
			accepted.Elems()[all.Merges.Index] = p.asked.At(all.Merges.Index)
		}
	}
	return accepted
}

// withOwnEntries gives each map that is merged into another its share of that one's entries: those
// that it had, and those that neither it nor the provider's argument accounts for.
func (w *walk) withOwnEntries(p *place) value.Value {
	object := p.got
	for _, field := range p.node.Fields {
		if field.Merges == nil {
			continue
		}
		all, own := object.At(field.Index), field.Merges
		hadAll, hadOwn, defaults := p.asked.At(field.Index), p.asked.At(own.Index), w.Argument(field)
		var entries []value.Entry
		owned, inherited := match.ByMapKey(field, all, hadOwn), match.ByMapKey(field, all, hadAll)
		for i, j := range match.ByMapKey(field, all, defaults) {
			isDefault := inherited[i] >= 0 || j >= 0 && match.Matches(field.Elem, defaults.At(j), all.At(i), 0)
			if owned[i] >= 0 || !isDefault {
				entries = append(entries, value.Entry{Key: all.Keys()[i], Value: all.At(i)})
			}
		}
		for i, key := range hadOwn.Keys() {
			if hadOwn.At(i).IsNull() {
				entries = append(entries, value.Entry{Key: key})
			}
		}
		share, _ := value.NewMap(entries)
		if share.Len() == 0 && !hadOwn.IsPresent() {
			share = value.Value{}
		}
		object = object.Rebuild(func(_ int, part value.Value) value.Value { return part })
		object.Elems()[own.Index] = share
	}
	return object
}

func (w *walk) entries(p *place, extras *attrtree.Extras) value.Value {
	n := p.node
	var entries []value.Entry
	for j, i := range match.ByMapKey(n, p.got, p.asked) {
		key, got := p.got.Keys()[j], p.got.At(j)
		if n.Is(attrtree.DropsNulls) && p.asked.At(i).IsNull() {
			i = match.None
		}
		if i >= 0 || !extras.All && !extras.IgnoresKey(key) && !extras.IgnoresElement(got) {
			entry := w.part(p, n.Elem, i, got)
			entry.key = key
			entries = append(entries, value.Entry{Key: key, Value: w.visit(entry)})
		}
	}
	if n.Elem.Is(attrtree.HasNoReadIf) {
		// An API withholds an entry by leaving it out, too.
		for i, j := range match.ByMapKey(n, p.asked, p.got) {
			entry := w.part(p, n.Elem, i, value.Value{})
			entry.key = p.asked.Keys()[i]
			if j < 0 && w.baseline == nil && entry.isWithheld() {
				entries = append(entries, value.Entry{Key: entry.key, Value: entry.asked})
			}
		}
	}
	if len(entries) == 0 && p.got.Len() == 0 {
		return p.got
	}
	accepted, _ := value.NewMap(entries)
	return accepted
}

func (w *walk) elements(p *place, extras *attrtree.Extras) value.Value {
	n := p.node
	pairing := w.pair(p)
	ignored := make([]bool, p.got.Len())
	missing, added := pairing.Leftovers()
	for _, j := range added {
		ignored[j] = extras.All || extras.IgnoresElement(p.got.At(j))
	}
	if !n.IsKeyed() && n.Extras == nil && len(missing) == len(added) {
		// As in Merge, these elements have drifted, and keep what the API withholds.
		pairing.JoinInOrder()
	}
	accepted := p.got.Rebuild(func(j int, got value.Value) value.Value {
		if ignored[j] {
			return got
		}
		return w.visit(w.part(p, n.Elem, pairing.Owner(j), got))
	})
	return accepted.Filter(func(j int) bool { return !ignored[j] })
}

// pair also pairs the elements that match only once they are rewritten.
func (w *walk) pair(p *place) *match.Pairing {
	n := p.node
	if !n.Elem.Holds(attrtree.Accepted) {
		return pair(n, p.asked, p.got)
	}
	trial := *w
	trial.trial = true
	pairing := match.NewPairing(n, p.asked, p.got).ByOptionalKey()
	// Pairing what matches as it is takes linear time, so that comes first. But an element that leaves a
	// field to the server could then take the partner of one that matches only once it is rewritten.
	mayTakeAnother := !n.IsKeyed() && n.Elem.Holds(attrtree.OptionalComputed) && p.asked.HasUnknown()
	for _, ignore := range pairingSteps(n) {
		if !mayTakeAnother {
			pairing.ByContent(ignore)
		}
		if n.IsKeyed() && ignore != attrtree.NotKey {
			continue
		}
		pairing.ByTest(func(n *attrtree.Node) bool { return n.Is(ignore) || n.AnswerMayOmitRequest() }, func(i, j int) bool {
			return match.Matches(n.Elem, p.asked.At(i), trial.visit(w.part(p, n.Elem, i, p.got.At(j))), ignore)
		})
	}
	return pairing
}
