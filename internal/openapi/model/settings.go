package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/wire"
)

// settings is what the author says of one attribute, and where the author is silent, what was learned.
type settings struct {
	mapping.Attribute
	fallback    any            // Default, as encoding/json decodes it
	conditions  map[string]any // OnlyIf, likewise
	added       []string
	implies     map[string][]string
	keeps       []string
	unsupported string // why it is omitted, if that is not the author's choice
	authored    mapping.Attribute
}

// rename returns the name that the author gives to the attribute at a place, or else the usual one.
func (b *builder) rename(prefix, usual string) string {
	for _, a := range b.authored {
		if name, isHere := strings.CutPrefix(a.Name, prefix); isHere && a.From == usual && !strings.Contains(name, ".") {
			return name
		}
	}
	return usual
}

// settings merges what is said of an attribute. Facts that were learned before it was renamed still count.
func (b *builder) settings(prefix, name string) settings {
	var s settings
	b.seen[prefix+name] = true
	if i := slices.IndexFunc(b.authored, func(a *mapping.Attribute) bool { return a.Name == prefix+name }); i >= 0 {
		s.Attribute = *b.authored[i]
	}
	s.Range, s.authored = cmp.Or(s.Range, b.at), s.Attribute
	facts := cmp.Or(b.facts.Attributes[prefix+name], b.facts.Attributes[prefix+s.From], &learned.Attribute{})
	if slices.Contains(b.omit, prefix+name) {
		s.Omit = new(true)
	} else if s.Omit == nil && facts.Unsupported != nil {
		s.Omit, s.unsupported = new(true), facts.Unsupported.Value
	}
	s.keeps = facts.Keeps.Or(nil)
	if facts.ReadOnly.Or(false) && s.Omit == nil && s.CreateAs == nil && s.UpdateAs == nil {
		s.CreateAs, s.UpdateAs = new("-"), new("-")
	}
	s.Type = cmp.Or(s.Type, facts.Type.Pointer())
	s.Required = cmp.Or(s.Required, facts.Required.Pointer())
	s.ReadAs = cmp.Or(s.ReadAs, facts.ReadAs.Pointer())
	s.CreatedAs = cmp.Or(s.CreatedAs, b.facts.Identifier[prefix+name].Pointer())
	s.Returned = cmp.Or(s.Returned, facts.Returned.Pointer())
	s.ShownOnce = cmp.Or(s.ShownOnce, facts.ShownOnce.Pointer())
	s.Volatile = cmp.Or(s.Volatile, facts.Volatile.Pointer())
	s.Unordered = cmp.Or(s.Unordered, facts.Unordered.Pointer())
	s.Spelling = cmp.Or(s.Spelling, facts.Spelling.Pointer())
	if s.Additions == nil {
		s.added, s.implies = facts.Additions.Or(nil), facts.Implies.Or(nil)
	}
	if s.conditions, _ = plain(s.OnlyIf).(map[string]any); s.OnlyIf.IsNull() && facts.OnlyIf != nil {
		s.conditions = map[string]any{}
		for sibling, value := range facts.OnlyIf.Value {
			s.conditions[sibling] = decodeJSON(value)
		}
	}
	s.Clear = cmp.Or(s.Clear, facts.Clear.Pointer())
	s.IfChanged = cmp.Or(s.IfChanged, facts.IfChanged.Pointer())
	s.Immutable = cmp.Or(s.Immutable, facts.Immutable.Pointer())
	s.UpdateOnly = cmp.Or(s.UpdateOnly, facts.UpdateOnly.Pointer())
	// A default and a value that the server chooses exclude each other, so the author's word on either settles both.
	if s.fallback = plain(s.Default); s.fallback == nil && s.Chosen == nil {
		s.fallback, s.Chosen = decodeJSON(facts.Default.Or(nil)), facts.Chosen.Pointer()
	}
	if s.authored.ReadAs != nil && s.authored.Returned == nil {
		s.Returned = nil
	}
	b.checkWords(prefix+name, s)
	return s
}

var (
	validSpelling = regexp.MustCompile(`^(case|space|seconds|time|json|(prefix|suffix):(?s:.+))$`)
	validPath     = regexp.MustCompile("^[^,=\"\\\\`\\pZ\\pC]+$")
)

func (b *builder) checkWords(name string, s settings) {
	if s.From != "" && !attrtree.IsValidName(name[strings.LastIndex(name, ".")+1:]) || slices.Contains(reserved, name) {
		b.fail(s.Range, "%q cannot name an attribute. Use a-z, 0-9 and underscores, and none of %s.", name, strings.Join(reserved, ", "))
	}
	if s.Type != nil && namedTypes[*s.Type].Kind == "" {
		b.fail(s.Range, "The type of %s is %q. Use string, integer, number, boolean, strings, integers, map or json.", name, *s.Type)
	}
	if !s.OnlyIf.IsNull() && s.conditions == nil {
		b.fail(s.Range, "only_if has the value that each sibling needs, as in { enabled = true }.")
	}
	if s.Clear != nil && !slices.Contains([]string{"zero", "null", "omit"}, *s.Clear) {
		b.fail(s.Range, "The clear of %s is %q. Use zero, null or omit.", name, *s.Clear)
	}
	for _, spelling := range or(s.Spelling, nil) {
		if !validSpelling.MatchString(spelling) {
			b.fail(s.Range, "The spelling of %s has %q. Use case, space, seconds, time, json, prefix:TEXT or suffix:TEXT.", name, spelling)
		}
	}
	for _, path := range []*string{s.CreateAs, s.UpdateAs, s.ReadAs, s.CreatedAs} {
		if path != nil && !validPath.MatchString(*path) {
			b.fail(s.Range, `%s has the path %q. Write a comma, a space or the like in a field's name as in a URL, such as %%20, and "-" for no field.`, name, *path)
		}
	}
}

// or returns a setting, or the fallback if it is not given.
func or[T any](setting *T, fallback T) T {
	if setting == nil {
		return fallback
	}
	return *setting
}

// plain returns a value of the mapping as encoding/json would decode it, or nil if it is not given.
func plain(v cty.Value) any {
	if v.IsNull() {
		return nil
	}
	text, _ := ctyjson.Marshal(v, v.Type()) // only an infinity fails, which then counts as not given
	return decodeJSON(text)
}

func decodeJSON(text []byte) any {
	v, _ := wire.Decode(text) // no text is no value
	return v
}
