package match

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can override.
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

// mostPairs tries every way to pair wanted elements with others.
func mostPairs(want, have []value.Value, matches func(want, have value.Value) bool) int {
	if len(want) == 0 {
		return 0
	}
	most := 0
	for j := range have {
		if most < min(len(want), len(have)) && matches(want[0], have[j]) {
			most = max(most, 1+mostPairs(want[1:], slices.Delete(slices.Clone(have), j, j+1), matches))
		}
	}
	if most < min(len(want)-1, len(have)) {
		most = max(most, mostPairs(want[1:], have, matches))
	}
	return most
}

// oracle is Matches for the test's model, with no hash and no solver.
func oracle(n *attrtree.Node, want, have value.Value, ignore attrtree.Trait) bool {
	dynamic, sequences := n.Kind == value.Dynamic, isSequence(want) && isSequence(have)
	part := func(i int) *attrtree.Node {
		if dynamic {
			return n
		}
		return n.Part(i)
	}
	switch {
	case n.Is(ignore) || want.IsUnknown() || n.Is(attrtree.ZeroIsNull) && want.IsBlank() && have.IsBlank():
		return true
	case want.Kind() != have.Kind() && !sequences || want.Len() != have.Len() || !strings.EqualFold(want.Text(), have.Text()):
		return false
	case n.Is(attrtree.Unordered) || want.Kind() == value.Set || have.Kind() == value.Set:
		return want.Len() == mostPairs(want.Elems(), have.Elems(), func(w, h value.Value) bool { return oracle(part(0), w, h, ignore) })
	}
	for i, w := range want.Elems() {
		j := i
		if want.Kind() == value.Map {
			j = slices.IndexFunc(have.Keys(), func(key string) bool { return strings.EqualFold(key, want.Keys()[i]) })
		}
		if j < 0 || !oracle(part(i), w, have.At(j), ignore) {
			return false
		}
	}
	return true
}

// generator draws from so few values that elements often match, and match several others.
type generator struct {
	*rapid.T
	varied    []*attrtree.Node // the fields of a rule that are not always null
	sequences []value.Kind     // what dynamic values are made of
}

func newGenerator(t *rapid.T, rules *attrtree.Node) generator {
	return generator{t, rapid.SliceOfN(rapid.SampledFrom(rules.Elem.Fields), 1, 3).Draw(t, "fields"), []value.Kind{value.List, value.Set}[:rapid.IntRange(1, 2).Draw(t, "kinds")]}
}

// oneIn is nearer to even odds than rapid's integers, which favour small values.
func (g generator) oneIn(n uint64) bool {
	return attrtree.Combine(0, rapid.Uint64().Draw(g.T, "odds"))%n == 0
}

func (g generator) several(most int, draw func() value.Value) []value.Value {
	elems := make([]value.Value, rapid.IntRange(0, most).Draw(g.T, "length"))
	for i := range elems {
		elems[i] = draw()
	}
	return elems
}

func (g generator) value(n *attrtree.Node) value.Value {
	switch {
	case n.Parent.Go == reflect.TypeFor[rule]() && !slices.Contains(g.varied, n) || n.Name != "" && n.Name != "rules" && g.oneIn(8):
		return value.Value{}
	case n.Kind == value.Dynamic:
		return g.dynamic(2)
	case n.Kind == value.Number:
		return g.dynamic(0)
	case n.Kind == value.String:
		return value.NewString(rapid.SampledFrom([]string{"x", "y", "X", ""}).Draw(g.T, "text"))
	case n.Kind == value.Object:
		return n.Absent().Rebuild(func(i int, _ value.Value) value.Value { return g.value(n.Fields[i]) })
	case n.Kind == value.Map:
		var entries []value.Entry
		for _, spellings := range [][]string{{"k", "K"}, {"l", "L"}} {
			if g.oneIn(2) {
				entries = append(entries, value.Entry{Key: rapid.SampledFrom(spellings).Draw(g.T, "key"), Value: g.value(n.Elem)})
			}
		}
		v, _ := value.NewMap(entries)
		return v
	}
	most := 3
	if n.Name == "rules" {
		most = 7
	}
	return value.NewSequence(n.Kind, g.several(most, func() value.Value { return g.value(n.Elem) }))
}

func (g generator) dynamic(depth int) value.Value {
	if depth == 0 {
		return value.NewInt(rapid.Int64Range(0, 1).Draw(g.T, "number"))
	}
	kind := rapid.SampledFrom(g.sequences).Draw(g.T, "kind")
	return value.NewSequence(kind, g.several(3, func() value.Value { return g.dynamic(depth - 1) }))
}

// blurred returns v with some parts unknown, and with its unordered lists shuffled.
func (g generator) blurred(n *attrtree.Node, v value.Value, odds uint64) value.Value {
	v = v.Rebuild(func(i int, part value.Value) value.Value {
		switch {
		case part.IsPresent() && g.oneIn(odds) && (n.Name != "rules" || g.oneIn(4)):
			return value.NewUnknown()
		case n.IsLeaf():
			return g.blurred(n, part, odds)
		}
		return g.blurred(n.Part(i), part, odds)
	})
	if v.IsPresent() && (n.Is(attrtree.Unordered) || v.Kind() == value.Set) {
		v = value.NewSequence(v.Kind(), rapid.Permutation(v.Elems()).Draw(g.T, "order"))
	}
	return v
}

func (g generator) ignore() attrtree.Trait {
	return rapid.SampledFrom([]attrtree.Trait{0, 0, attrtree.ReadOnly, attrtree.ReadOnly | attrtree.OptionalComputed}).Draw(g.T, "ignore")
}

func TestPairingIsAsLargeAsTheOracles(t *testing.T) {
	rules := compileRules(t, new(int))
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t, rules)
		have, ignore := g.value(rules), g.ignore()
		want := have
		if g.oneIn(2) {
			want = g.value(rules)
		}
		if want = g.blurred(rules, want, 3); g.oneIn(4) {
			have = g.blurred(rules, have, 10)
		}
		matches := func(w, h value.Value) bool { return oracle(rules.Elem, w, h, ignore) }

		taken := map[int]bool{}
		for i, j := range NewPairing(rules, want, have).ByContent(ignore).Partners {
			if j == None {
				continue
			}
			if taken[j] || !matches(want.At(i), have.At(j)) {
				t.Fatalf("%d and %d are a wrong pair in\n%s\n%s", i, j, show(want), show(have))
			}
			taken[j] = true
		}
		if most := mostPairs(want.Elems(), have.Elems(), matches); len(taken) != most {
			t.Fatalf("%d pairs of a possible %d in\n%s\n%s", len(taken), most, show(want), show(have))
		}
		if got := Matches(rules, want, have, ignore); got != oracle(rules, want, have, ignore) {
			t.Fatalf("Matches = %t for\n%s\n%s", got, show(want), show(have))
		}
	})
}

// The solver gets graphs that no model would give, with shared candidates that need not all match.
func TestSolverFindsAMaximumMatching(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{T: t}
		numbered := func(label string) value.Value {
			zeros := value.NewSequence(value.List, make([]value.Value, rapid.IntRange(1, 8).Draw(t, label)))
			return zeros.Rebuild(func(i int, _ value.Value) value.Value { return value.NewInt(int64(i)) })
		}
		want, have := numbered("wants"), numbered("haves")
		edges := map[[2]string]bool{}
		for _, w := range want.Elems() {
			for _, h := range have.Elems() {
				edges[[2]string{w.Text(), h.Text()}] = g.oneIn(3)
			}
		}
		matches := func(w, h value.Value) bool { return edges[[2]string{w.Text(), h.Text()}] }

		s := solver{Pairing: PairingOf(nil, want.Elems(), have.Elems()), matches: func(i, j int) bool { return matches(want.At(i), have.At(j)) }}
		wants, haves := s.Leftovers()
		shared := []*candidates{{haves: haves}, {haves: haves}}
		s.joinEnds(wants, haves)
		s.solve(wants, func(i int) *candidates { return shared[i%2] })

		for i, j := range s.Partners {
			if j != None && (s.owners[j] != i || !s.matches(i, j)) {
				t.Fatalf("%d and %d are a wrong pair", i, j)
			}
		}
		unpaired, _ := s.Leftovers()
		if most := mostPairs(want.Elems(), have.Elems(), matches); want.Len()-len(unpaired) != most {
			t.Fatalf("partners %v, but %d pairs are possible", s.Partners, most)
		}
	})
}

func withoutUnknowns(v value.Value) value.Value {
	if v.IsUnknown() {
		return value.Value{}
	}
	return v.Rebuild(func(_ int, part value.Value) value.Value { return withoutUnknowns(part) })
}

func TestDuplicatesAreTheOracles(t *testing.T) {
	rules := compileRules(t, new(int))
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t, rules)
		v, ignore := g.blurred(rules, g.value(rules), 10), g.ignore()
		var want [][2]int
		var distinct []int
		for i, elem := range v.Elems() {
			if !oracle(rules.Elem, withoutUnknowns(elem), elem, ignore) {
				continue
			}
			if at := slices.IndexFunc(distinct, func(j int) bool { return oracle(rules.Elem, elem, v.At(j), ignore) }); at >= 0 {
				want = append(want, [2]int{distinct[at], i})
			} else {
				distinct = append(distinct, i)
			}
		}
		if got := Duplicates(rules, v, ignore); !slices.Equal(got, want) {
			t.Fatalf("duplicates = %v, want %v, in %s", got, want, show(v))
		}
	})
}
