package model

import "testing"

func TestDescriptionShowsNoImageAndNoLinkByReference(t *testing.T) {
	for text, want := range map[string]string{
		"!![a](https://example.com/a.png)": "[a](https://example.com/a.png)",
		"[a][r]\n\n[r]: javascript:go":     "[a][r]\n\n[r] : javascript:go",
		"![a[b]](https://example.com/a)":   "[a[b]](https://example.com/a)",
		"[a[b]](javascript:go)":            "[a[b]] (javascript:go)",
		"[a](https://example.com/`) <b> `": "[a] (https://example.com/&#96;) \\<b> \\`",
	} {
		if got := description(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
