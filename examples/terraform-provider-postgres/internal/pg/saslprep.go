package pg

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xdg-go/stringprep"
	"golang.org/x/text/unicode/norm"
)

// prepare returns the text that PostgreSQL and libpq hash for a password. Their SASLprep differs from
// the libraries' in three ways. U+200B becomes a space. The checks look at the text before it is
// normalised. A password that fails them, or of which nothing is left, is taken as it is.
func prepare(password string) string {
	mapped := []rune(strings.Map(mapRune, password))
	if !utf8.ValidString(password) || len(mapped) == 0 || slices.ContainsFunc(mapped, isProhibited) || !hasOneDirection(mapped) {
		return password
	}
	return string(compose(decompose(mapped)))
}

// todoSoftHyphen is Mongolian. RFC 3454 has it in table B.1, and the library does not.
const todoSoftHyphen = '\u1806'

func mapRune(r rune) rune {
	_, dropped := stringprep.TableB1.Map(r)
	switch {
	case stringprep.TableC1_2.Contains(r):
		return ' '
	case dropped, r == todoSoftHyphen:
		return -1
	}
	return r
}

// isProhibited is also true of a character that Unicode 3.2 lacked.
func isProhibited(r rune) bool {
	return slices.ContainsFunc(stringprep.SASLprep.Prohibits, func(table stringprep.Set) bool { return table.Contains(r) })
}

// hasOneDirection reports whether a text with a right-to-left letter starts and ends with one, and has no left-to-right letter.
func hasOneDirection(text []rune) bool {
	rightToLeft, leftToRight := stringprep.TableD1.Contains, stringprep.TableD2.Contains
	return !slices.ContainsFunc(text, rightToLeft) ||
		rightToLeft(text[0]) && rightToLeft(text[len(text)-1]) && !slices.ContainsFunc(text, leftToRight)
}

// decompose and compose make NFKC, a character at a time. Given a whole text, package norm would
// put a U+034F after every 30 combining marks, which PostgreSQL does not.
func decompose(text []rune) (parts []rune) {
	for _, r := range text {
		parts = append(parts, []rune(norm.NFKD.String(string(r)))...)
	}
	marks := 0 // where the current run of combining marks starts
	for i := range len(parts) + 1 {
		if i == len(parts) || combiningClass(parts[i]) == 0 {
			slices.SortStableFunc(parts[marks:i], func(a, b rune) int { return cmp.Compare(combiningClass(a), combiningClass(b)) })
			marks = i + 1
		}
	}
	return parts
}

func compose(parts []rune) (text []rune) {
	base := -1 // the last character that is no combining mark
	for _, r := range parts {
		last := len(text) - 1
		if base >= 0 && (base == last || combiningClass(text[last]) < combiningClass(r)) {
			if joined := []rune(norm.NFC.String(string([]rune{text[base], r}))); len(joined) == 1 {
				text[base] = joined[0]
				continue
			}
		}
		if combiningClass(r) == 0 {
			base = len(text)
		}
		text = append(text, r)
	}
	return text
}

func combiningClass(r rune) uint8 { return norm.NFD.PropertiesString(string(r)).CCC() }
