package offline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/values"
)

const maxUnmutatedFaults = 30

// try validates a configuration that is meant to be valid. A crash or a null that cannot be converted
// is a fault there too. It is reported, and gets the path that is to blame, so that a repair can avoid it.
func (x *explorer) try(t *values.Tree) generate.Problems {
	answer := slices.Clone(x.validate(t))
	switch worst := answer.Worst(); {
	case worst == generate.Crashed:
	case worst == generate.Hung && x.coverage.Trials > 1:
	case worst == generate.Unconverted && answer[0].Mentions("null"):
	default:
		return answer
	}
	p := answer[0]
	i := slices.IndexFunc(x.unmutatedFaults, func(known unmutatedFault) bool {
		return known.Same(p) && (known.culprit == nil || t.Sets(known.culprit.Parent()) && x.avoids(x.toggled(t, known.culprit), p))
	})
	if i < 0 && len(x.unmutatedFaults) < maxUnmutatedFaults {
		shows := func(t *values.Tree) bool { return x.validate(t).Has(p) }
		small := x.withoutSecrets(t.Shrink(nil, shows), shows)
		m := mutation{kind: toNull, path: x.findCulprit(small, p)}
		m.to = small.Get(m.path)
		if found := (finding.Finding{Key: x.key(p, m)}); !x.isReported(found) {
			x.record(found, p, small, []mutation{m})
		}
		i, x.unmutatedFaults = len(x.unmutatedFaults), append(x.unmutatedFaults, unmutatedFault{p, m.path})
	}
	if i >= 0 {
		answer[0].Culprit = x.unmutatedFaults[i].culprit
	}
	return answer
}

// unmutatedFault is a fault that showed without a mutation.
type unmutatedFault struct {
	generate.Problem
	culprit values.Path // nil if no one place is to blame
}

func (x *explorer) avoids(t *values.Tree, p generate.Problem) bool {
	answer := x.validate(t)
	return !answer.Has(p) && answer.Worst() != generate.Stopped
}

// toggled sets a place that is not set, and makes a scalar that is set unknown, which validators skip.
// A function would not be called with an unknown, so its argument gets another value.
func (x *explorer) toggled(t *values.Tree, path values.Path) *values.Tree {
	switch place := t.Get(path); {
	case place == nil:
		return x.Place(t, path)
	case place.IsScalar() && x.function != nil:
		return t.With(path, values.Sample(place.Shape, 1))
	case place.IsScalar():
		return t.Set(path, cty.UnknownVal(place.Type))
	}
	return t.Without(path)
}

// findCulprit finds the place without which a small configuration has no such fault: a field that the
// provider assumes to be set, or else a value that it cannot take.
func (x *explorer) findCulprit(t *values.Tree, p generate.Problem) values.Path {
	var doubtful values.Path // setting it brings a refusal, which may only hide the fault
	absent := generate.Absent(t, nil)
	if len(absent) > 4 && !x.avoids(x.Place(t, absent...), p) {
		absent = nil // which saves a restart for each
	}
	for _, path := range absent {
		switch added := x.Place(t, path); {
		case !x.avoids(added, p):
		case x.validate(added).Worst() != generate.Refused:
			return path
		case doubtful == nil:
			doubtful = path
		}
	}
	if p.Severity == generate.Unconverted {
		// The error's own path is the last resort, as it may be relative to a value inside.
		path, _ := generate.Follow(t, nil, p.Path)
		for !t.Sets(path.Parent()) {
			path = path.Parent()
		}
		if doubtful == nil && !t.Sets(path) {
			return path
		}
		return doubtful
	}
	for _, path := range slices.Backward(t.Below(nil)) {
		if !x.avoids(x.toggled(t, path), p) {
			continue
		}
		if doubtful != nil && (x.Choices(path) != nil || t.Get(path).Type == cty.Bool) {
			break // a choice only selects the code that crashes
		}
		return path
	}
	return doubtful
}
