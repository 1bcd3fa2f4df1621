package trial

import "testing"

func TestPartsOfAnIdentifier(t *testing.T) {
	for _, c := range []struct {
		id, text string
		want     bool
	}{
		{"web", "web", true},
		{"a/web:b", "web", true},
		{"webs,web", "web", true},
		{"vpc-web", "web", true},
		{"a/vpc-web", "web", false},
		{"cobweb", "web", false},
		{"web-1", "web", false},
		{"a/1", "1", false},
		{"a/", "", false},
		// A provider may put any bytes in a string.
		{"web", "\xff", false},
		{"a/\xff", "\xff", true},
	} {
		if got := isPartOf(c.id, c.text); got != c.want {
			t.Errorf("%q in %q: got %v", c.text, c.id, got)
		}
	}
}
