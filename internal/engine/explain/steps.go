package explain

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// step is one line of a trace. Steps are shared, so a trace is no larger than the configuration.
type step struct {
	text   string
	at     hcl.Range // zero if it has no place
	causes []*step
	shape  int // the same for steps that differ only in keys and values
}

func (t *tracer) step(at hcl.Range, causes []*step, format string, args ...any) *step {
	shape := fmt.Sprint(at, format)
	for _, cause := range causes {
		shape += fmt.Sprint(" ", cause.shape)
	}
	if t.shapes[shape] == 0 {
		t.shapes[shape] = len(t.shapes) + 1
	}
	return &step{fmt.Sprintf(format, args...), at, causes, t.shapes[shape]}
}

// mostTraced limits the parts of one value, and the like instances of one block, that are traced one by one.
const mostTraced = 8

// several explains the first parts of a value, and counts the rest.
func (t *tracer) several(parts []subject, explain func(subject) *step) (steps []*step) {
	for _, part := range parts[:min(len(parts), mostTraced)] {
		steps = append(steps, explain(part))
	}
	if more := len(parts) - mostTraced; more > 0 {
		steps = append(steps, t.step(hcl.Range{}, nil, "and %s of %s, not traced", count(more, "more part"), parts[0].at))
	}
	return steps
}

// steps explains subjects, and sums up the instances that repeat an explanation.
func (t *tracer) steps(subjects []subject) (steps []*step) {
	for _, alike := range groupBy(widen(subjects), t.likeness) {
		traced := alike[:min(len(alike), mostTraced)]
		for _, same := range groupBy(traced, func(s subject) int { return t.trace(s).shape }) {
			steps = append(steps, t.trace(same[0]))
			switch {
			case len(same) == mostTraced && len(alike) > mostTraced:
				traced = same[:1]
			case len(same) > 1:
				steps = append(steps, t.step(hcl.Range{}, nil, "and likewise %s", count(len(same)-1, "more instance")))
			}
		}
		if more := len(alike) - len(traced); more > 0 {
			steps = append(steps, t.step(hcl.Range{}, nil, "and %s, which you can name to trace", count(more, "more instance")))
		}
	}
	return steps
}

// likeness is what can be told of a subject without tracing it.
type likeness struct {
	block          hcl.Range
	module, change string
	path           string
	unknown        bool
}

func (t *tracer) likeness(s subject) likeness {
	v, _ := t.value(s.place)
	l := likeness{block: s.block(), path: identify(s.path), unknown: unknownAt(v, s.path)}
	if s.node != nil {
		l.module = string(s.node.Module.Path)
	}
	if c := t.changes[s.at]; c != nil {
		l.change = s.at.Resource.String() + outcome(c) + string(c.Reason)
		for _, path := range c.ReplacePaths {
			l.change += spell(path)
		}
	}
	return l
}

// widen drops repeats, and turns many parts of one value into one path that covers them all.
func widen(subjects []subject) (widened []subject) {
	for _, ofOne := range groupBy(subjects, func(s subject) place { return s.place }) {
		var distinct []subject
		secret := slices.ContainsFunc(ofOne, func(s subject) bool { return s.secret })
		for _, repeats := range groupBy(ofOne, func(s subject) string { return identify(s.path) }) {
			repeats[0].secret = secret
			distinct = append(distinct, repeats[0])
		}
		if len(distinct) > mostTraced {
			for _, s := range distinct[1:] {
				distinct[0].path = covering(distinct[0].path, s.path)
			}
			distinct = distinct[:1]
		}
		widened = append(widened, distinct...)
	}
	return widened
}

func covering(a, b cty.Path) cty.Path {
	path := slices.Clone(a[:min(len(a), len(b))])
	for i := range path {
		if keyText(a[i]) != keyText(b[i]) {
			path[i] = every
		}
	}
	return path
}

// groupBy keeps the order in which groups and their members come.
func groupBy[K comparable](subjects []subject, key func(subject) K) (groups [][]subject) {
	positions := map[K]int{}
	for _, s := range subjects {
		k := key(s)
		if _, found := positions[k]; !found {
			positions[k], groups = len(groups), append(groups, nil)
		}
		groups[positions[k]] = append(groups[positions[k]], s)
	}
	return groups
}
