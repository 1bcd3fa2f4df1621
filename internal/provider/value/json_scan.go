package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// scanner steps through JSON that encoding/json has found valid, and so checks no syntax. Decoding
// into a tree of maps first would take most of a plan's time.
type scanner struct {
	text   string
	at     int
	isUTF8 bool // all of the text is, so no string needs a check
}

func newScanner(data []byte) (scanner, error) {
	if !json.Valid(data) {
		// The error's own words quote the text, which may be secret.
		var offset int64
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
			offset = syntax.Offset
		}
		return scanner{}, fmt.Errorf("the JSON is malformed at byte %d", offset)
	}
	return scanner{text: string(data), isUTF8: utf8.Valid(data)}, nil
}

// peek moves to the next token that is not a comma or a colon, and returns its first byte.
func (s *scanner) peek() byte {
	for ; ; s.at++ {
		if c := s.text[s.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
}

// more reports whether the open array or object has another member, and leaves it if not.
func (s *scanner) more() bool {
	if c := s.peek(); c != ']' && c != '}' {
		return true
	}
	s.at++
	return false
}

// literal reads a number, true, false or null.
func (s *scanner) literal() string {
	start := s.at
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c <= ' ' || c == ',' || c == ']' || c == '}' {
			break
		}
	}
	return s.text[start:s.at]
}

// quoted reads a string as it is written.
func (s *scanner) quoted() (text string, escaped bool) {
	end := s.at + 1
	for ; s.text[end] != '"'; end++ {
		if s.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	text, s.at = s.text[s.at:end+1], end+1
	return text, escaped
}

func (s *scanner) string() (string, error) {
	quoted, escaped := s.quoted()
	switch {
	case !s.isUTF8 && !utf8.ValidString(quoted):
		return "", errInvalidUTF8
	case !escaped:
		return quoted[1 : len(quoted)-1], nil
	}
	var unquoted string
	err := json.Unmarshal([]byte(quoted), &unquoted)
	return unquoted, err
}

// skip passes over the next value, and returns its text.
func (s *scanner) skip() string {
	s.peek()
	start := s.at
	for open := 0; s.at == start || open > 0; {
		switch s.peek() {
		case '[', '{':
			open, s.at = open+1, s.at+1
		case ']', '}':
			open, s.at = open-1, s.at+1
		case '"':
			s.quoted()
		default:
			s.literal()
		}
	}
	return s.text[start:s.at]
}
