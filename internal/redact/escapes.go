package redact

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An escape returns the meaning and the length of the sequence that a text starts with. The length is zero if there is none.
type escape func(text string) (meaning string, length int)

// escapes returns the decoder of sequences that start with one of the introducers.
func escapes(introducers string, unescape escape) decoder {
	return func(in reading) reading {
		var out *writer
		copied := 0
		copyUpTo := func(end int) {
			for ; copied < end; copied++ {
				out.writeByte(in.text[copied], span{copied, copied + 1})
			}
		}
		for at := 0; ; {
			skip := strings.IndexAny(in.text[at:], introducers)
			if skip < 0 {
				break
			}
			at += skip
			meaning, length := unescape(in.text[at:])
			if length == 0 {
				at++
				continue
			}
			if out == nil {
				out = newWriter(in)
			}
			copyUpTo(at)
			out.write(meaning, span{at, at + length})
			at += length
			copied = at
		}
		if out == nil {
			return reading{}
		}
		copyUpTo(len(in.text))
		return out.reading()
	}
}

// backslash reads the escapes of Go, JSON and HCL, and punctuation as a shell or a regular expression quotes it.
func backslash(text string) (string, int) {
	if high, ok := codeUnit(text); ok && utf16.IsSurrogate(high) {
		low, _ := codeUnit(text[6:])
		if r := utf16.DecodeRune(high, low); r != utf8.RuneError {
			return string(r), 12
		}
	}
	r, multibyte, rest, err := strconv.UnquoteChar(text, '"')
	switch {
	case err == nil && multibyte:
		return string(r), len(text) - len(rest)
	case err == nil:
		return string([]byte{byte(r)}), len(text) - len(rest)
	case len(text) > 1 && text[1] < utf8.RuneSelf && !isInWord(rune(text[1])):
		return text[1:2], 2
	}
	return "", 0
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

func percent(text string) (string, int) {
	if len(text) < 3 {
		return "", 0
	}
	b, err := strconv.ParseUint(text[1:3], 16, 8)
	if err != nil {
		return "", 0
	}
	return string([]byte{byte(b)}), 3
}

const longestEntity = len("&CounterClockwiseContourIntegral;")

// entity reads a reference of HTML or XML.
func entity(text string) (string, int) {
	end := 1 + strings.IndexAny(text[1:min(len(text), longestEntity)], "&;")
	if text[end] != ';' {
		return "", 0
	}
	reference := text[:end+1]
	if meaning := html.UnescapeString(reference); meaning != reference {
		return meaning, len(reference)
	}
	return "", 0
}

// doubled reads what HCL, SQL and shells quote by repeating a character.
func doubled(text string) (string, int) {
	for _, pair := range [][2]string{{"$${", "${"}, {"%%{", "%{"}, {`'\''`, "'"}, {`'"'"'`, "'"}, {"''", "'"}} {
		if strings.HasPrefix(text, pair[0]) {
			return pair[1], len(pair[0])
		}
	}
	return "", 0
}
