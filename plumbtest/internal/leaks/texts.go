package leaks

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shortestMixed = 6  // of letters and other characters
	shortestPlain = 11 // of letters alone, or without any
)

// distinctive reports whether a value is unlikely to turn up by chance, as "default" or "8080" would.
func distinctive(value string) bool {
	length := utf8.RuneCountInString(value)
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	return length >= shortestPlain || mixed && length >= shortestMixed
}

// stringsIn yields the strings of a JSON document and the keys below its top, each with the names that lead to it.
func stringsIn(document []byte) iter.Seq2[string, string] {
	return func(yield func(names, text string) bool) {
		var walk func(v any, names string) bool
		walk = func(v any, names string) bool {
			switch v := v.(type) {
			case string:
				return yield(names, v)
			case []any:
				return !slices.ContainsFunc(v, func(element any) bool { return !walk(element, names) })
			case map[string]any:
				return !slices.ContainsFunc(slices.Sorted(maps.Keys(v)), func(key string) bool {
					return names != "" && !yield(names, key) || !walk(v[key], strings.TrimPrefix(names+"."+key, "."))
				})
			}
			return true
		}
		var decoded any
		if json.Unmarshal(document, &decoded) == nil {
			walk(decoded, "")
		}
	}
}
