package offline

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// outcome is a sort of mutation at a pattern, which is not tried again once it has shown a fault.
type outcome struct {
	twist     twist
	pattern   string
	framework bool
}

// probeEach tries one mutation at a time, while the budget lasts.
func (x *explorer) probeEach(control *values.Tree, paths []values.Path, mutators ...mutator) {
	for _, path := range paths {
		for _, m := range mutationsOf(control, within(control, []values.Path{path}), mutators...) {
			if x.exhausted() {
				return
			}
			x.sweep(control, []mutation{m})
		}
	}
}

// probeTogether tries the mutations in as few validations as it can. One takes mutations of one
// sort, at places of one height, as those do not hold each other.
func (x *explorer) probeTogether(control *values.Tree, paths []values.Path, mutators ...mutator) {
	type batchKey struct{ twist, height, nth int }
	batches := map[batchKey][]mutation{}
	var order []batchKey
	for _, path := range within(control, paths) {
		var count [toEdge + 1]int
		h := height(control.Get(path))
		for _, m := range mutationsOf(control, []values.Path{path}, mutators...) {
			key := batchKey{int(m.twist), h, count[m.twist]}
			if count[m.twist]++; batches[key] == nil {
				order = append(order, key)
			}
			batches[key] = append(batches[key], m)
		}
	}
	for _, key := range order {
		x.sweep(control, batches[key])
	}
}

func height(t *values.Tree) int {
	h := 0
	for _, part := range t.Parts() {
		h = max(h, 1+height(part))
	}
	return h
}

// sweep applies mutations of one sort at once, and reports each smallest subset that shows a fault.
func (x *explorer) sweep(control *values.Tree, mutations []mutation) {
	for x.halt == 0 {
		together := len(mutations) > 1
		mutations = slices.DeleteFunc(mutations, func(m mutation) bool {
			pattern := x.root.Pattern(m.path)
			return x.settled[outcome{m.twist, pattern, false}] || together && x.settled[outcome{m.twist, pattern, true}]
		})
		if len(mutations) == 0 {
			return
		}
		if _, faulty := x.judge(control, mutations); !faulty {
			return
		}
		culprits := fewest(mutations, func(some []mutation) bool {
			_, faulty := x.judge(control, some)
			return faulty
		})
		if x.reportMutations(control, culprits); !together {
			return
		}
		mutations = slices.DeleteFunc(mutations, func(m mutation) bool { return slices.Equal(m.path, culprits[0].path) })
	}
}

// fewest returns a subset of which holds is still true, and from which nothing can be left out.
func fewest[T any](items []T, holds func([]T) bool) []T {
	items = slices.Clone(items)
	for size := (len(items) + 1) / 2; len(items) > 1; size = (min(size, len(items)) + 1) / 2 {
		for end := len(items); end > 0; end -= size {
			if rest := slices.Concat(items[:max(end-size, 0)], items[end:]); len(rest) > 0 && holds(rest) {
				items = rest
			}
		}
		if size == 1 {
			break
		}
	}
	return items
}

// judge returns the complaint that shows a fault, if the mutations bring one about. This is where
// false alarms are kept out: a refusal counts only of an unknown, only beside a valid control, and
// not from a function.
func (x *explorer) judge(control *values.Tree, mutations []mutation) (complaint, bool) {
	before := x.validate(control)
	if before.worst() >= crashed {
		return complaint{}, false
	}
	twist := mutations[0].twist
	for _, c := range x.validate(mutated(control, mutations)) {
		switch {
		case c.class == stopped || before.has(c):
		case c.class >= crashed,
			c.class == conversion && twist != toEdge && before.worst() < conversion,
			c.class == conversion && twist == toUnknown && c.isAbout("unknown"),
			twist == toUnknown && x.function == nil && (len(before) == 0 || x.isFrameworkDefect(c, mutations)):
			return c, true
		}
	}
	return complaint{}, false
}

// isFrameworkDefect reports whether the complaint is of a required child of an unknown object.
func (x *explorer) isFrameworkDefect(c complaint, mutations []mutation) bool {
	return c.class == missingChild && slices.ContainsFunc(mutations, func(m mutation) bool {
		return m.twist == toUnknown && x.root.At(m.path).Object != nil
	})
}
