package generate

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// matching returns a short and a longer string that match a regular expression, if it can.
func matching(pattern string) []string {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	parsed, _ := syntax.Parse(pattern, syntax.Perl)
	var matches []string
	for _, repeats := range []int{1, 8} {
		var text strings.Builder
		spell(&text, parsed, repeats)
		if compiled.MatchString(text.String()) {
			matches = append(matches, text.String())
		}
	}
	return slices.Compact(matches)
}

// spell writes one match of an expression, with so many repeats at its outermost stars.
func spell(text *strings.Builder, re *syntax.Regexp, repeats int) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		text.WriteString(string(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteByte('a')
	case syntax.OpCharClass:
		text.WriteRune(plainestRune(re.Rune))
	case syntax.OpAlternate:
		// The first alternative is often ^$, for a value that may be left empty.
		for i, start := 0, text.Len(); i < len(re.Sub) && text.Len() == start; i++ {
			spell(text, re.Sub[i], repeats)
		}
		return
	case syntax.OpQuest:
		times = 0
	case syntax.OpStar, syntax.OpPlus:
		times, repeats = repeats, 1
	case syntax.OpRepeat:
		times = max(re.Min, repeats)
		if re.Max >= 0 {
			times = min(times, re.Max)
		}
		repeats = 1
	}
	for ; times > 0 && text.Len() < maxLength; times-- {
		for _, sub := range re.Sub {
			spell(text, sub, repeats)
		}
	}
}

// plainestRune chooses from a class, which is given as pairs of bounds.
func plainestRune(bounds []rune) rune {
	for _, r := range "a1A" {
		for pair := range slices.Chunk(bounds, 2) {
			if pair[0] <= r && r <= pair[1] {
				return r
			}
		}
	}
	if len(bounds) == 0 {
		return 'a'
	}
	return bounds[0]
}
