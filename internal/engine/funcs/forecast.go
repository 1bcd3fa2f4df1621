package funcs

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/budget"
)

// forecastFor says how much a call may allocate, given the size of its arguments. Most functions need
// no more than a copy of those. The ones that repeat text check their own results against maxText.
func forecastFor(name string, args []cty.Value) func(budget.Size) budget.Size {
	pieces := func(count int) func(budget.Size) budget.Size {
		const valuesForEach = 3 // a decoded value, its type, and what the parser holds meanwhile
		return func(given budget.Size) budget.Size {
			return given.Plus(budget.Size{Values: valuesForEach * int64(count)})
		}
	}
	switch name {
	case "jsonencode", "yamlencode", "format", "formatlist", "urlencode", "encode_tfvars", "encode_expr", "textencodebase64":
		return asText
	case "split":
		return pieces(strings.Count(textOf(args[1]), textOf(args[0])))
	case "regexall":
		return pieces(countMatches(textOf(args[0]), textOf(args[1])))
	case "jsondecode", "yamldecode", "csvdecode", "decode_tfvars":
		text := textOf(args[0])
		return pieces(strings.Count(text, ",") + strings.Count(text, "\n") + strings.Count(text, "[") + 4*strings.Count(text, "{"))
	}
	return func(given budget.Size) budget.Size { return given }
}

// asText is the forecast for a function that writes its arguments to a growing buffer.
func asText(given budget.Size) budget.Size {
	return budget.Size{Values: given.Values, Text: 4 * given.Text}
}

func textOf(v cty.Value) string {
	v, _ = v.Unmark()
	if !ctyvalue.IsPlain(v, cty.String) {
		return ""
	}
	return v.AsString()
}

// countMatches estimates the number of matches and their groups. It searches only a long text.
func countMatches(pattern, text string) int {
	const many = 1 << 20
	if len(text) < many/16 {
		return len(text)
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return 0
	}
	matches := len(compiled.FindAllStringIndex(text, many))
	if matches == many {
		matches = len(text)
	}
	return matches * (1 + compiled.NumSubexp())
}
