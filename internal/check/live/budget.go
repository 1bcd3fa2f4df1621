package live

import (
	"fmt"
	"strconv"
	"time"
)

const defaultLifecycles = 500

// budget is a number of lifecycles for each type, or a time for them all.
type budget struct {
	lifecycles int
	time       time.Duration
}

func parseBudget(text string) (budget, error) {
	if text == "" {
		return budget{lifecycles: defaultLifecycles}, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return budget{lifecycles: n}, nil
	}
	if d, err := time.ParseDuration(text); err == nil && d > 0 {
		return budget{time: d}, nil
	}
	return budget{}, fmt.Errorf("-budget=%s is neither a number of lifecycles for each type, such as 200, nor a time for all types, such as 10m", text)
}

// allowance is one example's part of the budget.
type allowance struct {
	budget
	start  time.Time
	trials int
}

// share divides what is left between the types that are, and this type's between its examples.
func (b budget) share(elapsed time.Duration, types, examples int) budget {
	if b.time == 0 {
		return budget{lifecycles: max(b.lifecycles/examples, 1)}
	}
	return budget{time: max((b.time-elapsed)/time.Duration(types*examples), 1)}
}

// used returns the fraction that has been spent. The first lifecycle is always allowed.
func (a allowance) used() float64 {
	switch {
	case a.trials == 0:
		return 0
	case a.time > 0:
		return float64(time.Since(a.start)) / float64(a.time)
	}
	return float64(a.trials) / float64(a.lifecycles)
}
