package oneline

import "testing"

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		" a\r\n\tb\x1b c ": "a b c",
		"abcdef":           "abcde…",
		"abcdé":            "abcd…",
	} {
		if got := Cut(text, 5); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
