package live

import (
	"fmt"
	"strconv"
	"time"
)

// budget limits the lifecycles of each type, their time, or both. A zero is no limit.
type budget struct {
	lifecycles int
	time       time.Duration
	isShared   bool // the time is for all types together
}

var defaultBudget = budget{lifecycles: 500, time: 45 * time.Second}

func parseBudget(text string) (budget, error) {
	if text == "" {
		return defaultBudget, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return budget{lifecycles: n}, nil
	}
	if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return budget{time: d, isShared: true}, nil
	}
	return budget{}, fmt.Errorf("-budget=%s is neither a number of lifecycles for each type, such as 200, nor a time for all types, such as 10m", text)
}

// allowance is one example's part of the budget.
type allowance struct {
	budget
	start  time.Time // of the variations; the example itself is checked however slow the API is
	trials int
}

// share divides what is left between the types that are, and this type's between its examples.
func (b budget) share(elapsed time.Duration, types, examples int) budget {
	if b.isShared {
		b.time = max((b.time-elapsed)/time.Duration(types), 1)
	}
	if b.time > 0 {
		b.time = max(b.time/time.Duration(examples), 1)
	}
	if b.lifecycles > 0 {
		b.lifecycles = max(b.lifecycles/examples, 1)
	}
	return b
}

// used returns the fraction that has been spent.
func (a allowance) used() (fraction float64) {
	if a.lifecycles > 0 {
		fraction = float64(a.trials) / float64(a.lifecycles)
	}
	if a.time > 0 && !a.start.IsZero() {
		fraction = max(fraction, float64(time.Since(a.start))/float64(a.time))
	}
	return fraction
}
