package gosource

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// markup has three groups: backticks, an address, and what Markdown would swallow, as in <name> or
	// projects/*/keys/*, or take for a fence. The rest is passed over: authors put links, bold text and lists
	// into plain descriptions on purpose.
	markup = regexp.MustCompile("(`+)|" + `<https?://[^\s<>\x60]*>|((?:https?://|ftp://|www\.)\S*)|\*\*|[<*]\s|([<*\\]|\b_+|~~~+)`)
	// inAddress has no backslash before a tag or a backtick, since a link that is made of the address would take it in.
	inAddress = strings.NewReplacer("<", "&lt;", "`", "&#96;", "**", "**", "*", `\*`, `\`, `\\`)
	// heading is a line that Markdown would take for one, or for its underline.
	heading = regexp.MustCompile(`^(#|[-=]+$)`)
	// sourceIndent is what a text in a Go raw string picks up, and which would make code of it.
	sourceIndent = regexp.MustCompile(`^( *\t| {4})[ \t]*`)
	fenceStart   = regexp.MustCompile("^([ \t]*)(```+)[^`]*$")
	backticks    = regexp.MustCompile("`+")
	anyCharacter = regexp.MustCompile(`.`)
	lineEnd      = regexp.MustCompile(`\r\n?|\n`)
)

// Markdown returns a description as Markdown that loses none of its text, and has no HTML. Unlike a page, this is
// source that people read, so as little as possible is escaped.
//
// Code is left as it is, so Markdown must see code exactly where this function does. That is why a fence moves to the
// margin, where no list can end it early, and why each backtick that is not known to mark code is escaped.
func Markdown(text string) string {
	var result []string
	for lines := lineEnd.Split(strings.TrimSpace(text), -1); len(lines) > 0; {
		block := codeBlock(lines)
		if block == nil {
			block = []string{escapeLine(sourceIndent.ReplaceAllString(lines[0], ""))}
		}
		result, lines = append(result, block...), lines[len(block):]
	}
	return strings.Join(result, "\n")
}

// codeBlock returns the fenced block with which the lines start, without its indentation, or nil.
func codeBlock(lines []string) (block []string) {
	start := fenceStart.FindStringSubmatch(lines[0])
	if start == nil {
		return nil
	}
	indent, fence := start[1], start[2]
	length := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), fence) })
	if length == 0 || strings.Trim(lines[length], " \t`") != "" {
		return nil
	}
	for _, line := range lines[:length] {
		block = append(block, strings.TrimPrefix(line, indent))
	}
	return append(block, fence)
}

func escapeLine(line string) string {
	mark := heading.FindString(line)
	result, line := escapeEach(mark), line[len(mark):]
	for at := markup.FindStringSubmatchIndex(line); at != nil; at = markup.FindStringSubmatchIndex(line) {
		found := line[at[0]:at[1]]
		written := found
		switch {
		case at[2] >= 0 && codeSpan(line[at[0]:]) != "":
			found = codeSpan(line[at[0]:])
			written = found
		case at[2] >= 0 || at[6] >= 0:
			written = escapeEach(found)
		case at[4] >= 0:
			written = inAddress.Replace(found)
		}
		result, line = result+line[:at[0]]+written, line[at[0]+len(found):]
	}
	return result + line
}

// codeSpan returns the code with which a text starts, or nothing. A table would cut code at a bar.
func codeSpan(text string) string {
	runs := backticks.FindAllStringIndex(text, -1)
	for i, run := range runs {
		if code := text[:run[1]]; i > 0 && run[1]-run[0] == runs[0][1] && (!strings.Contains(code, "|") || !strings.Contains(code, "<")) {
			return code
		}
	}
	return ""
}

func escapeEach(text string) string { return anyCharacter.ReplaceAllString(text, `\$0`) }
