package values

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var (
	lastWord = regexp.MustCompile(`[0-9A-Za-z]+$`)
	counter  = regexp.MustCompile(`^[0-9]{1,4}$`)
)

// OtherIdentifier returns a string or number of the same form, which no object is likely to have. There is
// none for what may be a host or a URL, since a provider must not be sent elsewhere with its credentials.
func OtherIdentifier(v cty.Value) (cty.Value, bool) {
	switch {
	case v.IsNull() || !v.IsKnown():
		return v, false
	case v.Type() == cty.Number:
		return v.Add(cty.NumberIntVal(7919)), true
	case v.Type() != cty.String:
		return v, false
	}
	text := v.AsString()
	word := lastWord.FindString(text)
	switch {
	case word == "" || strings.ContainsAny(text, ".:") && (text[0] != '/' || strings.HasPrefix(text, "//")):
		return v, false
	case counter.MatchString(word): // its neighbours exist
		return cty.StringVal(text + "7919"), true
	}
	changed := []byte(text)
	for i := len(text) - min(len(word), 6); i < len(text); i++ {
		for _, class := range []string{"0123456789", "abcdef", "ABCDEF", "ghijklmnopqrstuvwxyz", "GHIJKLMNOPQRSTUVWXYZ"} {
			if at := strings.IndexByte(class, text[i]); at >= 0 {
				changed[i] = class[(at+3)%len(class)]
			}
		}
	}
	return cty.StringVal(string(changed)), true
}
