package value

import (
	"errors"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// errInvalidUTF8 is the fault of a string that Terraform cannot store.
var errInvalidUTF8 = errors.New("the text is not valid UTF-8; encode binary data first, as base64 for example")

// normalize returns s in Unicode NFC, as Terraform keeps every string and map key.
func normalize(s string) string {
	if isASCII(s) {
		return s
	}
	return norm.NFC.String(s)
}

// isASCII is much quicker than asking whether a short string is valid and normal, which it then is.
func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// ParseString returns s as a String, or errInvalidUTF8.
func ParseString(s string) (Value, error) {
	if isASCII(s) {
		return Value{kind: String, text: s}, nil
	}
	if !utf8.ValidString(s) {
		return Value{}, errInvalidUTF8
	}
	return NewString(s), nil
}
