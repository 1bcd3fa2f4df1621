package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// searchable is a large sequence with an index, for contains and index.
type searchable struct {
	elements []cty.Value
	marks    cty.ValueMarks // all that were in it

	// Every element that is not null has its position in one of these, unless an earlier one compares alike.
	byHash   map[int][]int  // those that are wholly known
	byPrefix map[string]int // unknown strings, by what they are known to start with
	others   []int
}

func newSearchable(sequence cty.Value) *searchable {
	sequence, marks := sequence.UnmarkDeep()
	s := &searchable{elements: sequence.AsValueSlice(), marks: marks, byHash: map[int][]int{}, byPrefix: map[string]int{}}
	for i, element := range s.elements {
		switch {
		case element.IsNull():
		case element.IsWhollyKnown():
			if hash := hashOf(element); s.equalAmong(s.byHash[hash], element) < 0 {
				s.byHash[hash] = append(s.byHash[hash], i)
			}
		case element.Type() == cty.String:
			if _, seen := s.byPrefix[element.Range().StringPrefix()]; !seen {
				s.byPrefix[element.Range().StringPrefix()] = i
			}
		case len(s.others) == 0 || !element.RawEquals(s.elements[s.others[len(s.others)-1]]):
			s.others = append(s.others, i)
		}
	}
	return s
}

func (s *searchable) equalAmong(positions []int, wanted cty.Value) int {
	if i := slices.IndexFunc(positions, func(i int) bool { return wanted.Equals(s.elements[i]).True() }); i >= 0 {
		return positions[i]
	}
	return -1
}

// find returns the first position of a known value, and the first that may turn out to hold it. Either may be -1.
func (s *searchable) find(wanted cty.Value, meter *budget.Meter) (certain, possible int) {
	mayBe := func(element cty.Value) bool {
		meter.Spend(1, 0)
		return !wanted.Equals(element).IsKnown()
	}
	if !wanted.IsWhollyKnown() {
		return -1, slices.IndexFunc(s.elements, mayBe)
	}
	var candidates []int
	if i := slices.IndexFunc(s.others, func(i int) bool { return mayBe(s.elements[i]) }); i >= 0 {
		candidates = append(candidates, s.others[i])
	}
	if wanted.Type() == cty.String && len(s.byPrefix) > 0 {
		const longestPrefix = 1024 // more than cty keeps
		for length := range min(len(wanted.AsString()), longestPrefix) + 1 {
			if i, found := s.byPrefix[wanted.AsString()[:length]]; found && mayBe(s.elements[i]) {
				candidates = append(candidates, i)
			}
		}
	}
	if possible = -1; len(candidates) > 0 {
		possible = slices.Min(candidates)
	}
	return s.equalAmong(s.byHash[hashOf(wanted)], wanted), possible
}

// searchLarge is contains or index for a large sequence, which it reads only once.
func searchLarge(name string, c Call) (cty.Value, error) {
	meter := budget.Of(c.scope)
	s, err := memo.Do("searchable", func() (*searchable, error) {
		meter.Visit(c.Args[0])
		if err := checkNumbers(c.Args[0], 0); err != nil {
			return nil, err
		}
		return newSearchable(c.Args[0]), nil
	}, c.Args[0])
	if err != nil {
		return cty.NilVal, err
	}
	meter.Visit(c.Args[1])
	if err := checkNumbers(c.Args[1], 1); err != nil {
		return cty.NilVal, err
	}
	wanted, own := c.Args[1].UnmarkDeep()
	certain, possible := -1, 0
	if wanted.IsKnown() {
		certain, possible = s.find(wanted, meter)
	}
	var result cty.Value
	switch {
	case wanted.Type() == cty.DynamicPseudoType:
		result = cty.DynamicVal
	case name == "contains" && (certain >= 0 || possible < 0):
		result = cty.BoolVal(certain >= 0)
	case name == "contains":
		result = cty.UnknownVal(cty.Bool).RefineNotNull()
	case possible >= 0 && (certain < 0 || possible < certain):
		result = cty.UnknownVal(cty.Number).RefineNotNull()
	case certain >= 0:
		result = cty.NumberIntVal(int64(certain))
	default:
		return cty.NilVal, errNotInList
	}
	return result.WithMarks(s.marks, own), nil
}
