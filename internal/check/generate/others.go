package generate

import (
	"encoding/base64"
	"encoding/json"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// others returns values that differ from a scalar in meaning, and are likely to be as valid.
func (g *Generator) others(t *values.Tree, path values.Path) []cty.Value {
	place := t.Get(path)
	v, text := place.Value(), ctyvalue.Text(place.Value())
	var others []cty.Value
	switch {
	case !ctyvalue.IsPresent(v) || g.isFixed(t, path):
	case v.Type() == cty.Bool:
		others = []cty.Value{v.Not()}
	case v.Type() == cty.Number:
		one := cty.NumberIntVal(1)
		others = append([]cty.Value{v.Add(one), v.Subtract(one), v.Add(v)}, Numbers(numbersIn(place.Field.Description)...)...)
	case v.Type() == cty.String:
		// The choices after the current one come first, so that a third element differs from the first.
		choices := g.Choices(path)
		next := slices.Index(choices, text) + 1
		invented := append(altered(text), phrases.Formats(place.Field.Name)...)
		if secrets.IsSecret(place.Field) && !isJSONObject(text) {
			invented = []string{text + "plumb", text + "1"} // a reproducer can make these without showing the secret
		}
		others = Strings(slices.Concat(choices[next:], choices[:next], invented)...)
	}
	return slices.DeleteFunc(others, func(other cty.Value) bool {
		return other.RawEquals(v) || other.RawEquals(cty.Zero) || g.isUnsafe(place.Shape, other)
	})
}

const maxChanges = 3

// Changes returns a few valid configurations, each with another value for one scalar at or inside a place.
func (g *Generator) Changes(t *values.Tree, at values.Path) []*values.Tree {
	var all []*values.Tree
	for _, path := range scalars(t, at) {
		g.AskChoices(t, path)
		for _, other := range g.others(t, path) {
			changed := t.Set(path, other)
			if len(all) == maxChanges || repeatsSibling(changed, path) || !g.valid(changed) {
				continue
			}
			all = append(all, changed)
			if !path.Equal(at) {
				break // the next change is to another scalar
			}
		}
	}
	return all
}

// repeatsSibling reports whether an element of a collection has the value of another. A set would merge them.
func repeatsSibling(t *values.Tree, path values.Path) bool {
	parent := t.Get(path.Parent())
	for key, sibling := range parent.Parts() {
		if parent.IsCollection() && key != path[len(path)-1] && sibling.Equal(t.Get(path)) {
			return true
		}
	}
	return false
}

// AddElement returns the configuration with one more element in a collection that has room for it,
// and the element's path. It is like the last, but has other scalars, as elements may have to differ.
func (g *Generator) AddElement(t *values.Tree, path values.Path) (*values.Tree, values.Path) {
	added := path.Child(t.Get(path).FreeKey())
	if t.Get(path).Len() == 0 {
		return g.Place(t, added), added
	}
	t = t.With(path, WithLastTwice(t.Get(path)))
	for _, inner := range scalars(t, added) {
		if others := g.others(t, inner); len(others) > 0 {
			t = t.Set(inner, others[0])
		}
	}
	return t, added
}

// WithLastTwice repeats the last element of a collection. They are side by side, as some APIs merge only neighbours.
func WithLastTwice(collection *values.Tree) *values.Tree {
	last := collection.PartKeys()[collection.Len()-1:]
	return collection.With(values.Path{collection.FreeKey()}, collection.Get(last))
}

var (
	hostname = regexp.MustCompile(`(?i)^[\w-]+(\.[\w-]+)*\.[a-z]{2,}\.?$`)
	lastRun  = regexp.MustCompile(`\d{1,9}(\D*)$`)
)

// altered changes a text and keeps its form. A host stays inside its domain, and a file in its directory.
func altered(text string) []string {
	address, _, _ := strings.Cut(text, "/")
	_, notAddress := netip.ParseAddr(address)
	switch {
	case isJSONObject(text):
		return []string{withMember(text, 1)}
	case notAddress == nil:
		return nil
	case hostname.MatchString(text):
		return []string{"plumb." + text}
	case strings.Contains(text, "@"):
		return []string{"plumb" + text}
	case strings.Contains(text, "://"):
		return []string{strings.TrimSuffix(text, "/") + "/plumb"}
	}
	var others []string
	if at := lastRun.FindStringSubmatchIndex(text); at != nil && !strings.ContainsAny(text[at[2]:], `/\`) {
		n, _ := strconv.Atoi(text[at[0]:at[2]])
		digits := strconv.Itoa(n + 1)
		others = append(others, text[:at[0]]+strings.Repeat("0", max(at[2]-at[0]-len(digits), 0))+digits+text[at[2]:])
	}
	if text == strings.ToUpper(text) && text != strings.ToLower(text) {
		return append(others, text+"PLUMB", text+"X")
	}
	return append(others, text+"plumb", text+"x")
}

func isJSONObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// withMember adds a member to a JSON object.
func withMember(text string, member any) string {
	var object map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &object)
	object["plumb"], _ = json.Marshal(member)
	extended, _ := json.Marshal(object)
	return string(extended)
}

// Holding returns strings that have a marker in them, those of the form of text first.
func Holding(text, marker string) []cty.Value {
	if isJSONObject(text) {
		return Strings(withMember(text, marker))
	}
	all := []string{text + marker, marker, marker + text, marker + "Aa1!", strings.ToUpper(marker), base64.StdEncoding.EncodeToString([]byte(marker))}
	if len(text) > len(marker) {
		all = append(all, text[:len(text)-len(marker)]+marker) // for a fixed length
	}
	return Strings(all...)
}
