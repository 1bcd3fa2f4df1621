package memo

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func names(n int) []cty.Value {
	values := make([]cty.Value, n)
	for i := range values {
		values[i] = cty.StringVal(strconv.Itoa(i))
	}
	return values
}

// worksTwice reports whether a question about the second subjects is worked on after one about the first.
func worksTwice(first, second []any) bool {
	worked := 0
	answers.recent, answers.older = nil, nil
	for _, subjects := range [][]any{first, second} {
		_, _ = Do("question", func() (int, error) { worked++; return 0, nil }, subjects...)
	}
	return worked == 2
}

func TestAValueIsKnownHoweverItWasReached(t *testing.T) {
	list, set := cty.ListVal(names(Large)), cty.SetVal(names(2*Large))
	holder := cty.ObjectVal(map[string]cty.Value{"list": list, "set": set}).Mark("a").Mark("b")
	for i, same := range [][2]any{
		{list, cty.TupleVal([]cty.Value{list}).Index(cty.Zero)},
		{holder.GetAttr("set"), set.Mark("b").Mark("a")},
		{cty.TupleVal([]cty.Value{list, cty.StringVal("x")}), cty.TupleVal([]cty.Value{list, cty.StringVal("x")})},
	} {
		if worksTwice([]any{same[0], cty.List(cty.String)}, []any{same[1], cty.List(cty.String)}) {
			t.Errorf("%d: it was worked on twice", i)
		}
	}
}

func TestDifferentSubjectsAreKeptApart(t *testing.T) {
	elements := names(Large)
	list := cty.ListVal(elements)
	subjects := [][]any{
		{list}, {list.Mark("a")}, {list.Mark("b")}, {cty.TupleVal(elements)}, {cty.ListVal(slices.Concat(elements[1:], elements[:1]))},
		{list, "ab", "c"}, {list, "a", "bc"}, {list, 1}, {list, uint(1)}, {list, true}, {list, false}, {list, nil},
		{list, cty.True}, {list, cty.Zero}, {list, cty.NumberIntVal(1)}, {list, cty.NullVal(cty.String)}, {list, cty.NullVal(cty.Number)},
		{list, cty.UnknownVal(cty.String)}, {list, cty.UnknownVal(cty.String).RefineNotNull()}, {list, cty.List(cty.Bool)}, {list, cty.Set(cty.Bool)},
		{list, map[string]int{"a": 1, "b": 2}}, {list, map[string]int{"a": 2, "b": 1}}, {list, 0.5}, {list, 0.25},
	}
	for i, first := range subjects {
		for _, second := range subjects[:i] {
			if !worksTwice(first, second) {
				t.Errorf("%#v was taken for %#v", second, first)
			}
		}
	}
}

func TestWhatIsUsedStaysAndTheRestIsDropped(t *testing.T) {
	used, worked := make([]int, Large), 0
	for range 1000 {
		_, _ = Do("used", func() (int, error) { worked++; return 0, nil }, used)
		_, _ = Do("unused", func() (int, error) { return 0, nil }, make([]byte, mostCharged))
	}
	if held := len(answers.recent) + len(answers.older); worked != 1 || held > 70 {
		t.Errorf("worked %d times, holds %d answers", worked, held)
	}
}

func TestTextCountsTowardsWhatIsHeld(t *testing.T) {
	const mebibyte = 1 << 20
	text, part := cty.StringVal(strings.Repeat("x", mebibyte)), cty.StringVal(strings.Repeat("x", mebibyte/100))
	parts := slices.Repeat([]cty.Value{part}, 100)
	for name, held := range map[string]struct{ subject, answer cty.Value }{
		"in the answer":       {cty.True, text},
		"in a list":           {cty.ListVal(parts), cty.True},
		"in a marked object":  {cty.ObjectVal(map[string]cty.Value{"a": cty.True, "b": cty.TupleVal(parts)}).Mark("a"), cty.True},
		"in a single element": {cty.True, cty.ListVal(append(names(Large), text))},
	} {
		answers.recent, answers.older = nil, nil
		for range 1000 {
			_, _ = Do("text", func() (cty.Value, error) { return held.answer, nil }, make([]byte, Large), held.subject)
		}
		if count := len(answers.recent) + len(answers.older); count < 32 || count > 140 {
			t.Errorf("a mebibyte of text %s: %d answers are held", name, count)
		}
	}
}

func TestAnErrorIsNotRemembered(t *testing.T) {
	_, _ = OnText("question", "text", func() (int, error) { return 0, errors.New("failed") })
	if got, err := OnText("question", "text", func() (int, error) { return 1, nil }); got != 1 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
