package offline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// accident is a crash, or a null that cannot be converted, in a configuration that was meant to be valid.
type accident struct {
	complaint
	culprit values.Path // nil if no one place is to blame
}

const maxAccidents = 30

func (c complaint) isAccident() bool {
	return c.class == crashed || c.class == hung || c.class == conversion && c.isAbout("null")
}

// try validates a configuration that was not mutated, and reports an accident if it meets a new one.
func (x *explorer) try(t *values.Tree) complaints {
	answer := x.validate(t)
	if len(answer) == 0 || !answer[0].isAccident() || len(x.accidents) >= maxAccidents || x.culprit(t, answer[0]) != nil {
		return answer
	}
	c := answer[0]
	if c.class == hung && x.trials == 1 || slices.ContainsFunc(x.accidents, func(a accident) bool { return a.culprit == nil && a.same(c) }) {
		return answer
	}
	small := t.Shrink(nil, func(t *values.Tree) bool { return x.validate(t).has(c) })
	culprit := x.blame(small, c)
	x.accidents = append(x.accidents, accident{c, culprit})
	x.reportAccident(small, c, culprit)
	return answer
}

// culprit returns the place that an earlier accident was blamed on, if it explains this complaint too.
func (x *explorer) culprit(t *values.Tree, c complaint) values.Path {
	for _, a := range x.accidents {
		if a.culprit != nil && a.same(c) && t.Get(a.culprit.Parent()) != nil && !x.validate(x.toggled(t, a.culprit)).has(c) {
			return a.culprit
		}
	}
	return nil
}

// toggled sets a place that is not set, and makes one that is unknown, which validators skip.
// A function would not be called with it, so its argument gets another value.
func (x *explorer) toggled(t *values.Tree, path values.Path) *values.Tree {
	switch sub := t.Get(path); {
	case sub == nil:
		return x.place(t, path)
	case sub.IsScalar() && x.function != nil:
		return t.With(path, values.Sample(sub.Shape, 1))
	case sub.IsScalar():
		return t.Set(path, cty.UnknownVal(sub.Type))
	}
	return t.With(path, nil)
}

// blame finds the place without which a small configuration has no such accident: a field that the
// provider assumes to be set, or else a value that it cannot take.
func (x *explorer) blame(t *values.Tree, c complaint) values.Path {
	cured := func(t *values.Tree) bool {
		answer := x.validate(t)
		return !answer.has(c) && answer.worst() != stopped
	}
	var doubtful values.Path // its cure may only be an earlier error
	absent := absentFields(t, nil)
	if len(absent) > maxSuspects && !cured(x.placeAll(t, absent)) {
		absent = nil
	}
	for _, path := range absent {
		if added := x.place(t, path); cured(added) {
			if x.validate(added).worst() != refusal {
				return path
			} else if doubtful == nil {
				doubtful = path
			}
		}
	}
	if c.class == conversion {
		// The error's own path is the last resort, as it may be relative to a value inside.
		path, _ := follow(t, nil, c.steps)
		for ; doubtful == nil && t.Get(path) == nil; path = path.Parent() {
			if t.Get(path.Parent()) != nil {
				return path
			}
		}
		return doubtful
	}
	set := everywhere(t)
	slices.Reverse(set)
	for _, path := range set {
		if (t.Get(path).IsScalar() || t.CanRemove(path)) && cured(x.toggled(t, path)) {
			if doubtful != nil && (x.choices(path) != nil || t.Get(path).Type == cty.Bool) {
				return doubtful // a choice only selects the code that crashes
			}
			return path
		}
	}
	return doubtful
}
