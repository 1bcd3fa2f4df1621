package phrases

import (
	"regexp"
	"slices"
	"strings"
)

var (
	bracketed = regexp.MustCompile(`^[\[({]([^\]})]*)[\]})]`)
	quoted    = regexp.MustCompile("\"([^\"\n]{0,200})\"|`([^`\n]{0,200})`|(?:^|[^\\w])'([^'\n]{0,200})'")
)

// Quoted returns what a text has in quotes or backticks.
func Quoted(text string) []string {
	var found []string
	for _, match := range quoted.FindAllStringSubmatch(text, -1) {
		if word := strings.Trim(match[1]+match[2]+match[3], `"\`); word != "" && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}

// Choices returns the values that a description or an error message lists as the allowed ones.
func Choices(text string) []string {
	for _, intro := range ChoicesIntro.FindAllStringIndex(text, -1) {
		list := text[intro[1]:]
		if end := ChoicesEnd.FindStringIndex(list); end != nil {
			list = list[:end[0]]
		}
		if words := splitList(strings.TrimSpace(list)); len(words) > 0 {
			return words
		}
	}
	return nil
}

func splitList(list string) []string {
	inner := bracketed.FindStringSubmatch(list)
	if inner != nil {
		list = inner[1]
	}
	if strings.IndexAny(strings.TrimLeft(list, "-* \n"), "\"'`") == 0 {
		return Quoted(list)
	}
	words := ChoicesSeparator.Split(list, -1)
	if inner != nil && len(words) == 1 {
		return strings.Fields(list)
	}
	if len(words) < 2 || slices.ContainsFunc(words, func(w string) bool { return w == "" || strings.ContainsAny(w, " \n") }) {
		return nil // prose
	}
	return words
}

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// Formats returns well-formed strings for each format that a name or a text mentions.
func Formats(text string) []string {
	text = wordBreaks.Replace(strings.ToLower(text))
	var samples []string
	for _, format := range formats {
		if format.Words.MatchString(text) {
			samples = append(samples, format.Samples...)
		}
	}
	return samples
}

// AllFormats returns a well-formed string or more of every format.
func AllFormats() []string {
	var samples []string
	for _, format := range formats {
		samples = append(samples, format.Samples...)
	}
	return samples
}

// Clip cuts a text that has more bytes than length.
func Clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "..."
}

// Synonyms returns the words that APIs take for the same as a text. They are in upper case if it is.
func Synonyms(text string) []string {
	for _, group := range synonyms {
		if slices.Contains(group, text) {
			return group
		}
		if text == strings.ToUpper(text) && slices.Contains(group, strings.ToLower(text)) {
			return strings.Split(strings.ToUpper(strings.Join(group, ",")), ",")
		}
	}
	return nil
}

// Qualified reports whether a description allows a name to have that of a scope, such as schema, and a
// separator before it: it shows the form, as in <schema>.<table>, or calls the name qualified.
func Qualified(description, scope, separator string) bool {
	plain := strings.NewReplacer("<", "", ">", "", "{", "", "}", "").Replace(strings.ToLower(description))
	shown := regexp.MustCompile(regexp.QuoteMeta(scope+separator) + `\w`)
	return shown.MatchString(plain) || QualifiedText.MatchString(plain)
}
