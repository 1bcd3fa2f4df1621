package budget

import (
	"math"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// Size is how large a value would be if it were written out, with each repetition of a shared part.
type Size struct {
	Values, Text int64
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size { return Size{s.Values + other.Values, s.Text + other.Text} }

// Max returns the larger of each figure.
func (s Size) Max(other Size) Size { return Size{max(s.Values, other.Values), max(s.Text, other.Text)} }

func (s Size) minus(other Size) Size { return Size{s.Values - other.Values, s.Text - other.Text} }

func (s Size) exceeds(limit Size) bool { return s.Values > limit.Values || s.Text > limit.Text }

func (s Size) bytes() int64 { return s.Values*valueBytes + s.Text }

func (s Size) steps() int64 { return s.Values + s.Text/textPerStep }

// Measure returns the size of a value that is known to be within the limits.
func Measure(v cty.Value) Size { return measure(v, largestValue) }

// measure stops once it is past the limit, as a few shared parts can describe more than any machine can walk.
func measure(v cty.Value, limit Size) Size {
	t := tally{limit: limit}
	t.start(v, 0)
	return t.Size
}

// measureShared is measure for a value whose large parts many instances may have in common. Each is walked
// once for one question, and walked is the size without those that had been.
func measureShared(v cty.Value, limit Size, question string) (size, walked Size) {
	t := tally{limit: limit, question: question}
	if !t.settledByType(v.Type(), memo.Large) {
		t.add(v, 0)
	}
	return t.Size, t.minus(t.remembered)
}

// tally is a measurement under way.
type tally struct {
	Size
	limit      Size
	question   string // under which large parts are remembered, if they are
	remembered Size
}

// settledByType reports whether the type alone is past the limit. Types are much quicker to walk than values.
func (t *tally) settledByType(ty cty.Type, widest int) bool {
	if least := countTypes(ty, t.limit.Values, widest); least > t.limit.Values {
		t.Values = least
	}
	return t.exceeds(t.limit)
}

func (t *tally) start(v cty.Value, sets int) {
	if !t.settledByType(v.Type(), math.MaxInt) {
		v, _ = v.Unmark()
		t.walk(v, sets)
	}
}

// add counts a value that is within some sets.
func (t *tally) add(v cty.Value, sets int) {
	v, _ = v.Unmark()
	if t.question == "" || !conform.IsLarge(v) && !conform.IsWide(v.Type()) {
		t.walk(v, sets)
		return
	}
	var walked Size
	size, _ := memo.Do(t.question, func() (Size, error) {
		part := tally{limit: largestValue, question: t.question} // so that the answer serves any limit
		part.start(v, sets)
		walked = part.minus(part.remembered)
		return part.Size, nil
	}, v, sets)
	t.Size, t.remembered = t.Plus(size), t.remembered.Plus(size.minus(walked))
}

func (t *tally) walk(v cty.Value, sets int) {
	ty := v.Type()
	if !ctyvalue.IsPresent(v) {
		t.Values += countTypes(ty, t.limit.Values-t.Values, math.MaxInt)
		return
	}
	t.Values += weightWithin(sets)
	if ty.IsSetType() && v.LengthInt() > 1 {
		sets++
	}
	switch {
	case ty == cty.String:
		t.Text += int64(len(v.AsString()))
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if t.exceeds(t.limit) {
				return
			}
			t.Text += int64(len(name))
			t.add(v.GetAttr(name), sets)
		}
	case ty.IsTupleType() || ty.IsCollectionType():
		for key, element := range v.Elements() {
			if t.exceeds(t.limit) {
				return
			}
			if ty.IsMapType() {
				t.Text += int64(len(key.AsString()))
			}
			t.add(element, sets)
		}
	}
}

// weightWithin says how many values one counts for. cty sorts a set for each walk, and walks its elements
// to compare them, so the cost multiplies with each set around. Real values have a level or two.
func weightWithin(sets int) int64 { return 1 << (3 * min(max(sets-2, 0), 16)) }

// countTypes returns the least number of values in one of this type, and stops once it is past most.
// A tuple or object of widest parts or more counts as one.
func countTypes(ty cty.Type, most int64, widest int) int64 {
	count := int64(1)
	switch {
	case ty.IsTupleType() && ty.Length() < widest:
		for _, element := range ty.TupleElementTypes() {
			if count > most {
				break
			}
			count += countTypes(element, most-count, widest)
		}
	case ty.IsObjectType() && len(ty.AttributeTypes()) < widest:
		for _, attribute := range ty.AttributeTypes() {
			if count > most {
				break
			}
			count += countTypes(attribute, most-count, widest)
		}
	}
	return count
}
