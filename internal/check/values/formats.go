package values

import (
	"strings"

	"github.com/plumb-tf/plumb/internal/check/phrases"
)

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// Formats returns well-formed strings for each format that a name or a text mentions.
func Formats(text string) []string {
	text = wordBreaks.Replace(strings.ToLower(text))
	var samples []string
	for _, format := range phrases.Formats {
		if format.Words.MatchString(text) {
			samples = append(samples, format.Samples...)
		}
	}
	return samples
}

// AllFormats returns a well-formed string or more of every format.
func AllFormats() []string {
	var samples []string
	for _, format := range phrases.Formats {
		samples = append(samples, format.Samples...)
	}
	return samples
}
