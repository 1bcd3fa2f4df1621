package offline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

var (
	numberText  = regexp.MustCompile(`(?:^|[\s(\[=<>:-])(-?\d{1,15}(?:\.\d+)?)\b`)
	anchored    = regexp.MustCompile(`\^\S+\$`)
	placeholder = regexp.MustCompile(`<[^<>]+>|\{\{?[^{}]+\}\}?|\[\w+\]`)
	legacyPath  = regexp.MustCompile(`(?:\w+\.\d+\.)+\w+`)
)

const (
	maxNumbers = 6
	maxLength  = 4096
)

// numbersIn returns the numbers that a text states.
func numbersIn(text string) []float64 {
	var numbers []float64
	for _, match := range numberText.FindAllStringSubmatch(text, maxNumbers) {
		if n, err := strconv.ParseFloat(match[1], 64); err == nil && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// hinted returns the values that a text suggests in place of the current one, the likeliest first.
func hinted(text string, current cty.Value) []cty.Value {
	switch current.Type() {
	case cty.Bool:
		return []cty.Value{current.Not()}
	case cty.Number:
		stated := numbersIn(text)
		for _, n := range slices.Clone(stated) {
			stated = append(stated, n+1, n-1)
		}
		return numberValues(stated...)
	case cty.String:
		return stringValues(hintedStrings(text, current.AsString())...)
	}
	return nil
}

func hintedStrings(text, current string) []string {
	if choices := phrases.Choices(text); len(choices) > 1 && !anchored.MatchString(text) {
		return choices[:min(len(choices), 3)]
	}
	hints := phrases.Choices(text)
	text = legacyPath.ReplaceAllString(text, "it") // whose names and numbers would pass for hints
	patterns := anchored.FindAllString(text, 2)
	for _, match := range phrases.Pattern.FindAllStringSubmatch(text, 2) {
		pattern, err := strconv.Unquote(match[1])
		if err != nil {
			pattern = strings.Trim(match[1], "\"'`/,")
		}
		patterns = slices.Insert(patterns, 0, pattern)
	}
	for _, pattern := range patterns {
		hints = append(hints, values.Matching(pattern)...)
	}
	if phrases.AboutLength.MatchString(text) {
		for _, n := range numbersIn(text) {
			if n > 0 && n <= maxLength {
				hints = append(hints, (current + strings.Repeat("a", int(n)))[:int(n)])
			}
		}
	}
	for _, match := range phrases.Example.FindAllStringSubmatch(text, 2) {
		hints = append(hints, placeholder.ReplaceAllString(strings.TrimSuffix(match[1], "."), "example"))
	}
	for _, match := range phrases.Affix.FindAllStringSubmatch(text, 2) {
		// A plain word is prose, as in "start with a letter".
		part := strings.TrimSuffix(match[3], ".")
		if match[2] == "" && !strings.ContainsAny(part, "-/:._@") || strings.Contains(current, part) {
			continue
		}
		switch strings.ToLower(match[1]) {
		case "end", "suffix":
			hints = append(hints, current+part)
		case "contain", "include":
			hints = append(hints, current+part+current)
		default:
			hints = append(hints, part+current, part+"12345678", part+"0123456789abcdef0")
		}
	}
	return append(hints, phrases.Formats(text)...)
}

// comparands returns the words that a text may be comparing an attribute with, as in "when mode is tls".
func comparands(text string) []string {
	words := phrases.Quoted(text)
	for _, match := range phrases.Comparand.FindAllStringSubmatch(text, 6) {
		if !slices.Contains(words, match[1]) && !slices.Contains(phrases.Fillers, strings.ToLower(match[1])) {
			words = append(words, match[1])
		}
	}
	return words
}

// fallbacks returns values to try when nothing hints at one.
func fallbacks(ty cty.Type) []cty.Value {
	switch ty {
	case cty.Bool:
		return []cty.Value{cty.True, cty.False}
	case cty.Number:
		return numberValues(2, 0, 10, 100, 60, 1024, 3600, 65000, 0.5)
	}
	plain := []string{"example", "example2", "EXAMPLE", "1", "Example-Value-0123456789", "a", "example/example", "example:example", "example-0123456789abcdef0"}
	all := stringValues(append(plain, phrases.AllFormats()...)...)
	if ty == cty.DynamicPseudoType {
		all = slices.Insert(all, 0, cty.ObjectVal(map[string]cty.Value{"a": all[0]}), cty.TupleVal(all[:1]), cty.NumberIntVal(1), cty.True)
	}
	return all
}

func stringValues(texts ...string) []cty.Value {
	all := make([]cty.Value, len(texts))
	for i, text := range texts {
		all[i] = cty.StringVal(strings.ToValidUTF8(text, ""))
	}
	return all
}

func numberValues(numbers ...float64) []cty.Value {
	all := make([]cty.Value, len(numbers))
	for i, n := range numbers {
		all[i] = cty.MustParseNumberVal(strconv.FormatFloat(n, 'f', -1, 64))
	}
	return all
}
