package registrydocs

import (
	"regexp"
	"slices"
	"strings"

	markdown "github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/schema"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// clean removes the differences between editors.
func clean(text string) string {
	return strings.TrimSpace(lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")))
}

func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + code + "\n" + fence
}

var (
	// markup finds in its groups what Markdown would swallow, as in <name> or projects/*/keys/*, or take for a
	// heading or for a code block without end. The rest is passed over: authors put code, links, bold text
	// and lists into plain descriptions on purpose.
	markup = regexp.MustCompile("(?m)```(?s:.*?)```|(```+)|`[^`]*`|" + `<?https?://[^\s<>*\\]+|\*\*|[<*\\]\s|([<*\\]|\b_+|^#|^[-=]+$)`)
	// sourceIndent is what a text in a Go raw string picks up, and which would make code of it.
	sourceIndent = regexp.MustCompile(`(?m)^( *\t| {4})[ \t]*`)
	// blockStart is Markdown that means something only at the start of a line.
	blockStart      = regexp.MustCompile("^(```|~~~|[|>]|[-~!]> |#+ |[-+*] |\\d+[.)] )")
	blankLines      = regexp.MustCompile(`\n\s*\n`)
	innerUnderscore = regexp.MustCompile(`([\pL\pN])\\_([\pL\pN])`)
	unfinished      = regexp.MustCompile("[\\pL\\pN`]$")
)

// Markdown returns a description as Markdown in which none of a plain one's text is lost.
func Markdown(docs schema.Docs) string {
	text := strings.TrimSpace(docs.Description)
	if docs.Markdown {
		return text
	}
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

// prose returns a description as a page has it.
func prose(docs schema.Docs) string {
	docs.Description = clean(docs.Description)
	return Markdown(docs)
}

// lead returns the first paragraph of prose on one line, passing over a note or a heading before it.
func lead(description string) string {
	paragraphs := blankLines.Split(clean(description), -1)
	first := slices.IndexFunc(paragraphs, func(paragraph string) bool { return !blockStart.MatchString(paragraph) })
	return strings.Join(strings.Fields(paragraphs[max(first, 0)]), " ")
}

func deprecation(docs schema.Docs) string {
	return strings.TrimSpace("**Deprecated.** " + prose(schema.Docs{Description: docs.DeprecationMessage}))
}

// escape returns a name or a type as Markdown. An underscore within a word means nothing, and stays bare.
func escape(text string) string {
	return innerUnderscore.ReplaceAllString(markdown.EscapeMarkdown(text), "${1}_$2")
}

// follow adds a sentence to Markdown, which may end in a code block or a list if it has several lines.
func follow(text, sentence string) string {
	if strings.Contains(text, "\n") {
		return text + "\n\n" + sentence
	}
	return strings.TrimSpace(unfinished.ReplaceAllString(text, "$0.") + " " + sentence)
}

// item returns an entry of a list. Its later lines are indented, so that they stay within it.
func item(marker, name, notes, about string) string {
	if blockStart.MatchString(about) {
		about = "\n\n" + about
	}
	lines := strings.Split(markdown.Code(name)+" ("+escape(notes)+") "+about, "\n")
	lines[0] = marker + strings.TrimSpace(lines[0])
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", len(marker)) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
