package gosource

import (
	"regexp"
	"strings"
)

var (
	// markup finds in its groups what Markdown would swallow, as in <name> or projects/*/keys/*, or take for a
	// heading or for a code block without end. The rest is passed over: authors put code, links, bold text
	// and lists into plain descriptions on purpose.
	markup = regexp.MustCompile("(?m)```(?s:.*?)```|(```+)|`[^`\n]*`|" + `<?https?://[^\s<>*\\]+|\*\*|[<*\\]\s|([<*\\]|\b_+|^#|^[-=]+$)`)
	// sourceIndent is what a text in a Go raw string picks up, and which would make code of it.
	sourceIndent = regexp.MustCompile(`(?m)^( *\t| {4})[ \t]*`)
)

// Markdown returns a description as Markdown that loses none of its text. Unlike a page, this is source
// that people read, so as little as possible is escaped.
func Markdown(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "```") {
		text = sourceIndent.ReplaceAllString(text, "")
	}
	var b strings.Builder
	done := 0
	for _, at := range markup.FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 || at[4] >= 0 {
			b.WriteString(text[done:at[0]] + `\` + strings.Join(strings.Split(text[at[0]:at[1]], ""), `\`))
			done = at[1]
		}
	}
	return b.String() + text[done:]
}
