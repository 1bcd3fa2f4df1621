package leaks

import "testing"

func TestDistinctive(t *testing.T) {
	for value, want := range map[string]bool{"hunter2": true, "supersecret": true, "пароль-1": true, "ab-12": false, "production": false, "1234567890": false, "": false} {
		if distinctive(value) != want {
			t.Errorf("distinctive(%q) is not %v", value, want)
		}
	}
}
