package match

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// hardCase gives element i of n on each side, as JSON in which # is i. The two sides spell their
// strings in different case, so that every comparison uses the canonical form and can be counted.
type hardCase struct {
	name    string
	element func(i, n int) (want, have string)
	// paired is the share of the wanted elements that can have a partner.
	paired float64
}

func always(want, have string) func(int, int) (string, string) {
	return func(int, int) (string, string) { return want, have }
}

// classes splits the elements into equal runs, each with a wanted element and another.
func classes(runs ...[2]string) func(int, int) (string, string) {
	return func(i, n int) (string, string) { return runs[i*len(runs)/n][0], runs[i*len(runs)/n][1] }
}

var hardCases = []hardCase{
	{"distinct", always(`{"name": "n#", "id": "?"}`, `{"name": "N#", "id": "#"}`), 1},
	{"equal but for a computed field", always(`{"name": "n", "id": "?"}`, `{"name": "N", "id": "#"}`), 1},
	{"nothing matches", always(`{"name": "n#"}`, `{"name": "M#"}`), 0},
	{"told apart by a field that half leave to the server", classes(
		[2]string{`{"a": "?"}`, `{"a": "A#"}`},
		[2]string{`{"a": "a#"}`, `{"a": "A#"}`},
	), 1},
	{"told apart beside a nested unknown", always(`{"tags": ["?", "all", "t#"]}`, `{"tags": ["T#", "OTHER", "ALL"]}`), 1},
	{"told apart in nested objects", always(
		`{"targets": [{"host": "h", "port": "?"}, {"host": "h", "port": #}]}`,
		`{"targets": [{"host": "H", "port": #}, {"host": "H", "port": -1}]}`,
	), 1},
	{"told apart in a map with an unknown", always(`{"labels": {"k": "?", "l": "l#"}}`, `{"labels": {"K": "X", "L": "L#"}}`), 1},
	{"told apart in a partly unknown dynamic value", always(`{"name": "n", "extra": {"k": "?", "l": #}}`, `{"name": "N", "extra": {"k": 0, "l": #}}`), 1},
	{"dynamic lists that differ only in order", func(i, _ int) (string, string) {
		bits := strings.Join(strings.Split(fmt.Sprintf("%014b", i), ""), ",")
		return `{"name": "n", "extra": [` + bits + `]}`, `{"name": "N", "extra": [` + bits + `]}`
	}, 1},
	{"many give way", classes(
		[2]string{`{"a": "a", "b": "?"}`, `{"a": "A", "b": "OTHER"}`},
		[2]string{`{"a": "?", "b": "b"}`, `{"a": "A", "b": "B"}`},
	), 1},
	{"many give way in turn", classes(
		[2]string{`{"a": "a", "b": "?", "c": "?"}`, `{"a": "A", "b": "B", "c": "X"}`},
		[2]string{`{"a": "?", "b": "b", "c": "?"}`, `{"a": "X", "b": "B", "c": "C"}`},
		[2]string{`{"a": "?", "b": "?", "c": "c"}`, `{"a": "A", "b": "X", "c": "X"}`},
	), 1},
	{"many compete for too few", classes(
		[2]string{`{"a": "a", "b": "?"}`, `{"a": "A", "b": "B"}`},
		[2]string{`{"a": "?", "b": "b"}`, `{"a": "X", "b": "X"}`},
	), 0.5},
	{"each leaves other fields to the server", func(i, _ int) (string, string) {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		var want, have []string
		for _, name := range []string{"name", "a", "b", "c", "id"} {
			text := fmt.Sprint("v", random.IntN(10))
			have = append(have, fmt.Sprintf("%q: %q", name, strings.ToUpper(text)))
			want = append(want, fmt.Sprintf("%q: %q", name, []string{text, "?"}[random.IntN(2)]))
		}
		return "{" + strings.Join(want, ",") + "}", "{" + strings.Join(have, ",") + "}"
	}, 1},
}

func (c hardCase) lists(tb testing.TB, rules *attrtree.Node, n int) (want, have value.Value) {
	wants, haves := make([]value.Value, n), make([]value.Value, n)
	for i, j := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		wantText, haveText := c.element(i, n)
		wants[i] = parse(tb, rules.Elem, strings.ReplaceAll(wantText, "#", fmt.Sprint(i)))
		haves[j] = parse(tb, rules.Elem, strings.ReplaceAll(haveText, "#", fmt.Sprint(i)))
	}
	return value.NewSequence(value.List, wants), value.NewSequence(value.List, haves)
}

func TestWorkGrowsWithTheElements(t *testing.T) {
	const small, factor = 300, 10
	for _, c := range hardCases {
		t.Run(c.name, func(t *testing.T) {
			work := func(n int) (uses int) {
				rules := compileRules(t, &uses)
				want, have := c.lists(t, rules, n)
				unpaired, _ := NewPairing(rules, want, have).ByContent(0).Leftovers()
				if got := n - len(unpaired); got != int(c.paired*float64(n)) {
					t.Errorf("%d of %d elements are paired", got, n)
				}
				Duplicates(rules, have, 0)
				return uses
			}
			if few, many := work(small), work(small*factor); many > 2*factor*few {
				t.Errorf("%d times the elements took %d times the work", factor, many/few)
			}
		})
	}
}

func BenchmarkByContent(b *testing.B) {
	rules := compileRules(b, new(int))
	for _, c := range hardCases {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				want, have := c.lists(b, rules, n)
				for b.Loop() {
					NewPairing(rules, want, have).ByContent(0)
				}
			})
		}
	}
}
