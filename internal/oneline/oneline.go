// Package oneline makes a text from outside fit in one line of a report.
package oneline

import (
	"strings"
	"unicode"
)

// Of returns a text with one space for each run of white space and control characters. It can then
// neither start a block in Markdown nor steer a terminal.
func Of(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) || r == ' ' }), " ")
}

// Cut is [Of], with an ellipsis in the place of all that follows the first limit bytes.
func Cut(text string, limit int) string {
	text = Of(text)
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
