package suggest

import "testing"

func TestClosest(t *testing.T) {
	for _, test := range []struct {
		given      string
		candidates []string
		want       string
	}{
		{"regoin", []string{"zone", "region"}, ` Did you mean "region"?`},
		{"REGION", []string{"region"}, ` Did you mean "region"?`},
		{"nam", []string{"names", "name"}, ` Did you mean "name"?`},
		{"port", []string{"sort", "fort"}, ` Did you mean "fort"?`},
		{"größe", []string{"grösse"}, ` Did you mean "grösse"?`},
		{"region", []string{"region", "zone"}, ""},
		{"a", []string{"b"}, ""},
		{"", []string{"a", ""}, ""},
		{"name", nil, ""},
	} {
		if got := Closest(test.given, test.candidates); got != test.want {
			t.Errorf("Closest(%q, %q) = %q, want %q", test.given, test.candidates, got, test.want)
		}
	}
}
