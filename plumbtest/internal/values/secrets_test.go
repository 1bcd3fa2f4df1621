package values

import "testing"

func TestHideFindsASecretThatWasWrappedOrIndented(t *testing.T) {
	secrets := Secrets{"correct horse (battery) staple": true, "line one\nline two\n": true, "bad \xff byte": true}
	for text, want := range map[string]string{
		"got correct horse\n(battery) staple here": "got (sensitive value) here",
		"got line one\n  line two\n  here":         "got (sensitive value)\n  here",
		"got bad \xff byte":                        "got (sensitive value)",
		"a correct horse":                          "a correct horse",
	} {
		if got := secrets.Hide(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
