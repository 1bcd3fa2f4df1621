package generate

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// An API often takes several spellings of a value and returns one of them. A provider that stores
// what is returned then plans a change for ever, so every spelling is worth a lifecycle.

// respellings returns other ways in which a user might write a string, and mean the same.
func (g *Generator) respellings(t *values.Tree, path values.Path) []string {
	place := t.Get(path)
	text := ctyvalue.Text(place.Value())
	switch {
	case layouts(text) != nil:
		return layouts(text)
	case text == "" || secrets.IsSecret(place.Field): // a reproducer could not hide another spelling of a secret
		return nil
	case g.isFixed(t, path):
		return requalified(t, path)
	}
	all := slices.Concat(phrases.Synonyms(text), otherNotations(text), requalified(t, path))
	// A description that has `bool` beside `boolean` may be giving an abbreviation.
	for _, word := range phrases.Quoted(place.Field.Description) {
		if min(len(word), len(text)) >= 3 && (strings.HasPrefix(word, text) || strings.HasPrefix(text, word)) && isWord(word) {
			all = append(all, word)
		}
	}
	return all
}

var (
	isWord   = regexp.MustCompile(`^[\w -]+$`).MatchString
	siteURL  = regexp.MustCompile(`^https?://[^?#]+$`)
	twoParts = regexp.MustCompile(`^[A-Za-z_][\w-]*[./]([A-Za-z_][\w-]*)$`)
)

// otherNotations returns a duration in other units, a time with its zone as an offset, a URL with or
// without its last slash, and a domain with or without its last dot.
func otherNotations(text string) []string {
	toggled := func(suffix string) []string {
		return []string{strings.TrimSuffix(text, suffix), strings.TrimSuffix(text, suffix) + suffix}
	}
	duration, notDuration := time.ParseDuration(text)
	_, notTime := time.Parse(time.RFC3339, text)
	switch {
	case notDuration == nil && duration >= time.Second:
		return []string{duration.String(), strconv.FormatFloat(duration.Seconds(), 'f', -1, 64) + "s"}
	case notTime == nil:
		return []string{strings.Replace(text, "Z", "+00:00", 1)}
	case siteURL.MatchString(text):
		return toggled("/")
	case hostname.MatchString(text) && phrases.Domain.MatchString(text):
		return toggled(".")
	}
	return nil
}

// requalified returns a name such as public.orders without its first part. For a name of one part,
// whose description speaks of an argument such as schema, it puts that argument's value before it.
// A host or a file is left alone, as it would become another.
func requalified(t *values.Tree, path values.Path) []string {
	field, text := t.Get(path).Field, ctyvalue.Text(t.Get(path).Value())
	if phrases.LocationName.MatchString(field.Name) || phrases.Domain.MatchString(text) {
		return nil
	}
	if match := twoParts.FindStringSubmatch(text); match != nil {
		return match[1:]
	}
	var all []string
	for name, argument := range t.Parts() {
		scope := ctyvalue.Text(argument.Value())
		if !isWord(text) || !isWord(scope) || name == path[0] || !phrases.ScopeName.MatchString(name) {
			continue
		}
		for _, separator := range []string{".", "/"} {
			if phrases.Qualified(field.Description, name, separator) {
				all = append(all, scope+separator+text)
			}
		}
	}
	return all
}

// separators are what providers join values with, and later split them at. A list is often joined with ", ".
var separators = []string{"=", ", ", ":", "/", "."}

// Separated returns a configuration in which a free text has every separator in it, and then one for each
// separator, for an API that refuses some. It returns none for a text that may say where something is,
// as that would then be another host or directory.
func (g *Generator) Separated(t *values.Tree, path values.Path) []*values.Tree {
	place := t.Get(path)
	text := ctyvalue.Text(place.Value())
	if !ctyvalue.IsPlain(place.Value(), cty.String) || g.isFixed(t, path) || phrases.LocationName.MatchString(place.Field.Name) || isLocation(text) {
		return nil
	}
	var all []*values.Tree
	for _, separator := range slices.Concat([]string{strings.Join(separators, "x")}, separators, []string{" "}) {
		all = append(all, t.Set(path, cty.StringVal(text+separator+"x")))
	}
	return all
}

// isLocation reports whether a text may be a URL, a path, an address or a host. Prose has spaces.
func isLocation(text string) bool {
	return strings.ContainsAny(text, `./\:@`) && !strings.Contains(text, " ") || strings.HasPrefix(text, "/")
}

// otherCase returns a text in upper and in lower case. The directory of a file stays, as another would be another place.
func otherCase(text string) []string {
	start := strings.LastIndexAny(text, `/\`) + 1
	if strings.Contains(text, "://") {
		start = 0
	}
	return []string{text[:start] + strings.ToUpper(text[start:]), text[:start] + strings.ToLower(text[start:])}
}

// layouts returns a JSON object or array compact, indented, and with its keys in descending order.
func layouts(text string) []string {
	var compact, indented bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil || !strings.ContainsAny(compact.String()[:1], "{[") {
		return nil
	}
	_ = json.Indent(&indented, compact.Bytes(), "", "  ")
	all := []string{indented.String(), compact.String()}
	var object map[string]json.RawMessage
	if json.Unmarshal(compact.Bytes(), &object) == nil && len(object) > 1 {
		var members []string
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(object))) {
			name, _ := json.Marshal(key)
			members = append(members, string(name)+":"+string(object[key]))
		}
		all = append(all, "{"+strings.Join(members, ",")+"}")
	}
	return all
}
