package match

import (
	"slices"
	"testing"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

func TestMatches(t *testing.T) {
	rules := compileRules(t, new(int))
	for _, c := range []struct {
		name, want, have string
		ignore           attrtree.Trait
		matches          bool
	}{
		{"another spelling", `{"name": "Web"}`, `{"name": "WEB"}`, 0, true},
		{"another text", `{"name": "web"}`, `{"name": "db"}`, 0, false},
		{"empty is null where Go cannot tell", `{"name": "", "tags": []}`, `{}`, 0, true},
		{"empty is not null behind a pointer", `{"a": ""}`, `{}`, 0, false},
		{"a wanted unknown matches a value", `{"a": "?"}`, `{"a": "x"}`, 0, true},
		{"a wanted unknown matches null", `{"a": "?"}`, `{}`, 0, true},
		{"a value does not match an unknown", `{"a": "x"}`, `{"a": "?"}`, 0, false},
		{"null does not match an unknown", `{}`, `{"name": "?"}`, 0, false},
		{"a computed field counts", `{"id": "1"}`, `{"id": "2"}`, 0, false},
		{"unless it is ignored", `{"id": "1"}`, `{"id": "2"}`, attrtree.ReadOnly, true},
		{"order counts in a list", `{"steps": ["x", "y"]}`, `{"steps": ["y", "x"]}`, 0, false},
		{"but not in an unordered one", `{"tags": ["x", "y"]}`, `{"tags": ["Y", "x"]}`, 0, true},
		{"where duplicates count", `{"tags": ["x", "x", "y"]}`, `{"tags": ["x", "y", "y"]}`, 0, false},
		{"and so does length", `{"tags": ["x"]}`, `{"tags": ["x", "x"]}`, 0, false},
		{"respelled map keys", `{"labels": {"a": "1", "B": "2"}}`, `{"labels": {"A": "1", "b": "2"}}`, 0, true},
		{"values swapped between keys", `{"labels": {"a": "1", "b": "2"}}`, `{"labels": {"a": "2", "b": "1"}}`, 0, false},
		{"a dynamic number is no string", `{"extra": 1}`, `{"extra": "1"}`, 0, false},
		{"a dynamic list has an order", `{"extra": [1, 2]}`, `{"extra": [2, 1]}`, 0, false},
		{"a dynamic set has none", `{"extra": ["set", 1, 2]}`, `{"extra": [2, 1]}`, 0, true},
		{"a dynamic set of lists that hash alike", `{"extra": ["set", [1, 2], [2, 1]]}`, `{"extra": [[2, 1], [1, 2]]}`, 0, true},
		{"a dynamic set with an unknown", `{"extra": ["set", "?", 1, 2]}`, `{"extra": [1, 2, 3]}`, 0, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Matches(rules.Elem, parse(t, rules.Elem, c.want), parse(t, rules.Elem, c.have), c.ignore); got != c.matches {
				t.Errorf("Matches(%s, %s) = %t", c.want, c.have, got)
			}
		})
	}
}

func TestByContent(t *testing.T) {
	rules := compileRules(t, new(int))
	for _, c := range []struct {
		name, want, have string
		partners         []int
	}{
		{"reordered", `[{"a": "1"}, {"a": "2"}, {"a": "3"}]`, `[{"a": "3"}, {"a": "1"}, {"a": "2"}]`, []int{1, 2, 0}},
		{"one added and one removed", `[{"a": "1"}, {"a": "2"}]`, `[{"a": "2"}, {"a": "3"}]`, []int{None, 0}},
		{"equal elements keep their order", `[{"a": "1"}, {"a": "2"}, {"a": "1"}, {"a": "3"}]`, `[{"a": "3"}, {"a": "1"}, {"a": "1"}, {"a": "2"}]`, []int{1, 3, 2, 0}},
		{"the last duplicate is the new one", `[{"a": "1"}, {"a": "1"}]`, `[{"a": "1"}]`, []int{0, None}},
		{"the first fit gives way", `[{"a": "1", "b": "?"}, {"a": "?", "b": "2"}]`, `[{"a": "1", "b": "2"}, {"a": "1", "b": "3"}]`, []int{1, 0}},
		{"a known value has the first claim", `[{"a": "?"}, {"a": "1"}]`, `[{"a": "1"}]`, []int{None, 0}},
		{"an unknown element takes what is left", `["?", {"a": "1"}]`, `[{"a": "1"}, {"a": "2"}]`, []int{1, 0}},
		{"nothing to pair with", `[{"a": "1"}]`, `[]`, []int{None}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := NewPairing(rules, parse(t, rules, c.want), parse(t, rules, c.have)).ByContent(0).Partners
			if !slices.Equal(got, c.partners) {
				t.Errorf("partners = %v, want %v", got, c.partners)
			}
		})
	}
}

func TestLooseningPairsTheClosestFirst(t *testing.T) {
	rules := compileRules(t, new(int))
	want := parse(t, rules, `[{"name": "x", "id": "1"}, {"name": "x", "id": "2"}, {"name": "y"}]`)
	have := parse(t, rules, `[{"name": "x", "id": "2"}, {"name": "x", "id": "9"}, {"name": "z"}]`)
	p := NewPairing(rules, want, have).ByContentIgnoringMore(0, attrtree.ReadOnly)
	missing, extra := p.Leftovers()
	if !slices.Equal(p.Partners, []int{1, 0, None}) || !slices.Equal(missing, []int{2}) || !slices.Equal(extra, []int{2}) {
		t.Errorf("partners = %v, leftovers = %v and %v", p.Partners, missing, extra)
	}
}

func TestAnUndecidedElementTakesNoPartner(t *testing.T) {
	rules := compileRules(t, new(int))
	p := NewPairing(rules, parse(t, rules, `["?", {"a": "2"}]`), parse(t, rules, `[{"a": "1"}, {"a": "2"}, {"a": "3"}]`))
	p.Partners[0] = Undecided
	if got := p.ByContent(0).Partners; !slices.Equal(got, []int{Undecided, 1}) {
		t.Errorf("partners = %v", got)
	}
}

func TestByMapKeyPrefersTheSameSpelling(t *testing.T) {
	labels := compileRules(t, new(int)).Elem.Field("labels")
	got := ByMapKey(labels, parse(t, labels, `{"A": "", "B": "", "a": "", "c": ""}`), parse(t, labels, `{"a": "", "b": ""}`))
	if want := []int{None, 1, 0, None}; !slices.Equal(got, want) {
		t.Errorf("partners = %v, want %v", got, want)
	}
}

func TestDuplicatesPassesOverUnknowns(t *testing.T) {
	rules := compileRules(t, new(int))
	v := parse(t, rules, `[{"a": "x"}, {"a": "?"}, {"a": "?"}, {"a": "X", "id": "?"}, {"a": "x"}]`)
	if got, want := Duplicates(rules, v, attrtree.ReadOnly), [][2]int{{0, 3}, {0, 4}}; !slices.Equal(got, want) {
		t.Errorf("duplicates = %v, want %v", got, want)
	}
}
