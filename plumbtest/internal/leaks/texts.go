package leaks

import (
	"encoding/base64"
	"encoding/json"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shortestMixed = 6  // of letters and other characters
	shortestPlain = 11 // of letters alone, or without any
	shortestLong  = 12 // which counts even inside a word
	deepestCoding = 4
)

// distinctive reports whether a value is unlikely to turn up by chance, as "default" or "8080" would.
func distinctive(value string) bool {
	length := utf8.RuneCountInString(value)
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	return length >= shortestPlain || mixed && length >= shortestMixed
}

// holds reports whether a text has the value. A short one must stand alone: "user-1" is not in "user-12".
func holds(text, value string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; ; from++ {
		i := strings.Index(text[from:], value)
		if i < 0 {
			return false
		}
		from += i
		if len(value) >= shortestLong || !inWord(utf8.DecodeLastRuneInString(text[:from])) && !inWord(utf8.DecodeRuneInString(text[from+len(value):])) {
			return true
		}
	}
}

// readings returns a text, and what it says as JSON, base64 or part of a URL. The framework's private
// state is JSON in base64 in JSON.
func readings(text string, depth int) []string {
	if len(text) < shortestMixed {
		return nil
	}
	all := []string{text}
	if depth == deepestCoding {
		return all
	}
	for _, inner := range stringsIn([]byte(text)) {
		all = append(all, readings(inner, depth+1)...)
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		all = append(all, readings(string(decoded), depth+1)...)
	}
	for _, unescape := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape} {
		if decoded, err := unescape(text); err == nil && decoded != text {
			all = append(all, decoded)
		}
	}
	return all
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
