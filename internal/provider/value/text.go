package value

import (
	"errors"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ErrInvalidUTF8 is the fault of a string that Terraform cannot store.
var ErrInvalidUTF8 = errors.New("the text is not valid UTF-8; encode binary data first, as base64 for example")

// Normalize returns s in Unicode NFC, as Terraform keeps every string and map key.
func Normalize(s string) string { return norm.NFC.String(s) }

// ParseString returns s as a String, or ErrInvalidUTF8.
func ParseString(s string) (Value, error) {
	if !utf8.ValidString(s) {
		return Value{}, ErrInvalidUTF8
	}
	return NewString(s), nil
}
