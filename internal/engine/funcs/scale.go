package funcs

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

const (
	maxWeighedValues = 50_000_000
	maxWeighedText   = 2 * maxText
)

// Scale weighs values as they would be if written out, in time that depends only on the parts that
// it has not seen before. The zero value is ready, and safe for concurrent use.
type Scale struct{ seen memo }

type weight struct{ values, text int64 }

func (w weight) excess() error {
	switch {
	case w.values > maxWeighedValues:
		return fmt.Errorf("more than the limit of %d values", maxWeighedValues)
	case w.text > maxWeighedText:
		return fmt.Errorf("more than the limit of %d MiB of text", maxWeighedText>>20)
	}
	return nil
}

// Check says which limit v exceeds, if any.
func (s *Scale) Check(v cty.Value) error { return s.weigh(v).excess() }

func (s *Scale) weigh(v cty.Value) weight {
	v, _ = v.Unmark()
	if isPlainString(v) {
		return weight{1, int64(len(v.AsString()))}
	}
	key, ok := identify("weight", v)
	// A set's elements were all written out to hash them, and are slow to visit again.
	if !ok || v.Type().IsSetType() {
		return weight{values: 1 + int64(key.length)}
	}
	if entry, ok := s.seen.find(key); ok {
		return entry.answer.(weight)
	}
	total := weight{values: 1}
	for _, element := range v.Elements() {
		part := s.weigh(element)
		if total = (weight{total.values + part.values, total.text + part.text}); total.excess() != nil {
			break
		}
	}
	if total.values >= memoSmallest {
		s.seen.store(key, memoEntry{v, total})
	}
	return total
}
