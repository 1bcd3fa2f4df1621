package diff

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Count spells a number of things.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Visible escapes what a terminal would obey rather than show, line breaks included. Tabs stay.
func Visible(text string) string {
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isControl(r) && r != utf8.RuneError {
			quoted := addr.Quote(string(r))
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isControl also holds for a byte that is not UTF-8, which some terminals take for a control character.
func isControl(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\t'
	}
	return r == utf8.RuneError || unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

var templateUnescaper = strings.NewReplacer("$${", "${", "%%{", "%{")

// Quote spells a string for people to read. As in Terraform, what would start a template stays as it is.
func Quote(text string) string { return templateUnescaper.Replace(addr.Quote(text)) }

// Delimiter returns a word to end a heredoc, which none of its lines can be taken for.
func Delimiter(lines []string) string {
	var taken []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "EOT") {
			taken = append(taken, line)
		}
	}
	word := "EOT"
	for slices.Contains(taken, word) {
		word += "_"
	}
	return word
}

// Name spells an attribute's name, in quotes unless it is an identifier.
func Name(name string) string {
	for i, c := range []byte(name) {
		switch {
		case c >= utf8.RuneSelf && hclsyntax.ValidIdentifier(name) && !strings.ContainsFunc(name, isControl):
			return name
		case c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z':
		case i > 0 && (c == '-' || '0' <= c && c <= '9'):
		default:
			return Quote(name)
		}
	}
	if name == "" {
		return `""`
	}
	return name
}
