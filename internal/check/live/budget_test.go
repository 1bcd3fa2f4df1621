package live

import (
	"testing"
	"time"
)

func TestBudget(t *testing.T) {
	for text, want := range map[string]budget{"": {lifecycles: defaultLifecycles}, "20": {lifecycles: 20}, "10m": {time: 10 * time.Minute}, "0": {}, "-1s": {}, "1.5": {}} {
		if got, err := parseBudget(text); got != want || (err != nil) != (want == budget{}) {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	if got := (budget{time: time.Minute}).share(20*time.Second, 2, 2); got.time != 10*time.Second {
		t.Errorf("one of four examples gets %v of the 40s that are left", got.time)
	}
	spent := allowance{budget: budget{time: time.Minute}.share(time.Hour, 1, 1), start: time.Now().Add(-time.Second)}
	if spent.used() != 0 {
		t.Error("the example itself is not tried once the time is up")
	}
	if spent.trials++; spent.used() < 1 {
		t.Error("variations are tried once the time is up")
	}
}
