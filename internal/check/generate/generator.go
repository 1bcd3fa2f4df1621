// Package generate makes, varies and repairs the configurations of a schema, given a function that
// tries them. It guesses from names, descriptions and errors, and a guess only chooses what to try
// next: whether an answer shows a fault is for the caller to judge.
package generate

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Known holds the scalars that were accepted, the earliest first, by patterns such as routes[*].host.
type Known map[string][]cty.Value

// Generator makes the configurations of one schema, and learns from each answer. It is not safe for concurrent use.
type Generator struct {
	// Known grows with each valid configuration.
	Known Known
	// Earlier is what another generator learned about the same schema. It is used where Known has nothing.
	Earlier Known
	// Real says that the values will reach a real API or machine. Then nothing is tried blindly.
	Real bool
	// Fixed, if set, reports whether a scalar must keep its value.
	Fixed func(*values.Tree, values.Path) bool
	// Stop, if set, is asked before each round of a repair whether to end it.
	Stop func(round int, remaining Problems) bool

	root      values.Shape
	try       func(*values.Tree) Problems
	byName    map[string]cty.Value // the first value that was accepted for a field of each name
	listed    map[string][]string  // by pattern, the choices that errors have listed
	abandoned []values.Path        // places for which a repair found no value
}

// New returns a generator. try returns the errors for a configuration, or none if it is valid.
func New(root values.Shape, try func(*values.Tree) Problems) *Generator {
	return &Generator{Known: Known{}, root: root, try: try, byName: map[string]cty.Value{}, listed: map[string][]string{}}
}

func (g *Generator) valid(t *values.Tree) bool { return len(g.try(t)) == 0 }

const maxKnown = 8

// Learn notes the scalars of a valid configuration.
func (g *Generator) Learn(t *values.Tree) {
	for path, place := range t.All() {
		if !place.IsScalar() || !ctyvalue.IsPresent(place.Value()) {
			continue
		}
		pattern := g.root.Pattern(path)
		if known := g.Known[pattern]; len(known) < maxKnown && !slices.ContainsFunc(known, place.Value().RawEquals) {
			g.Known[pattern] = append(known, place.Value())
		}
		if _, seen := g.byName[place.Field.Name]; !seen {
			g.byName[place.Field.Name] = place.Value()
		}
	}
}

// Choices returns the values that errors or the description list for a string.
func (g *Generator) Choices(path values.Path) []string {
	if listed := g.listed[g.root.Pattern(path)]; listed != nil {
		return listed
	}
	return phrases.Choices(g.root.At(path).Field.Description)
}

// AskChoices is Choices, after it has tried a string that no list has, to be told the list.
func (g *Generator) AskChoices(t *values.Tree, path values.Path) []string {
	if t.Get(path).Type != cty.String || g.isFixed(t, path) {
		return nil
	}
	for _, p := range g.try(t.Set(path, cty.StringVal("example"))) {
		g.noteChoices(path, p.Text())
	}
	return g.Choices(path)
}

func (g *Generator) noteChoices(path values.Path, text string) {
	if pattern := g.root.Pattern(path); g.listed[pattern] == nil {
		g.listed[pattern] = phrases.Choices(text)
	}
}

func (g *Generator) isFixed(t *values.Tree, path values.Path) bool {
	return g.Fixed != nil && g.Fixed(t, path)
}

// isUnsafe reports whether a guess is an absolute path at which a real provider might write.
func (g *Generator) isUnsafe(s values.Shape, guess cty.Value) bool {
	return g.Real && strings.HasPrefix(ctyvalue.Text(guess), "/") && phrases.OnDiskName.MatchString(s.Field.Name)
}

// Fresh returns the best guess at a small, valid value for a place. The nil path is the whole configuration.
func (g *Generator) Fresh(path values.Path) *values.Tree {
	t := values.Sample(g.root.At(path), 0)
	for _, inner := range scalars(t, nil) {
		place, pattern := t.Get(inner), g.root.Pattern(slices.Concat(path, inner))
		known := slices.Concat(g.Known[pattern], g.Earlier[pattern])
		// Large schemas repeat a field in many blocks, and describe none of them.
		if v, seen := g.byName[place.Field.Name]; seen && v.Type() == place.Type && place.Field.Description == "" && !g.Real {
			known = append(known, v)
		}
		if len(known) > 0 && !g.isUnsafe(place.Shape, known[0]) {
			t = t.Set(inner, known[0])
		}
	}
	return t
}

// Samples returns several guesses for a place, the best first.
func (g *Generator) Samples(path values.Path) []*values.Tree {
	s := g.root.At(path)
	samples := []*values.Tree{g.Fresh(path), values.Sample(s, 0), values.Sample(s, 1)}
	if s.Type == cty.String && phrases.PauseName.MatchString(s.Field.Name) {
		// The provider might wait this long.
		samples = slices.Insert(samples, 0, values.From(s, cty.StringVal("1ms")), values.From(s, cty.StringVal("1s")))
	}
	return slices.CompactFunc(samples, (*values.Tree).Equal)
}

// Place returns the configuration with the places set, and those around them. What is set already stays.
func (g *Generator) Place(t *values.Tree, paths ...values.Path) *values.Tree {
	for _, path := range paths {
		for n := 1; n <= len(path); n++ {
			if place := t.Get(path[:n]); place == nil || place.IsOpaque() && !ctyvalue.IsPresent(place.Value()) {
				t = t.With(path[:n], g.Fresh(path[:n]))
			}
		}
	}
	return t
}

// scalars returns the scalars that are set at or inside a place.
func scalars(t *values.Tree, at values.Path) []values.Path {
	return slices.DeleteFunc(append(t.Below(at), at), func(path values.Path) bool { return !t.Get(path).IsScalar() })
}

// MaxBlind bounds the places that are searched when an error does not say what it is about.
const MaxBlind = 60

// Absent returns fields that are not set, of the objects at or inside a place, the deepest first.
func Absent(t *values.Tree, at values.Path) []values.Path {
	var absent []values.Path
	place := t.Get(at)
	for key := range place.Parts() {
		absent = append(absent, Absent(t, at.Child(key))...)
	}
	for _, key := range place.Keys() {
		if place.Type.IsObjectType() && !place.IsOpaque() && !t.Sets(at.Child(key)) {
			absent = append(absent, at.Child(key))
		}
	}
	return absent[:min(len(absent), MaxBlind)]
}
