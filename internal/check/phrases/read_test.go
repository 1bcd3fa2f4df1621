package phrases

import (
	"slices"
	"testing"
)

func TestChoices(t *testing.T) {
	for text, want := range map[string][]string{
		`expected mode to be one of ["a" "read-only"], got example`: {"a", "read-only"},
		`expected mode to be one of [A B], got example`:             {"A", "B"},
		`value must be one of: ["a"], got: "example"`:               {"a"},
		`expected it to be one of '', 'true', or 'false', got 'x'`:  {"true", "false"},
		"Valid values are `tcp` and `udp`. Defaults to `any`.":      {"tcp", "udp"},
		"Given Value: example\nValid Values: [ON OFF]":              {"ON", "OFF"},
		"State must be one of OK, ALARM, or NONE":                   {"OK", "ALARM", "NONE"},
		`mode must be "fast" or "slow", got "x"`:                    {"fast", "slow"},
		"It must be at least five characters long, and unique.":     nil,
	} {
		if got := Choices(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
