package values

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// maxDifferences bounds a report, as one fault may show in every element.
const maxDifferences = 20

// Comparison compares values by content: a list equals a tuple and a map an object, a set has no
// order, and an attribute that is left out of an object is null. A number never equals a string.
type Comparison struct {
	// Lenient is for an import, which cannot know how the configuration spelt things: no list has
	// an order, and an empty string or collection equals null.
	Lenient bool
	// KnownOnly takes an unknown for equal to anything.
	KnownOnly bool
	// Ignore holds paths of names without indexes, such as routes.host.
	Ignore []string
}

// place is where a comparison has got to.
type place struct {
	path  cty.Path
	names string // the path without indexes, with a dot before each name
}

func (p place) name(name string) place {
	return place{p.path.GetAttr(name), p.names + "." + name}
}

func (p place) index(i int) place { return place{p.path.IndexInt(i), p.names} }

// Differences returns a line for each place where got is not want. No line shows a marked value,
// nor the other side's value at its place.
func (c Comparison) Differences(got, want cty.Value) []string {
	lines := c.compare(got, want, place{})
	if len(lines) > maxDifferences {
		lines = append(lines[:maxDifferences], fmt.Sprintf("and %d more", len(lines)-maxDifferences))
	}
	return lines
}

// Unset returns the paths, as Ignore takes them, at which got is null or empty and want is not.
func (c Comparison) Unset(got, want cty.Value) (paths []string) {
	got, _ = got.UnmarkDeep()
	want, _ = want.UnmarkDeep()
	c.unset(Align(got, want), want, place{}, &paths)
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c Comparison) unset(got, want cty.Value, at place, paths *[]string) {
	switch {
	case len(c.compare(got, want, at)) == 0:
	case at.names != "" && isBlank(got):
		*paths = append(*paths, at.names[1:])
	case !alikeInShape(got, want):
	case ctyvalue.IsMapping(got.Type()):
		wants := want.AsValueMap()
		for key, member := range got.AsValueMap() {
			if other, found := wants[key]; found {
				c.unset(member, other, at.name(key), paths)
			}
		}
	default:
		wants := want.AsValueSlice()
		for i, element := range inOrderOf(got.AsValueSlice(), wants) {
			c.unset(element, wants[i], at, paths)
		}
	}
}

func (c Comparison) compare(got, want cty.Value, at place) []string {
	if at.names != "" && slices.Contains(c.Ignore, at.names[1:]) {
		return nil
	}
	if got.IsMarked() || want.IsMarked() {
		got, _ = got.UnmarkDeep()
		want, _ = want.UnmarkDeep()
		if len(c.compare(got, want, at)) > 0 {
			return at.report("differs (sensitive value)")
		}
		return nil
	}
	switch {
	case !got.IsKnown() || !want.IsKnown():
		if c.KnownOnly {
			return nil
		}
	case got.IsNull() && want.IsNull(), c.Lenient && isBlank(got) && isBlank(want):
		return nil
	case got.IsNull() || want.IsNull():
	case ctyvalue.IsMapping(got.Type()) && ctyvalue.IsMapping(want.Type()):
		return c.mappings(got, want, at)
	case ctyvalue.IsSequence(got.Type()) && ctyvalue.IsSequence(want.Type()):
		return c.sequences(got, want, at)
	case got.Type().IsPrimitiveType() && got.Equals(want).True():
		return nil
	}
	return at.mismatch(got, want)
}

func (c Comparison) mappings(got, want cty.Value, at place) (lines []string) {
	gots, wants := got.AsValueMap(), want.AsValueMap()
	keys := slices.AppendSeq(slices.Collect(maps.Keys(gots)), maps.Keys(wants))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		g, hasGot := gots[key]
		w, hasWant := wants[key]
		switch inner := at.name(key); {
		case slices.Contains(c.Ignore, inner.names[1:]):
		case !hasGot:
			lines = append(lines, inner.report("is missing")...)
		case !hasWant && got.Type().IsMapType():
			lines = append(lines, inner.report("is unexpected: "+Show(g))...)
		case !hasWant:
			lines = append(lines, c.compare(g, cty.NullVal(g.Type()), inner)...)
		default:
			lines = append(lines, c.compare(g, w, inner)...)
		}
	}
	return lines
}

func (c Comparison) sequences(got, want cty.Value, at place) (lines []string) {
	gots, wants := got.AsValueSlice(), want.AsValueSlice()
	unordered := got.Type().IsSetType() || want.Type().IsSetType()
	if unordered || c.Lenient {
		extra, missing := c.unmatched(gots, wants, at)
		if len(extra)+len(missing) == 0 {
			return nil
		}
		if unordered && !got.ContainsMarked() && !want.ContainsMarked() {
			for _, v := range missing {
				lines = append(lines, at.report("lacks "+Show(v))...)
			}
			for _, v := range extra {
				lines = append(lines, at.report("has the unexpected "+Show(v))...)
			}
			return lines
		}
	}
	if len(gots) != len(wants) {
		return at.mismatch(got, want)
	}
	for i := range gots {
		lines = append(lines, c.compare(gots[i], wants[i], at.index(i))...)
	}
	return lines
}

// unmatched pairs equal elements, and returns the rest. Those that are spelt alike pair up at once.
func (c Comparison) unmatched(gots, wants []cty.Value, at place) (extra, missing []cty.Value) {
	spell := func(v cty.Value) string { return string(ToJSON(v)) }
	waiting, paired := map[string][]int{}, make([]bool, len(wants))
	for i, want := range wants {
		waiting[spell(want)] = append(waiting[spell(want)], i)
	}
	for _, got := range gots {
		text := spell(got)
		if alike := waiting[text]; len(alike) > 0 && len(c.compare(got, wants[alike[0]], at)) == 0 {
			paired[alike[0]], waiting[text] = true, alike[1:]
		} else {
			extra = append(extra, got)
		}
	}
	for i, want := range wants {
		if paired[i] {
			continue
		}
		if j := slices.IndexFunc(extra, func(got cty.Value) bool { return len(c.compare(got, want, at)) == 0 }); j >= 0 {
			extra = slices.Delete(extra, j, j+1)
		} else {
			missing = append(missing, want)
		}
	}
	return extra, missing
}

func (p place) mismatch(got, want cty.Value) []string {
	wanted := Show(want)
	if got.ContainsMarked() && !want.ContainsMarked() && !want.IsNull() {
		wanted = "another value" // which has the secret in clear
	}
	return p.report("got " + Show(got) + ", want " + wanted)
}

func (p place) report(problem string) []string {
	if len(p.path) == 0 {
		return []string{problem}
	}
	return []string{schema.FormatPath(p.path) + ": " + problem}
}

func isBlank(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || v.CanIterateElements() && v.LengthInt() == 0
}

// Show spells a value on one line, without its sensitive parts and its null attributes.
func Show(v cty.Value) string { return ctyvalue.Printer{OmitNullAttrs: true}.Print(v) }
