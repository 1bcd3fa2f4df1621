package registrydocs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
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
	// verbatim is a code span or an address. Markdown shows each character of both, escapes too.
	verbatim   = regexp.MustCompile("`[^`]+`|https?://[^\\s<>`]*[\\pL\\pN/]")
	listMarker = regexp.MustCompile(`^(\d*)([-+.)])`)
	// blockStart is Markdown that means something only at the start of a line.
	blockStart      = regexp.MustCompile("^(```|~~~|[|>]|[-~!]> |#+ |[-+*] |\\d+[.)] )")
	blankLines      = regexp.MustCompile(`\n\s*\n`)
	innerUnderscore = regexp.MustCompile(`([\pL\pN])\\_([\pL\pN])`)
	unfinished      = regexp.MustCompile("[\\pL\\pN`]$")
)

// prose returns a description as Markdown.
func prose(docs schema.Docs) string {
	if docs.Markdown {
		return clean(docs.Description)
	}
	paragraphs := blankLines.Split(clean(docs.Description), -1)
	for i, paragraph := range paragraphs {
		paragraphs[i] = plainParagraph(paragraph)
	}
	return strings.Join(paragraphs, "\n\n")
}

// plainParagraph returns one line that reads as the text.
func plainParagraph(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	var line strings.Builder
	done := 0
	for _, at := range verbatim.FindAllStringIndex(text, -1) {
		kept := text[at[0]:at[1]]
		if kept[0] != '`' {
			kept = "<" + kept + ">"
		}
		line.WriteString(escape(text[done:at[0]]) + kept)
		done = at[1]
	}
	return listMarker.ReplaceAllString(line.String()+escape(text[done:]), `$1\$2`)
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

// escape returns text within a line as Markdown. An underscore within a word means nothing, and stays bare.
func escape(text string) string {
	return innerUnderscore.ReplaceAllString(attrtree.EscapeMarkdown(text), "${1}_$2")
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
	lines := strings.Split(attrtree.Code(name)+" ("+escape(notes)+") "+about, "\n")
	lines[0] = marker + strings.TrimSpace(lines[0])
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", len(marker)) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
