package offline

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// judge returns the problem that shows a fault, if mutations of one kind bring one about. A provider
// may refuse what it likes, so this is where false alarms are kept out:
//
//   - A crash is always a fault.
//   - A conversion error is one for a null or an unknown, unless the control has one of its own.
//   - Any other error is one only for an unknown, beside a valid control, and not from a function.
//     Terraform validates again once the value is known, so a validator must let an unknown pass.
func (x *explorer) judge(control *values.Tree, mutations []mutation) (generate.Problem, bool) {
	before, kind := x.validate(control), mutations[0].kind
	if before.Worst() >= generate.Crashed {
		return generate.Problem{}, false
	}
	for _, p := range x.validate(mutated(control, mutations)) {
		unconverted := p.Severity == generate.Unconverted
		switch {
		case p.Severity == generate.Stopped || before.Has(p):
		case p.Severity >= generate.Crashed,
			unconverted && kind&(toUnknown|toNull|toNoBlock) != 0 && before.Worst() < generate.Unconverted,
			unconverted && kind == toUnknown && p.Mentions("unknown"),
			kind == toUnknown && x.function == nil && (len(before) == 0 || x.isFrameworkDefect(p, mutations)):
			return p, true
		}
	}
	return generate.Problem{}, false
}

// isFrameworkDefect reports whether terraform-plugin-framework misses a required child of an unknown object.
func (x *explorer) isFrameworkDefect(p generate.Problem, mutations []mutation) bool {
	isUnknownObject := func(m mutation) bool { return m.kind == toUnknown && x.root.At(m.path).Object != nil }
	return phrases.MissingChild.MatchString(p.Summary) && slices.ContainsFunc(mutations, isUnknownObject)
}

// probe applies mutations of one kind at once, and reports each smallest subset that shows a fault.
func (x *explorer) probe(control *values.Tree, mutations []mutation) {
	faulty := func(some []mutation) bool {
		if len(some) == 0 || x.halt != 0 {
			return false
		}
		_, faulty := x.judge(control, some)
		return faulty
	}
	// A fault that is known would hide the others. The framework's defect is tried again alone, as it may hide the provider's own.
	together := len(mutations) > 1
	mutations = slices.DeleteFunc(mutations, func(m mutation) bool {
		pattern := x.root.Pattern(m.path)
		return x.shown[shownBy{m.kind, pattern, false}] || together && x.shown[shownBy{m.kind, pattern, true}]
	})
	for faulty(mutations) {
		culprits := mutations
		lastFirst := slices.Clone(mutations)
		slices.Reverse(lastFirst)
		values.Bisect(lastFirst, func(some []mutation) bool {
			rest := without(culprits, some)
			if !faulty(rest) {
				return false
			}
			culprits = rest
			return true
		})
		x.reportMutations(control, culprits)
		mutations = without(mutations, culprits[:1])
	}
}

func without(all, some []mutation) []mutation {
	return slices.DeleteFunc(slices.Clone(all), func(m mutation) bool {
		return slices.ContainsFunc(some, func(other mutation) bool { return m.path.Equal(other.path) })
	})
}

// shownBy is a mutation that has shown a fault, and is not tried again.
type shownBy struct {
	kind      mutationKind
	pattern   string
	framework bool
}

// reportMutations shrinks the control, and records the fault that the mutations show in it.
func (x *explorer) reportMutations(control *values.Tree, mutations []mutation) {
	p, _ := x.judge(control, mutations)
	m := mutations[0]
	found := finding.Finding{Key: x.key(p, m), Framework: x.isFrameworkDefect(p, mutations)}
	x.shown[shownBy{m.kind, found.Path, found.Framework}] = true
	if x.isReported(found) {
		return
	}
	refusals := len(x.validate(control))
	sound := func(t *values.Tree) bool {
		return !slices.ContainsFunc(mutations, func(m mutation) bool { return !t.Sets(m.path) }) && len(x.validate(t)) <= refusals
	}
	shows := func(t *values.Tree) bool {
		if !sound(t) {
			return false
		}
		now, faulty := x.judge(t, mutations)
		return faulty && now.Severity == p.Severity
	}
	// The smallest control usually shows the fault too, and finding it costs no restarts.
	small := control.Shrink(m.path, sound)
	if !shows(small) {
		small = control.Shrink(m.path, shows)
	}
	small = x.withoutSecrets(small, shows)
	p, _ = x.judge(small, mutations)
	x.record(found, p, mutated(small, mutations), mutations)
}
