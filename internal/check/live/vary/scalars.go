// Package vary makes variations of a configuration at one place. It asks no provider about them.
package vary

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/values"
)

var (
	figure     = regexp.MustCompile(`-?\b\d{1,9}\b`)
	expression = regexp.MustCompile(`\^\S+\$`)
)

// Hinted returns values for a scalar that a description or an error message suggests, the likeliest first.
func Hinted(s values.Shape, text string) []cty.Value {
	switch s.Type {
	case cty.Bool:
		return []cty.Value{cty.True, cty.False}
	case cty.Number:
		return numbers(figure.FindAllString(text, 6), 0)
	}
	hints := phrases.Choices(text)
	for _, pattern := range expression.FindAllString(text, 2) {
		hints = append(hints, values.Matching(pattern)...)
	}
	return Texts(slices.DeleteFunc(append(hints, phrases.Formats(text)...), func(hint string) bool {
		return strings.HasPrefix(hint, "/") && phrases.OnDiskName.MatchString(s.Field.Name) // the provider might write there
	}))
}

// Texts returns strings as values.
func Texts(all []string) (converted []cty.Value) {
	for _, text := range all {
		converted = append(converted, cty.StringVal(text))
	}
	return converted
}

func numbers(all []string, plus int64) (converted []cty.Value) {
	for _, text := range all {
		n, _ := strconv.ParseInt(text, 10, 64)
		converted = append(converted, cty.NumberIntVal(n+plus))
	}
	return converted
}

// Samples returns values for a place that is not set, the likeliest first.
func Samples(s values.Shape) []*values.Tree {
	plain := values.Sample(s, 0)
	for path, place := range plain.All() {
		if wantsJSON(place.Shape) {
			plain = plain.Set(path, sampleJSON)
		}
	}
	if wantsJSON(s) {
		return []*values.Tree{values.From(s, sampleJSON), plain}
	}
	if s.Type == cty.String && phrases.PauseName.MatchString(s.Field.Name) {
		return []*values.Tree{values.From(s, cty.StringVal("1ms")), values.From(s, cty.StringVal("1s")), plain}
	}
	return []*values.Tree{plain, values.Sample(s, 1)}
}

var sampleJSON = cty.StringVal(`{"a":"b","c":[1,2]}`)

func wantsJSON(s values.Shape) bool {
	return s.Type == cty.String && strings.Contains(strings.ToLower(s.Field.Name+" "+s.Field.Description), "json")
}

// Others returns values that differ from a scalar in meaning, and are of its kind.
func Others(t *values.Tree) []cty.Value {
	var others []cty.Value
	switch v := t.Value(); {
	case v.IsNull():
	case v.Type() == cty.Bool:
		others = []cty.Value{v.Not()}
	case v.Type() == cty.Number:
		one := cty.NumberIntVal(1)
		others = slices.Concat([]cty.Value{v.Add(one), v.Subtract(one), v.Add(v)}, Hinted(t.Shape, t.Field.Description))
		others = slices.DeleteFunc(others, func(other cty.Value) bool { return other.RawEquals(cty.Zero) })
	case v.Type() == cty.String && secrets.IsSecret(t.Field) && !json.Valid([]byte(v.AsString())):
		// A reproducer can make these from the secret, and so need not show any of it.
		others = Texts(append(phrases.Choices(t.Field.Description), v.AsString()+"plumb", v.AsString()+"1"))
	case v.Type() == cty.String:
		others = slices.Concat(Texts(phrases.Choices(t.Field.Description)), Texts(altered(v.AsString())), Hinted(t.Shape, t.Field.Name))
	}
	return slices.DeleteFunc(others, t.Value().RawEquals)
}

var (
	hostname = regexp.MustCompile(`(?i)^[\w-]+(\.[\w-]+)*\.[a-z]{2,}\.?$`)
	lastRun  = regexp.MustCompile(`\d{1,9}(\D*)$`)
)

// altered changes a text and keeps its form. A host stays inside its domain, and a file in its directory.
func altered(text string) []string {
	var object map[string]json.RawMessage
	address, _, _ := strings.Cut(text, "/")
	_, notAddress := netip.ParseAddr(address)
	switch {
	case json.Unmarshal([]byte(text), &object) == nil && object != nil:
		object["plumb"] = json.RawMessage("1")
		extended, _ := json.Marshal(object)
		return []string{string(extended)}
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

// Holding returns strings that have a marker in them, those of the form of text first.
func Holding(text, marker string) []cty.Value {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &object) == nil && object != nil {
		object["plumb"], _ = json.Marshal(marker)
		extended, _ := json.Marshal(object)
		return Texts([]string{string(extended)})
	}
	all := []string{text + marker, marker, marker + text, marker + "Aa1!", strings.ToUpper(marker), base64.StdEncoding.EncodeToString([]byte(marker))}
	if len(text) > len(marker) {
		all = append(all, text[:len(text)-len(marker)]+marker) // for a fixed length
	}
	return Texts(slices.DeleteFunc(all, func(held string) bool { return !utf8.ValidString(held) }))
}

// Respellings returns a string in other letter case or, if it is JSON, in other layouts.
func Respellings(t *values.Tree) []cty.Value {
	if t.Value().IsNull() || t.Value().Type() != cty.String {
		return nil
	}
	text := t.Value().AsString()
	spellings := layouts(text)
	if spellings == nil {
		start := strings.LastIndexAny(text, `/\`) + 1 // another directory would be another place
		if strings.Contains(text, "://") {
			start = 0
		}
		spellings = []string{text[:start] + strings.ToUpper(text[start:]), text[:start] + strings.ToLower(text[start:])}
	}
	return Texts(slices.DeleteFunc(slices.Compact(spellings), func(other string) bool { return other == text }))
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

// Zero returns the empty string, the number zero, or a collection or object with as little as its schema allows.
func Zero(s values.Shape) *values.Tree {
	switch {
	case s.Type == cty.String:
		return values.From(s, cty.StringVal(""))
	case s.Type == cty.Number:
		return values.From(s, cty.Zero)
	case s.IsCollection() && !s.IsBlock():
		return values.Empty(s)
	}
	return nil
}
