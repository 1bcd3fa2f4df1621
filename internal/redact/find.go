package redact

import "strings"

// shortestCertain is the length from which a match is no chance, even inside a word or in another case.
const shortestCertain = 12

// Text is a text that has been decoded, to be searched for several secrets.
type Text struct {
	original      string
	plain, folded []reading
}

// Read decodes a text.
func Read(text string) Text {
	t := Text{original: text}
	for read := range readings(text) {
		t.plain, t.folded = append(t.plain, read), append(t.folded, fold(read))
	}
	return t
}

// Find returns a secret as the text spells it, or "" if the text does not have it.
//
// A match is evidence of a leak, so Find is stricter than a [Redactor]. It wants the whole secret, and
// a short one must stand alone: "user-1" is not in "user-12".
func (t Text) Find(secret string) string {
	secret = strings.TrimSpace(secret)
	if folded := fold(reading{text: secret}).text; len(folded) >= shortestCertain {
		return t.find(t.folded, folded, true)
	}
	if found := t.find(t.plain, secret, len(secret) >= shortestCertain); found != "" {
		return found
	}
	return t.find(t.plain, asInQuery(secret), len(secret) >= shortestCertain)
}

func (t Text) find(among []reading, secret string, inWords bool) string {
	if secret == "" {
		return ""
	}
	for _, read := range among {
		for from := 0; ; from++ {
			skip := strings.Index(read.text[from:], secret)
			if skip < 0 {
				break
			}
			from += skip
			if s := (span{from, from + len(secret)}); inWords || standsAlone(read.text, s) {
				s = read.source(s)
				return t.original[s.start:s.end]
			}
		}
	}
	return ""
}
