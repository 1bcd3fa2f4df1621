package generate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

var (
	numberText  = regexp.MustCompile(`(?:^|[\s(\[=<>:-])(-?\d{1,15}(?:\.\d+)?)\b`)
	anchored    = regexp.MustCompile(`\^\S+\$`)
	placeholder = regexp.MustCompile(`<[^<>]+>|\{\{?[^{}]+\}\}?|\[\w+\]`)
	legacyPath  = regexp.MustCompile(`(?:\w+\.\d+\.)+\w+`)
)

const maxNumbers, maxLength = 6, 4096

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

// hints returns the values that a text suggests in place of the current one, the likeliest first.
func hints(text string, current cty.Value) []cty.Value {
	if !ctyvalue.IsPresent(current) {
		return nil
	}
	switch current.Type() {
	case cty.Bool:
		return []cty.Value{current.Not()}
	case cty.Number:
		stated := numbersIn(text)
		for _, n := range slices.Clone(stated) {
			stated = append(stated, n+1, n-1) // a bound may be exclusive
		}
		return Numbers(stated...)
	case cty.String:
		return Strings(stringHints(text, current.AsString())...)
	}
	return nil
}

// stringHints reads choices, patterns, lengths, examples, prefixes and suffixes, and the names of formats.
func stringHints(text, current string) []string {
	found := phrases.Choices(text)
	if len(found) > 1 && !anchored.MatchString(text) {
		return found[:min(len(found), 3)]
	}
	text = legacyPath.ReplaceAllString(text, "it") // whose names and numbers would pass for found
	patterns := anchored.FindAllString(text, 2)
	for _, match := range phrases.Pattern.FindAllStringSubmatch(text, 2) {
		pattern, err := strconv.Unquote(match[1])
		if err != nil {
			pattern = strings.Trim(match[1], "\"'`/,")
		}
		patterns = slices.Insert(patterns, 0, pattern)
	}
	for _, pattern := range patterns {
		found = append(found, matching(pattern)...)
	}
	if phrases.AboutLength.MatchString(text) {
		found = append(found, resized(current, numbersIn(text))...)
	}
	for _, match := range phrases.Example.FindAllStringSubmatch(text, 2) {
		found = append(found, placeholder.ReplaceAllString(strings.TrimSuffix(match[1], "."), "example"))
	}
	for _, match := range phrases.Affix.FindAllStringSubmatch(text, 2) {
		// A plain word is prose, as in "start with a letter".
		part := strings.TrimSuffix(match[3], ".")
		if match[2] == "" && !strings.ContainsAny(part, "-/:._@") || strings.Contains(current, part) {
			continue
		}
		switch strings.ToLower(match[1]) {
		case "end", "suffix":
			found = append(found, current+part)
		case "contain", "include":
			found = append(found, current+part+current)
		default:
			found = append(found, part+current, part+"12345678", part+"0123456789abcdef0")
		}
	}
	return append(found, phrases.Formats(text)...)
}

// resized returns a text cut or padded to each length.
func resized(text string, lengths []float64) []string {
	var all []string
	for _, n := range lengths {
		if n > 0 && n <= maxLength {
			all = append(all, (text + strings.Repeat("a", int(n)))[:int(n)])
		}
	}
	return all
}

// Described returns the values of a scalar that descriptions single out, as a rule may depend on them:
// the words that its own quotes or the numbers that it states, and what those around it say after its name.
func (g *Generator) Described(path values.Path) []cty.Value {
	field := g.root.At(path).Field
	var said string
	for n := range path {
		for _, description := range descriptions(g.root.At(path[:n]).Object) {
			if _, after, named := strings.Cut(description, field.Name); named && description != field.Description {
				sentence, _, _ := strings.Cut(strings.TrimLeft(after, "`\"'"), ". ")
				said = phrases.Clip(sentence, 60) + "\n" + said
			}
		}
	}
	if field.Type == cty.Number {
		return Numbers(append(numbersIn(field.Description+"\n"+said), 0, 2, 100)...)
	}
	return Strings(append(phrases.Quoted(field.Description), comparands(said)...)...)
}

func descriptions(o *schema.Object) []string {
	if o == nil {
		return nil
	}
	all := []string{o.Description}
	for _, f := range o.Fields {
		all = append(all, f.Description)
	}
	return all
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
		return Numbers(2, 0, 10, 100, 60, 1024, 3600, 65000, 0.5)
	}
	plain := []string{"example", "example2", "EXAMPLE", "1", "Example-Value-0123456789", "a", "example/example", "example:example", "example-0123456789abcdef0"}
	all := Strings(append(plain, phrases.AllFormats()...)...)
	if ty == cty.DynamicPseudoType {
		all = slices.Insert(all, 0, cty.ObjectVal(map[string]cty.Value{"a": all[0]}), cty.TupleVal(all[:1]), cty.NumberIntVal(1), cty.True)
	}
	return all
}

// Strings returns texts as values.
func Strings(texts ...string) []cty.Value {
	all := make([]cty.Value, len(texts))
	for i, text := range texts {
		all[i] = cty.StringVal(strings.ToValidUTF8(text, ""))
	}
	return all
}

// Numbers returns numbers as values, each as Terraform would read its shortest spelling.
func Numbers(numbers ...float64) []cty.Value {
	all := make([]cty.Value, len(numbers))
	for i, n := range numbers {
		all[i] = cty.MustParseNumberVal(strconv.FormatFloat(n, 'f', -1, 64))
	}
	return all
}
