package model

import (
	"regexp"
	"strings"

	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// maxDescription keeps the chapters that some documents have in a description out of schemas and pages.
const maxDescription = 1500

var (
	// invisible finds control characters, and those that reorder text.
	invisible = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}\x{feff}]`)
	// definition finds what gives a link or an image in reference style its address. With a space, it is plain text.
	definition = regexp.MustCompile(`(?m)^([ \t>*+\d.)-]*\[[^\[\]]+)\]:`)
	// link finds a link or an image, with its text and its address as groups.
	link = regexp.MustCompile(`!*\[([^\[\]]*)\]\(([^()]*(?:\([^()]*\))?[^()]*)\)`)
	// linkEnd finds what would end any other link, and in its group the address of a plain one to the web.
	linkEnd = regexp.MustCompile(`\]\((https?://(?:[^\s()\x60]|\([^\s()\x60]*\))*\))?`)
	image   = regexp.MustCompile(`!+\[`)
)

// description returns a text of the document as Markdown that shows no image and no HTML, and links only to the web.
func description(text string) string {
	text = strings.TrimSpace(invisible.ReplaceAllString(strings.ToValidUTF8(text, ""), ""))
	if len(text) > maxDescription {
		text = strings.ToValidUTF8(text[:maxDescription], "")
		if end := max(strings.LastIndex(text, "\n\n"), strings.LastIndex(text, ". ")+1); end > 0 {
			text = text[:end]
		}
	}
	text = link.ReplaceAllStringFunc(text, func(whole string) string {
		parts := link.FindStringSubmatch(whole)
		if strings.HasPrefix(parts[2], "https://") || strings.HasPrefix(parts[2], "http://") {
			return whole
		}
		return parts[1]
	})
	text = linkEnd.ReplaceAllStringFunc(text, func(end string) string {
		if end == "](" {
			return "] ("
		}
		return end
	})
	return gosource.Markdown(definition.ReplaceAllString(image.ReplaceAllString(text, "["), "$1] :"))
}
