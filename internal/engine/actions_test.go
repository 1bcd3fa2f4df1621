package engine_test

import "testing"

func TestPlanThatWouldInvokeAnActionIsRefused(t *testing.T) {
	triggering := func(name string) string {
		return `action "test_thing" "ring" {}` + "\n" + block(`name = "`+name+`"
		  lifecycle {
		    action_trigger {
		      events  = [before_update]
		      actions = [action.test_thing.ring]
		    }
		  }`)
	}
	w := newWorld(t)
	w.apply(triggering("a"))
	contains(t, describe(w.try(triggering("b"))), "Unsupported action: The change to test_thing.a would invoke action.test_thing.ring")
}
