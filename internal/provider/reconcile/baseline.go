package reconcile

import (
	"maps"
	"slices"
	"strconv"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// History is what private state knows of the configurations that an object has had.
type History struct {
	// Imported says that the object was imported, and that no apply has touched it since.
	Imported bool
	// Asked holds, for each Remembered place, the fingerprint of what the last apply asked for.
	Asked map[uint64]uint64
	Held  Held
	// AllConfigured takes a stored value of which nothing is remembered for one that was configured.
	AllConfigured bool
}

// leftToServer is the fingerprint of a place that the configuration left out.
const leftToServer = 0

// Baseline is a stored object as a plan is compared with it.
type Baseline struct {
	// Prior says what is configured wherever the stored value is accepted for that.
	Prior value.Value
	// Recorded holds the places where it does, and Reset those that the server must choose again.
	Recorded, Reset []Place
}

// Place is a place in a planned value.
type Place struct {
	Node *attrtree.Node
	Path value.Path
	// ID is that of the place's cursor.
	ID string
}

type baseline struct {
	History
	Baseline
}

// Baseline rewrites a stored object against what a configuration asks for.
func (a *Acceptor) Baseline(n *attrtree.Node, asked, stored value.Value, history History) (Baseline, error) {
	if stored.IsNull() {
		return Baseline{}, nil
	}
	b := &baseline{History: history}
	prior, err := (&walk{Acceptor: a, baseline: b}).run(n, asked, stored)
	b.Prior = prior
	return b.Baseline, err
}

func (w *walk) visitStored(p *place) value.Value {
	n, b := p.node, w.baseline
	note := func(places *[]Place) {
		if !w.trial {
			*places = append(*places, p.inPlan())
		}
	}
	switch {
	case p.asked.IsUnknown():
		if n.Is(attrtree.ResetsWhenRemoved) && p.parent.asked.IsPresent() && !p.got.IsBlank() && b.mayBeConfigured(p) {
			note(&b.Reset)
		}
		return p.got
	case b.Imported && p.isBlankVariant():
		return n.WithBlocks(value.Value{})
	case p.unasked || p.asked.IsNull() && n.Extras == nil && len(n.Equivalences) == 0:
		// This is being removed, so Update and a diagnosis need it as the API has it.
		return b.Held.remoteValues(n, p.got)
	case b.Imported && n.Is(attrtree.InReplace) && p.wasNotRead() && !p.asked.HasUnknown():
		// As with noread, a value that no import can read and no update can set is taken on trust.
		note(&b.Recorded)
		return p.asked
	case !n.Is(attrtree.InReplace) && p.stopsBeingWithheld():
		// The stored value was not read, so Update must take the configured one for a change.
		return n.WithBlocks(value.Value{})
	}

	// The state holds only what the user set, unless nothing was asked when it was read.
	var extras *attrtree.Extras
	if asked, remembered := b.asked(p); b.Imported || remembered && asked == leftToServer {
		extras = n.Extras
	}
	notes := len(b.Recorded)
	got := w.parts(p, extras)
	recorded := extras != nil && len(b.Recorded) == notes && !got.Identical(p.got)
	if len(n.Equivalences) > 0 {
		var satisfied bool
		got, satisfied = w.storedEquivalent(p, got)
		recorded = recorded || satisfied
	}
	if recorded {
		note(&b.Recorded)
	}
	return got
}

// storedEquivalent returns the prior value of a place that has Equivalent, and whether that is the
// configured one only because the object satisfies it.
func (w *walk) storedEquivalent(p *place, stored value.Value) (prior value.Value, satisfied bool) {
	n, b := p.node, w.baseline
	held := b.Held.remoteValue(n, p.got)
	if held.Identical(p.got) {
		held = stored
	}
	if match.Matches(n, p.asked, stored, 0) {
		// The same request may no longer be satisfied, if a field that the test reads changes.
		if p.changesGiven() && !match.Matches(n, p.asked, held, 0) && !w.satisfies(p, held) {
			return held, false
		}
		return stored, false
	}
	isHeld := match.Matches(n, p.asked, held, 0)
	// An edit is sent even if the object satisfies it already, unless that would replace the object.
	if (n.Is(attrtree.InReplace) || !b.isEdited(p)) && (isHeld || w.satisfies(p, held)) {
		return withResults(n, p.asked, stored), true
	}
	if isHeld {
		return stored, false
	}
	return held, false
}

func (p *place) changesGiven() bool {
	return slices.ContainsFunc(p.node.Equivalences, func(e attrtree.Equivalence) bool {
		if e.Given == nil {
			return false
		}
		asked, stored := p.read(e.Given)
		return !match.Matches(e.Given, asked, stored, match.Unstored)
	})
}

// wasNotRead reports whether the stored value is null because the API withheld it.
func (p *place) wasNotRead() bool {
	// A condition on the field itself held for the mask that was not stored.
	held := func(c *attrtree.Condition) bool { return c.Given == p.node || p.holds(c) }
	return p.got.IsNull() && p.asked.IsPresent() && slices.ContainsFunc(p.node.NoReadIf, held)
}

// stopsBeingWithheld reports whether the place is withheld in the stored object, and not as it is configured.
func (p *place) stopsBeingWithheld() bool {
	changes := func(c *attrtree.Condition) bool {
		asked, stored := p.read(c.Given)
		return c.Given != p.node && !asked.HasUnknown() && c.Holds(asked) != c.Holds(stored)
	}
	return p.asked.IsPresent() && slices.ContainsFunc(slices.Concat(p.node.NoReadIf, p.node.OnlyIf), changes) && p.isWithheld()
}

func (b *baseline) asked(p *place) (fingerprint uint64, remembered bool) {
	if !p.node.Is(attrtree.Remembered) || len(b.Asked) == 0 {
		return 0, false
	}
	fingerprint, remembered = b.Asked[p.idWithValue()]
	if !remembered {
		fingerprint, remembered = b.Asked[p.id()]
	}
	return fingerprint, remembered
}

// isEdited reports whether the last apply asked for something else at the place.
func (b *baseline) isEdited(p *place) bool {
	asked, remembered := b.asked(p)
	return remembered && asked != leftToServer && asked != fingerprint(p.node, p.asked)
}

// mayBeConfigured reports whether the stored value may be one that a user chose. An import cannot
// tell, and takes it to be so, unless that guess would replace the object or clear a secret.
func (b *baseline) mayBeConfigured(p *place) bool {
	if asked, remembered := b.asked(p); remembered {
		return asked != leftToServer
	}
	return b.AllConfigured || b.Imported && !p.node.Holds(attrtree.InReplace|attrtree.Secret)
}

func fingerprint(n *attrtree.Node, asked value.Value) uint64 {
	if asked.IsUnknown() {
		return leftToServer
	}
	return n.Fingerprint(asked, attrtree.Computed|match.Unstored) | 1
}

// id identifies a place of a stored object across plans: an element by its key or content, not by its position.
func (p *place) id() uint64 {
	if p.knownID == 0 {
		p.knownID = p.newID()
	}
	return p.knownID
}

func (p *place) newID() uint64 {
	switch {
	case p.parent == nil:
		return 0
	case p.parent.node.Kind == value.Object:
		return attrtree.Chain(p.parent.id(), p.node.Name)
	case p.parent.node.Kind == value.Map:
		return attrtree.Chain(p.parent.id(), p.key)
	}
	if field := p.node.OptionalKeyField(); field != nil {
		if key, set := match.OptionalKey(field, p.got); set {
			return attrtree.Chain(p.parent.id(), key)
		}
	}
	return attrtree.Combine(p.parent.id(), p.node.Fingerprint(p.got, attrtree.NotKey|attrtree.Computed|match.Unstored))
}

// idWithValue tells apart the places of elements that are alike but for what the server may choose.
func (p *place) idWithValue() uint64 { return attrtree.Combine(p.id(), p.node.Fingerprint(p.got, 0)) }

func (p *place) inPlan() Place {
	if p.parent == nil {
		return Place{Node: p.node}
	}
	around := p.parent.inPlan()
	return Place{p.node, around.Path.With(p.parent.node.Step(p.parent.asked, p.index)), around.ID + "/" + strconv.Itoa(p.index)}
}

// Remember returns History.Asked for the state that the apply of a configuration has led to.
func Remember(n *attrtree.Node, config, state value.Value) map[uint64]uint64 {
	if !n.Holds(attrtree.Remembered) {
		return nil
	}
	asked := map[uint64]uint64{}
	config = cursor.New(n, config, state, value.Value{}, false).Aligned().Config
	(&place{node: n, asked: cursor.Draft(n, config), got: state}).remember(asked)
	return asked
}

// AfterFailure returns History.Asked for an update that may or may not have taken effect. What either
// configuration set counts as configured, and what has changed between them is still an edit.
func (h History) AfterFailure(attempted map[uint64]uint64) map[uint64]uint64 {
	maps.DeleteFunc(attempted, func(id, asked uint64) bool { return asked == leftToServer || h.Asked[id] != leftToServer })
	merged := map[uint64]uint64{}
	maps.Copy(merged, h.Asked)
	maps.Copy(merged, attempted)
	return merged
}

func (p *place) remember(asked map[uint64]uint64) {
	n := p.node
	if n.Is(attrtree.Remembered) {
		ids := []uint64{p.id()}
		if n.Is(attrtree.OptionalComputed) && n.IsInCollection() {
			ids = append(ids, p.idWithValue())
		}
		for _, id := range ids {
			// Of elements that cannot be told apart, one that was left to the server decides, or no plan would settle.
			if earlier, twin := asked[id]; !twin || earlier != leftToServer {
				asked[id] = fingerprint(n, p.asked)
			}
		}
	}
	for i, got := range p.got.Elems() {
		if n.IsLeaf() || !n.Part(i).Holds(attrtree.Remembered) {
			continue
		}
		part := &place{node: n.Part(i), asked: p.asked.At(i), got: got, parent: p}
		if n.Kind == value.Map {
			part.key = p.got.Keys()[i]
			part.asked = p.asked.At(p.asked.Find(part.key))
		}
		part.remember(asked)
	}
}
