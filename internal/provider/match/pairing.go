package match

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// What an element has in place of a partner.
const (
	None = -1
	// Undecided marks an element whose partner depends on an unknown.
	Undecided = -2
	// Excluded marks an element that takes no part, such as a null that stands for no element.
	Excluded = -3
)

// Pairing gives the elements of one list or set, the wanted, partners among those of another.
// Each pass pairs only what the passes before it left over.
type Pairing struct {
	// Partners holds, for each wanted element, a position in the other collection, None or Undecided.
	Partners []int

	elem       *attrtree.Node
	want, have []value.Value
	owners     []int // the inverse of Partners
}

// NewPairing returns a pairing with no pairs yet.
func NewPairing(n *attrtree.Node, want, have value.Value) *Pairing {
	p := PairingOf(n.Elem, want.Elems(), have.Elems())
	if n.Is(attrtree.DropsNulls) {
		p.exclude(value.Value.IsNull)
	}
	return p
}

// PairingOf is NewPairing for any values of the node elem.
func PairingOf(elem *attrtree.Node, want, have []value.Value) *Pairing {
	return &Pairing{Partners: slices.Repeat([]int{None}, len(want)), owners: slices.Repeat([]int{None}, len(have)), elem: elem, want: want, have: have}
}

// exclude takes the free elements that test selects out of the pairing, on both sides.
func (p *Pairing) exclude(test func(value.Value) bool) {
	wants, haves := p.Leftovers()
	for _, i := range wants {
		if test(p.want[i]) {
			p.Partners[i] = Excluded
		}
	}
	for _, j := range haves {
		if test(p.have[j]) {
			p.owners[j] = Excluded
		}
	}
}

// Owner returns the wanted element whose partner is have, or a negative number.
func (p *Pairing) Owner(have int) int { return p.owners[have] }

// JoinInOrder pairs the free elements by their order.
func (p *Pairing) JoinInOrder() *Pairing {
	wants, haves := p.Leftovers()
	for k := range min(len(wants), len(haves)) {
		p.Join(wants[k], haves[k])
	}
	return p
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
			if positions == nil {
				positions = make([]int, 0, len(partners)-i)
			}
			positions = append(positions, i)
		}
	}
	return positions
}

// ByContent makes as many pairs as there can be of elements that match apart from ignore.
func (p *Pairing) ByContent(ignore attrtree.Trait) *Pairing {
	wants, haves := p.Leftovers()
	if len(wants) == 0 || len(haves) == 0 {
		return p
	}
	s := solver{Pairing: p, matches: func(i, j int) bool { return Matches(p.elem, p.want[i], p.have[j], ignore) }}
	if s.joinEnds(wants, haves) || len(wants) == 1 && len(haves) == 1 {
		return p
	}
	l := newHashFilter(p.elem, ignore, p.want, p.have)
	unknowns := make([]int, len(p.want))
	for _, i := range wants {
		eachUnknown(p.elem, p.want[i], ignore, func(at *attrtree.Node) { l.wild[at], unknowns[i] = true, unknowns[i]+1 })
	}
	// An element that says more has the first claim: {port = 80} to the one with that port, before {port = unknown}.
	slices.SortStableFunc(wants, func(a, b int) int { return cmp.Compare(unknowns[a], unknowns[b]) })
	firstFree := wants[slices.IndexFunc(wants, p.isFree)]
	for _, i := range wants {
		if unknowns[i] > unknowns[firstFree] && !p.isFree(i) {
			p.owners[p.Partners[i]], p.Partners[i] = None, None
		}
	}
	s.solve(wants, newIndex(l, p.elem, p.have, haves).candidatesOf(p.want))
	return p
}

func (p *Pairing) isFree(want int) bool { return p.Partners[want] == None }

// ByContentIgnoringMore pairs by content, first leaving out base, and then more and more of the steps.
func (p *Pairing) ByContentIgnoringMore(base attrtree.Trait, steps ...attrtree.Trait) *Pairing {
	p.ByContent(base)
	for _, step := range steps {
		base |= step
		if p.elem.Holds(step) {
			p.ByContent(base)
		}
	}
	return p
}

// ByMapKey returns, for each entry of the map want, the position of the same key in have, or None.
func ByMapKey(n *attrtree.Node, want, have value.Value) []int {
	partners := make([]int, want.Len())
	for i, key := range want.Keys() {
		partners[i] = have.Find(key)
	}
	if !n.MapKey.Is(attrtree.HasCanonicalForm) || !slices.Contains(partners, None) {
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
