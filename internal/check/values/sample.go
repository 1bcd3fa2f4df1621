package values

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/schema"
)

const plain = "example"

// Minimal returns a body that sets only what its schema requires.
func Minimal(o *schema.Object) cty.Value { return Sample(Root(o), 0).Value() }

// Sample returns a small, known value for a place: an object has its required fields, and a
// collection one element, or as many as it must. Scalars are guessed from the field's name and
// description, so a provider may refuse them. Samples with different n differ where they can.
func Sample(s Shape, n int) *Tree {
	if s.IsScalar() {
		return From(s, scalar(s, n))
	}
	t := Empty(s)
	if s.IsCollection() {
		count := 1
		if !s.Inner {
			count = max(count, s.Field.MinItems)
		}
		for i := range count {
			t.parts = append(t.parts, part{s.ElementKey(i), Sample(s.Child(s.ElementKey(i)), n+i)})
		}
		return t
	}
	for _, key := range s.Keys() {
		if child := s.Child(key); child.IsRequired() || s.Object == nil {
			t.parts = append(t.parts, part{key, Sample(child, n)})
		}
	}
	return t
}

func scalar(s Shape, n int) cty.Value {
	switch s.Type {
	case cty.Bool:
		return cty.BoolVal(n%2 == 0)
	case cty.Number:
		return cty.NumberIntVal(int64(n + 1))
	}
	guesses := phrases.Choices(s.Field.Description)
	if strings.Contains(strings.ToLower(s.Field.Description), "json") {
		guesses = append(guesses, phrases.Formats("json")[0])
	}
	guesses = slices.Concat(guesses, phrases.Formats(s.Field.Name), []string{plain})
	if n < len(guesses) {
		return cty.StringVal(guesses[n])
	}
	return cty.StringVal(plain + strconv.Itoa(n))
}
