package leaks

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testenv/seeded"
)

func TestHolds(t *testing.T) {
	for _, c := range []struct {
		text, value string
		want        bool
	}{
		{"user-1", "user-1", true},
		{"user-12", "user-1", false},
		{"äuser-1", "user-1", false},
		{"user-12,user-1", "user-1", true},
		{"Beareraccess-token-1x", "access-token-1", true},
		{"", "user-1", false},
	} {
		if got := holds(c.text, c.value); got != c.want {
			t.Errorf("holds(%q, %q) = %v", c.text, c.value, got)
		}
	}
}

func TestDistinctive(t *testing.T) {
	for value, want := range map[string]bool{"hunter2": true, "supersecret": true, "пароль-1": true, "ab-12": false, "production": false, "1234567890": false, "": false} {
		if distinctive(value) != want {
			t.Errorf("distinctive(%q) is not %v", value, want)
		}
	}
}

func TestValueIsFoundUnderItsEncodings(t *testing.T) {
	asJSON := func(text string) string {
		encoded, _ := json.Marshal(map[string][]string{"key": {text}})
		return string(encoded)
	}
	asBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	asQuery := func(text string) string { return "https://localhost/?key=" + url.QueryEscape(text) }
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringN(shortestMixed, 20, -1).Draw(t, "value")
		text := value
		if rapid.Bool().Draw(t, "in a URL") {
			text = asQuery(text)
		}
		for _, encode := range rapid.SliceOfN(rapid.SampledFrom([]func(string) string{asJSON, asBase64}), 0, deepestCoding-1).Draw(t, "encodings") {
			text = encode(text)
		}
		if !(place{readings: readings(text, 0)}).holds(value) {
			t.Fatalf("%q is not found in %q", value, text)
		}
	})
}
