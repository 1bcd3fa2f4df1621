package match

import "slices"

// solver finds a maximum matching. Taking the first fit is not enough: {x = 1, y = unknown} can take
// the only element that suits {x = unknown, y = 2}, and the API would be blamed for it.
//
// It is the method of Hopcroft and Karp, but goes through a shared list of candidates once in a
// phase, and not once for each element that shares it. So many equal elements cost linear time.
type solver struct {
	*Pairing
	matches func(want, have int) bool

	candidates []*candidates // of each wanted element; nil for none
	phase      int
	layer      []int // for each have, from 1, the number of moves that it takes to give it to a free wanted element
}

// joinEnds pairs the runs that match at the start and at the end, and reports whether that served
// every wanted element. Mostly nothing has moved, so this is all; and equal elements keep their places.
func (s *solver) joinEnds(wants, haves []int) bool {
	for len(wants) > 0 && len(haves) > 0 && s.try(wants[0], haves[0]) {
		wants, haves = wants[1:], haves[1:]
	}
	for len(wants) > 0 && len(haves) > 0 && len(wants)+len(haves) > 2 && s.try(wants[len(wants)-1], haves[len(haves)-1]) {
		wants, haves = wants[:len(wants)-1], haves[:len(haves)-1]
	}
	return len(wants) == 0
}

func (s *solver) try(want, have int) bool {
	matches := s.matches(want, have)
	if matches {
		s.Join(want, have)
	}
	return matches
}

// solve pairs as many of wants as can be, and lets them choose in that order. It moves the pairs among them if it must.
func (s *solver) solve(wants []int, find func(want int) *candidates) {
	s.candidates = make([]*candidates, len(s.want))
	var unserved []int
	for _, i := range wants {
		if s.isFree(i) {
			s.candidates[i] = find(i)
			if s.candidates[i] != nil && !s.takeFree(i) {
				unserved = append(unserved, i)
			}
		}
	}
	if len(unserved) == 0 {
		return
	}
	for _, i := range wants {
		if s.candidates[i] == nil && !s.isFree(i) {
			s.candidates[i] = find(i)
		}
	}
	s.layer = make([]int, len(s.have))
	for s.layOut(unserved) {
		before := len(unserved)
		unserved = slices.DeleteFunc(unserved, func(i int) bool { return s.augment(i, 1) })
		if len(unserved) == before {
			return
		}
	}
}

func (s *solver) takeFree(i int) bool {
	c := s.candidates[i]
	for c.firstFree < len(c.haves) && s.owners[c.haves[c.firstFree]] != None {
		c.firstFree++
	}
	return slices.ContainsFunc(c.haves[c.firstFree:], func(j int) bool { return s.owners[j] == None && s.try(i, j) })
}

// layOut starts a phase: it sets each have's layer, breadth first, and reports whether it reached a free one.
func (s *solver) layOut(wants []int) (reachedFree bool) {
	s.phase++
	clear(s.layer)
	unreached := map[*candidates][]int{}
	for layer := 1; len(wants) > 0; layer++ {
		var owners []int
		for _, i := range wants {
			c := s.candidates[i]
			if c == nil {
				continue
			}
			if _, entered := unreached[c]; !entered {
				unreached[c] = slices.Clone(c.haves)
			}
			unreached[c] = slices.DeleteFunc(unreached[c], func(j int) bool {
				if s.layer[j] == 0 && s.matches(i, j) {
					s.layer[j] = layer
					if s.owners[j] == None {
						reachedFree = true
					} else {
						owners = append(owners, s.owners[j])
					}
				}
				return s.layer[j] != 0
			})
		}
		wants = owners
	}
	return reachedFree
}

// augment gives i an element of this layer that is free, or whose owner can move on to the next layer.
func (s *solver) augment(i, layer int) bool {
	c := s.candidates[i]
	if c == nil {
		return false
	}
	if c.phase != s.phase {
		c.phase, c.layers = s.phase, map[int][]int{}
		for _, j := range c.haves {
			c.layers[s.layer[j]] = append(c.layers[s.layer[j]], j)
		}
	}
	for _, j := range c.layers[layer] {
		if s.layer[j] == layer && !s.matches(i, j) {
			continue
		}
		untried := s.layer[j] == layer
		s.layer[j] = 0
		if c.layers[layer][0] == j {
			c.layers[layer] = c.layers[layer][1:]
		}
		if owner := s.owners[j]; untried && (owner == None || s.augment(owner, layer+1)) {
			s.Join(i, j)
			return true
		}
	}
	return false
}
