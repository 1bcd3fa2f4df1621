// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// maxEdits is the most that a typing mistake is taken to differ by.
const maxEdits = 2

// Closest returns ` Did you mean "x"?` for the candidate nearest to given, or "" if none is near.
// Case does not count, and the order of the candidates does not matter.
func Closest(given string, candidates []string) string {
	folded, length := strings.ToLower(given), utf8.RuneCountInString(given)
	// Any name is two edits from any other name of two letters.
	best, fewest := "", min(maxEdits, length-1)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; candidate == given || max(gap, -gap) > fewest {
			continue
		}
		edits := levenshtein.Distance(folded, strings.ToLower(candidate), nil)
		if edits < fewest || edits == fewest && (best == "" || candidate < best) {
			best, fewest = candidate, edits
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
}
