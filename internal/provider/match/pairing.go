package match

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// What an element has in place of a partner.
const (
	None = -1
	// Undecided marks an element whose partner depends on an unknown.
	Undecided = -2
)

// Pairing gives the elements of one list or set, the wanted, partners among those of another.
// Each pass pairs only what the passes before it left over.
type Pairing struct {
	// Partners holds, for each wanted element, a position in the other collection, None or Undecided.
	Partners []int

	elem       *schema.Node
	want, have []value.Value
	owners     []int // the inverse of Partners
}

// NewPairing returns a pairing with no pairs yet.
func NewPairing(n *schema.Node, want, have value.Value) *Pairing {
	return &Pairing{
		Partners: slices.Repeat([]int{None}, want.Len()),
		owners:   slices.Repeat([]int{None}, have.Len()),
		elem:     n.Elem,
		want:     want.Elems(),
		have:     have.Elems(),
	}
}

// Join makes a pair.
func (p *Pairing) Join(want, have int) { p.Partners[want], p.owners[have] = have, want }

// IsComplete reports whether every wanted element has a partner.
func (p *Pairing) IsComplete() bool { return !slices.Contains(p.Partners, None) }

// Leftovers returns the positions, on each side, of the elements that are still free.
func (p *Pairing) Leftovers() (want, have []int) { return free(p.Partners), free(p.owners) }

func free(partners []int) (positions []int) {
	for i, partner := range partners {
		if partner == None {
			positions = append(positions, i)
		}
	}
	return positions
}

// ByContent makes as many pairs as there can be of elements that match apart from ignore.
func (p *Pairing) ByContent(ignore schema.Trait) *Pairing {
	wants, haves := p.Leftovers()
	if p.joinEnds(wants, haves, ignore) {
		return p
	}
	// Unknowns match anything, so no one hash serves all elements. Leaving out every node that is
	// unknown anywhere still parts most of them; a solver tells the rest apart.
	coarse := lens{ignore: ignore, wild: map[*schema.Node]int{}}
	for _, i := range wants {
		coarse.addUnknowns(p.elem, p.want[i])
	}
	groups := make(map[uint64]*group, len(wants))
	for _, i := range wants {
		hash := coarse.hash(p.elem, p.want[i])
		if groups[hash] == nil {
			groups[hash] = &group{}
		}
		groups[hash].wants = append(groups[hash].wants, i)
	}
	for _, j := range haves {
		if g := groups[coarse.hash(p.elem, p.have[j])]; g != nil {
			g.haves = append(g.haves, j)
		}
	}
	for _, g := range groups {
		p.solve(g, coarse)
	}
	return p
}

// joinEnds pairs the runs that match at the start and at the end, and reports whether that leaves a
// side empty. Mostly nothing has moved, so this is all; and equal elements keep their places.
func (p *Pairing) joinEnds(wants, haves []int, ignore schema.Trait) bool {
	for len(wants) > 0 && len(haves) > 0 && p.try(wants[0], haves[0], ignore) {
		wants, haves = wants[1:], haves[1:]
	}
	for len(wants) > 0 && len(haves) > 0 && p.try(wants[len(wants)-1], haves[len(haves)-1], ignore) {
		wants, haves = wants[:len(wants)-1], haves[:len(haves)-1]
	}
	return len(wants) == 0 || len(haves) == 0
}

func (p *Pairing) try(want, have int, ignore schema.Trait) bool {
	matches := Matches(p.elem, p.want[want], p.have[have], ignore)
	if matches {
		p.Join(want, have)
	}
	return matches
}

// Loosening pairs by content, first leaving out base, and then more and more of the steps.
func (p *Pairing) Loosening(base schema.Trait, steps ...schema.Trait) *Pairing {
	p.ByContent(base)
	for _, step := range steps {
		if base |= step; p.elem.Holds(step) {
			p.ByContent(base)
		}
	}
	return p
}

// ByMapKey returns, for each entry of the map want, the position of the same key in have, or None.
func ByMapKey(n *schema.Node, want, have value.Value) []int {
	partners := make([]int, want.Len())
	for i, key := range want.Keys() {
		partners[i] = have.Find(key)
	}
	if !n.MapKey.Is(schema.Respelled) || !slices.Contains(partners, None) {
		return partners
	}
	respelled := make(map[string]int, have.Len())
	for j, key := range have.Keys() {
		if want.Find(key) == None {
			respelled[CanonicalKey(n, key)] = j
		}
	}
	for i, key := range want.Keys() {
		key = CanonicalKey(n, key)
		if j, found := respelled[key]; found && partners[i] == None {
			partners[i] = j
			delete(respelled, key)
		}
	}
	return partners
}
