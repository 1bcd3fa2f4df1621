package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// reach is which of a type's paths were in a lifecycle that succeeded, and what kept the others from it.
type reach struct {
	paths     []string
	reached   map[string]bool
	obstacles map[string]string
	aimed     map[string]bool // the obstacle is from an attempt at this very path
}

func newReach(root values.Shape) reach {
	r := reach{reached: map[string]bool{}, obstacles: map[string]string{}, aimed: map[string]bool{}}
	var list func(values.Path)
	list = func(parent values.Path) {
		for _, key := range settable(root.At(parent)) {
			r.paths = append(r.paths, root.Pattern(parent.Child(key)))
			list(parent.Child(key))
		}
	}
	list(nil)
	return r
}

// settable returns the parts of a place that are varied. SDKv2 calls every id optional, and
// timeouts change nothing but how long a call may take.
func settable(s values.Shape) []string {
	return slices.DeleteFunc(s.Keys(), func(key string) bool {
		return s.Field == nil && (key == "timeouts" || key == "id" && s.Child(key).Field.Computed)
	})
}

func (x *explorer) noteReach(s trial.Scenario, outcome trial.Outcome) {
	obstacle := x.lab.WithoutIDs(outcome.Refusal)
	if obstacle == "" && len(outcome.Faults) > 0 {
		obstacle = "its lifecycles ended at a fault (" + string(outcome.Faults[0].Rule) + ")"
	}
	for _, stage := range s.Stages {
		for path := range stage.Config.All() {
			if pattern := stage.Config.Pattern(path); outcome.Settled == len(s.Stages) {
				x.reach.reached[pattern] = true
			} else if !s.Hostile && !s.Zero {
				x.reach.hinder(pattern, obstacle, pattern == s.Focus)
			}
		}
	}
}

// hinder keeps the first obstacle of a path, and prefers one that was met in an attempt at it.
func (r reach) hinder(path, obstacle string, aimed bool) {
	if obstacle != "" && (r.obstacles[path] == "" || aimed && !r.aimed[path]) {
		r.obstacles[path], r.aimed[path] = obstacle, aimed
	}
}

// count fills in the paths of a type's coverage.
func (r reach) count(c *finding.Coverage) {
	c.Paths = len(r.paths)
	for _, path := range r.paths {
		if r.reached[path] {
			c.Reached++
			continue
		}
		reason := "no value was found to try"
		switch parent := slices.IndexFunc(c.Unreached, func(u finding.Unreached) bool { return example.Within(path, u.Path) }); {
		case parent >= 0:
			reason = "it is inside " + c.Unreached[parent].Path
		case c.Uncovered != "":
			reason = "the check of the type ended first"
		case c.Cut:
			reason = "the budget ended first"
		}
		c.Unreached = append(c.Unreached, finding.Unreached{Path: path, Reason: strings.TrimSpace(cmp.Or(r.obstacles[path], reason))})
	}
}
