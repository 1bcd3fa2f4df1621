package match

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// group holds elements that are alike wherever no wanted element is unknown.
type group struct{ wants, haves []int }

// candidates are the elements that hash like a wanted one under its own unknowns.
type candidates struct {
	haves        []int
	firstFree    int // all before it are taken
	firstUnseen  int // all before it were seen in this search
	searchNumber int
}

// solver finds a maximum matching in a group. Taking the first fit is not enough: {x = 1, y = unknown}
// can take the only element that suits {x = unknown, y = 2}, and the API would be blamed for it.
type solver struct {
	*Pairing
	ignore     schema.Trait
	candidates map[int]*candidates
	seen       map[int]int // the number of the search that last saw each element
	search     int
}

func (l lens) addUnknowns(n *schema.Node, v value.Value) {
	eachUnknown(n, v, l.ignore, func(at *schema.Node) {
		if _, numbered := l.wild[at]; !numbered {
			l.wild[at] = len(l.wild)
		}
	})
}

func (p *Pairing) solve(g *group, coarse lens) {
	switch {
	case len(g.haves) == 0 || !slices.ContainsFunc(g.wants, func(i int) bool { return p.Partners[i] == None }):
		return
	case len(g.wants) == 1 && len(g.haves) == 1:
		p.try(g.wants[0], g.haves[0], coarse.ignore)
		return
	}
	s := solver{Pairing: p, ignore: coarse.ignore, candidates: make(map[int]*candidates, len(g.wants)), seen: map[int]int{}, search: 1}
	order := s.index(g, coarse)
	for _, i := range order {
		if p.Partners[i] == None {
			s.takeFree(i)
		}
	}
	for _, i := range order {
		// What a failed search saw leads nowhere for the next either, until a pair changes.
		if p.Partners[i] == None && s.displace(i) {
			s.search++
		}
	}
}

// index finds each wanted element's candidates, and returns the elements with the fewest unknowns first.
func (s *solver) index(g *group, coarse lens) []int {
	type pattern struct {
		lens  lens
		table map[uint64]*candidates
	}
	patterns := map[string]pattern{}
	unknowns := make(map[int]int, len(g.wants))
	for _, i := range g.wants {
		mask := make([]byte, len(coarse.wild))
		eachUnknown(s.elem, s.want[i], s.ignore, func(at *schema.Node) { mask[coarse.wild[at]] = 1 })
		known, found := patterns[string(mask)]
		if !found {
			known.lens = lens{ignore: s.ignore, wild: map[*schema.Node]int{}}
			known.lens.addUnknowns(s.elem, s.want[i])
			known.table = s.tabulate(g.haves, known.lens)
			patterns[string(mask)] = known
		}
		s.candidates[i] = cmp.Or(known.table[known.lens.hash(s.elem, s.want[i])], &candidates{})
		unknowns[i] = len(known.lens.wild)
	}
	return slices.SortedStableFunc(slices.Values(g.wants), func(a, b int) int { return cmp.Compare(unknowns[a], unknowns[b]) })
}

func (s *solver) tabulate(haves []int, l lens) map[uint64]*candidates {
	table := map[uint64]*candidates{}
	for _, j := range haves {
		hash := l.hash(s.elem, s.have[j])
		if table[hash] == nil {
			table[hash] = &candidates{}
		}
		table[hash].haves = append(table[hash].haves, j)
	}
	return table
}

func (s *solver) takeFree(i int) bool {
	c := s.candidates[i]
	for c.firstFree < len(c.haves) && s.owners[c.haves[c.firstFree]] != None {
		c.firstFree++
	}
	return slices.ContainsFunc(c.haves[c.firstFree:], func(j int) bool { return s.owners[j] == None && s.try(i, j, s.ignore) })
}

// displace gives i a taken element whose owner can move on to another.
func (s *solver) displace(i int) bool {
	c := s.candidates[i]
	if c.searchNumber != s.search {
		c.searchNumber, c.firstUnseen = s.search, 0
	}
	for at := 0; at < len(c.haves); at++ {
		for c.firstUnseen < len(c.haves) && s.seen[c.haves[c.firstUnseen]] == s.search {
			c.firstUnseen++
		}
		if at = max(at, c.firstUnseen); at == len(c.haves) {
			break
		}
		j := c.haves[at]
		if s.seen[j] == s.search || !Matches(s.elem, s.want[i], s.have[j], s.ignore) {
			continue
		}
		s.seen[j] = s.search
		if owner := s.owners[j]; s.takeFree(owner) || s.displace(owner) {
			s.Join(i, j)
			return true
		}
	}
	return false
}
