package mismatch

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

const (
	// long is the length from which two values are no longer compared at a glance.
	long = 80
	// around is how many characters are shown before the first that differs, and twice that after it.
	around = 30
	// absent stands for a key or an element that one side lacks.
	absent = "(absent)"
)

// spell returns both values for the message. Of long ones it returns the first parts that differ, and where those are.
func (d difference) spell() (where, planned, received string) {
	n := d.node
	planned, received = n.Render(d.planned), n.Render(d.received)
	if len(planned) <= long && len(received) <= long || !n.IsQuotable() || !d.planned.IsPresent() || !d.received.IsPresent() {
		return "", planned, received
	}
	switch {
	case n.Kind == value.Dynamic:
		return inJSON(nil, d.planned, d.received)
	case n.Elem != nil && !n.Holds(attrtree.Secret):
		return inCollection(n, d.planned, d.received)
	case n.Kind != value.String:
		return "", planned, received
	}
	plannedJSON, plannedErr := value.ParseUntypedJSON([]byte(d.planned.Text()))
	receivedJSON, receivedErr := value.ParseUntypedJSON([]byte(d.received.Text()))
	if plannedErr == nil && receivedErr == nil && !plannedJSON.Identical(receivedJSON) {
		return inJSON(nil, plannedJSON, receivedJSON)
	}
	return inText(d.planned.Text(), d.received.Text())
}

func inText(a, b string) (where, planned, received string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for same > 0 && (same < len(a) && !utf8.RuneStart(a[same]) || same < len(b) && !utf8.RuneStart(b[same])) {
		same--
	}
	lineStart := strings.LastIndex(a[:same], "\n") + 1
	where = fmt.Sprintf(", first at line %d, column %d", strings.Count(a[:same], "\n")+1, utf8.RuneCountInString(a[lineStart:same])+1)
	window := func(text string) string {
		before, after := []rune(text[:same]), []rune(text[same:])
		shown := attrtree.Literal(value.NewString(string(before[max(0, len(before)-around):]) + string(after[:min(len(after), 2*around)])))
		if len(before) > around {
			shown = "..." + shown
		}
		if len(after) > 2*around {
			shown += "..."
		}
		return shown
	}
	return where, window(a), window(b)
}

func inJSON(path value.Path, a, b value.Value) (where, planned, received string) {
	at := func(path value.Path) string {
		if len(path) == 0 {
			return ""
		}
		return ", first at " + path.String()
	}
	switch {
	case a.Kind() == value.Map && b.Kind() == value.Map:
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Keys(), b.Keys())))) {
			i, j, inner := a.Find(key), b.Find(key), path.With(value.Step{In: value.Map, Name: key})
			if i < 0 || j < 0 {
				return at(inner), literalAt(a, i), literalAt(b, j)
			}
			if !a.At(i).Identical(b.At(j)) {
				return inJSON(inner, a.At(i), b.At(j))
			}
		}
	case a.Kind() == value.List && b.Kind() == value.List:
		for i := range max(a.Len(), b.Len()) {
			inner := path.With(value.Step{In: value.List, Index: i})
			if i >= min(a.Len(), b.Len()) {
				return at(inner), literalAt(a, i), literalAt(b, i)
			}
			if !a.At(i).Identical(b.At(i)) {
				return inJSON(inner, a.At(i), b.At(i))
			}
		}
	case a.Kind() == value.String && b.Kind() == value.String && max(len(a.Text()), len(b.Text())) > long:
		where, planned, received = inText(a.Text(), b.Text())
		return at(path) + strings.Replace(where, "first ", "", min(len(path), 1)), planned, received
	}
	return at(path), attrtree.Literal(a), attrtree.Literal(b)
}

func literalAt(v value.Value, i int) string {
	if i < 0 || i >= v.Len() {
		return absent
	}
	return attrtree.Literal(v.At(i))
}

// inCollection returns the elements that only one side has, or else the first that has moved.
func inCollection(n *attrtree.Node, a, b value.Value) (where, planned, received string) {
	const common = ", shown without the elements that both have"
	unpaired := func(v value.Value, partners []int) string {
		return n.Render(v.Filter(func(i int) bool { return partners[i] == match.None }))
	}
	if n.Kind == value.Map {
		return common, unpaired(a, match.ByMapKey(n, a, b)), unpaired(b, match.ByMapKey(n, b, a))
	}
	pairing := match.NewPairing(n, a, b).ByContent(0)
	if missing, extra := pairing.Leftovers(); len(missing)+len(extra) > 0 {
		return common, unpaired(a, pairing.Partners), n.Render(b.Filter(func(j int) bool { return pairing.Owner(j) == match.None }))
	}
	first := 0
	for first < a.Len()-1 && match.Matches(n.Elem, a.At(first), b.At(first), 0) {
		first++
	}
	return fmt.Sprintf(", in another order, first at [%d]", first), n.Elem.Render(a.At(first)), n.Elem.Render(b.At(first))
}
