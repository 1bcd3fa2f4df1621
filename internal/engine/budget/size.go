package budget

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Size is how large a value would be if it were written out, with each repetition of a shared part.
type Size struct {
	Values, Text int64
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size { return Size{s.Values + other.Values, s.Text + other.Text} }

// Max returns the larger of each figure.
func (s Size) Max(other Size) Size { return Size{max(s.Values, other.Values), max(s.Text, other.Text)} }

func (s Size) exceeds(limit Size) bool { return s.Values > limit.Values || s.Text > limit.Text }

func (s Size) bytes() int64 { return s.Values*valueBytes + s.Text }

func (s Size) steps() int64 { return s.Values + s.Text/textPerStep }

// Measure returns the size of a value that is known to be within the limits.
func Measure(v cty.Value) Size { return measure(v, largestValue) }

// measure stops once it is past the limit, as a few shared parts can describe more than any machine can walk.
func measure(v cty.Value, limit Size) Size {
	// Types are much quicker to walk than values, and often settle the matter.
	if least := countTypes(v.Type(), limit.Values); least > limit.Values {
		return Size{Values: least}
	}
	var total Size
	total.add(v, limit, 0)
	return total
}

// add counts a value that is within some sets.
func (s *Size) add(v cty.Value, limit Size, sets int) {
	v, _ = v.Unmark()
	ty := v.Type()
	if !ctyvalue.IsPresent(v) {
		s.Values += countTypes(ty, limit.Values-s.Values)
		return
	}
	s.Values += weightWithin(sets)
	if ty.IsSetType() && v.LengthInt() > 1 {
		sets++
	}
	switch {
	case ty == cty.String:
		s.Text += int64(len(v.AsString()))
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if s.exceeds(limit) {
				return
			}
			s.Text += int64(len(name))
			s.add(v.GetAttr(name), limit, sets)
		}
	case ty.IsTupleType() || ty.IsCollectionType():
		for key, element := range v.Elements() {
			if s.exceeds(limit) {
				return
			}
			if ty.IsMapType() {
				s.Text += int64(len(key.AsString()))
			}
			s.add(element, limit, sets)
		}
	}
}

// weightWithin says how many values one counts for. cty sorts a set for each walk, and walks its elements
// to compare them, so the cost multiplies with each set around. Real values have a level or two.
func weightWithin(sets int) int64 { return 1 << (3 * min(max(sets-2, 0), 16)) }

// countTypes returns the least number of values in one of this type, and stops once it is past most.
func countTypes(ty cty.Type, most int64) int64 {
	count := int64(1)
	switch {
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			if count > most {
				break
			}
			count += countTypes(element, most-count)
		}
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			if count > most {
				break
			}
			count += countTypes(attribute, most-count)
		}
	}
	return count
}
