package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// reach is which of a type's paths were in a lifecycle that succeeded, and what kept the others from it.
type reach struct {
	paths     []string
	reached   map[string]bool
	obstacles map[string]obstacle
}

type obstacle struct {
	reason string
	aimed  bool // it was met in an attempt at this very path
}

func newReach(root values.Shape) reach {
	r := reach{reached: map[string]bool{}, obstacles: map[string]obstacle{}}
	for _, path := range root.Paths() {
		if isVaried(root, path) {
			r.paths = append(r.paths, root.Pattern(path))
		}
	}
	return r
}

// isVaried leaves out the id, which SDKv2 always calls optional, and timeouts, which change nothing but how long a call may take.
func isVaried(root values.Shape, path values.Path) bool {
	return path[0] != "timeouts" && (path[0] != "id" || !root.Child("id").Field.Computed)
}

func (x *explorer) noteReach(s trial.Scenario, outcome trial.Outcome) {
	reason := x.runner.WithoutIDs(outcome.Refusal)
	if reason == "" && len(outcome.Faults) > 0 {
		reason = "its lifecycles ended at a fault (" + string(outcome.Faults[0].Rule) + ")"
	}
	for _, stage := range s.Stages {
		for path := range stage.Config.All() {
			if pattern := stage.Config.Pattern(path); outcome.Settled == len(s.Stages) {
				x.reach.reached[pattern] = true
			} else if !s.Hostile && !s.Zero {
				x.reach.hinder(pattern, reason, pattern == s.Focus)
			}
		}
	}
}

// hinder keeps the first obstacle of a path, and prefers one that was met in an attempt at it.
func (r reach) hinder(path, reason string, aimed bool) {
	if first := r.obstacles[path]; reason != "" && (first.reason == "" || aimed && !first.aimed) {
		r.obstacles[path] = obstacle{reason, aimed}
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
		switch parent := slices.IndexFunc(c.Unreached, func(u finding.Unreached) bool { return rules.Within(path, u.Path) }); {
		case parent >= 0:
			reason = "it is inside " + c.Unreached[parent].Path
		case c.Uncovered != "":
			reason = "the check of the type ended first"
		case c.Cut:
			reason = "the budget ended first"
		}
		c.Unreached = append(c.Unreached, finding.Unreached{Path: path, Reason: strings.TrimSpace(cmp.Or(r.obstacles[path].reason, reason))})
	}
}
