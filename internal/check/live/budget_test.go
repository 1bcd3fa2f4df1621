package live

import (
	"testing"
	"time"
)

func TestBudget(t *testing.T) {
	for text, want := range map[string]budget{"": defaultBudget, "20": {lifecycles: 20}, "10m": {time: 10 * time.Minute, isShared: true}, "0": {}, "-1s": {}, "1.5": {}} {
		if got, err := parseBudget(text); got != want || (err != nil) != (want == budget{}) {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	if got := (budget{time: time.Minute, isShared: true}).share(20*time.Second, 2, 2); got.time != 10*time.Second {
		t.Errorf("one of four examples gets %v of the 40s that are left", got.time)
	}
	spent := allowance{budget: budget{time: time.Minute, isShared: true}.share(time.Hour, 1, 1), trials: 3}
	if spent.used() != 0 {
		t.Error("the example itself is not tried once the time is up")
	}
	spent.start = time.Now().Add(-time.Second)
	if spent.used() < 1 {
		t.Error("variations are tried once the time is up")
	}
}

func TestDefaultBudgetEndsByCountOrByTime(t *testing.T) {
	share := defaultBudget.share(time.Hour, 30, 1)
	for name, c := range map[string]struct {
		allowance
		spent bool
	}{
		"a quick type, late in a run": {allowance{share, time.Now(), 100}, false},
		"many lifecycles":             {allowance{share, time.Now(), defaultBudget.lifecycles}, true},
		"a slow API":                  {allowance{share, time.Now().Add(-time.Hour), 3}, true},
	} {
		if got := c.used(); (got >= 1) != c.spent {
			t.Errorf("%s: it has used %v", name, got)
		}
	}
}
