// Package identifier guesses how a resource type identifies its objects. No schema says so.
package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Attribute returns the attribute that identifies an object: id, or else one that the provider sets and
// whose name ends in "id", or else name. It is empty if the type has none of them.
func Attribute(o *schema.Object) (name string) {
	for _, f := range o.Fields {
		if f.Type != cty.String && f.Type != cty.Number || f.Sensitive {
			continue
		}
		if f.Name == "id" {
			return f.Name
		}
		if f.IsReadOnly() && strings.HasSuffix(f.Name, "id") || name == "" && f.Name == "name" {
			name = f.Name
		}
	}
	return name
}

// Of returns the value of an object's Attribute, or "".
func Of(o *schema.Object, object cty.Value) string {
	name := Attribute(o)
	if name == "" || object.Type() == cty.NilType || !ctyvalue.IsPresent(object) {
		return ""
	}
	return ctyvalue.Text(object.GetAttr(name))
}

// HasWord reports whether a text has a word, in any letter case, with no letter or digit beside it.
func HasWord(text, word string) bool {
	text, word = strings.ToLower(text), strings.ToLower(word)
	isInWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i := range len(text) {
		rest, found := strings.CutPrefix(text[i:], word)
		if found && !isInWord(utf8.DecodeLastRuneInString(text[:i])) && !isInWord(utf8.DecodeRuneInString(rest)) {
			return word != ""
		}
	}
	return false
}
