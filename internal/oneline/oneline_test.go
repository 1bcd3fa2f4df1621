package oneline

import "testing"

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"\ta\r\n b\x1b c\n": "a b c",
		"abcdef":            "abcde…",
		"abcdé":             "abcd…",
	} {
		if got := Cut(text, 5); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
