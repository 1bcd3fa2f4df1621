package trial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/rules"
)

// mostLeavingLifecycles bounds the objects that a type may leave while its check goes on. One whose example
// cannot be deleted leaves an object each time, and gets only one more lifecycle, for its import and updates.
const mostLeavingLifecycles = 3

// goOnAfterLeftover decides how the check goes on if the lifecycle has left an object. Later ones have other
// names, and do not vary again what this one varied.
func (l *lifecycle) goOnAfterLeftover() {
	if l.left == "" {
		return
	}
	l.leavingLifecycles++
	culprits := l.variedArguments()
	isExample := l.control == nil || l.LeavesObjects()
	isInTheWay := len(l.ownNames()) == 0 && (isExample || len(culprits) == 0 || l.failed != nil)
	switch {
	case isInTheWay || l.leavingLifecycles > mostLeavingLifecycles || isExample && l.leavingLifecycles > 1:
		l.stopped = cmp.Or(l.stopped, l.left)
	case !isExample && len(culprits) > 0 && !l.Hostile:
		for _, name := range culprits {
			l.pinned[name] = "it is not varied, as a lifecycle left an object that had another value"
		}
		l.warn(culprits[0], "a lifecycle left an object with another value for "+strings.Join(culprits, ", ")+", which was not varied again.")
	}
	l.left = ""
}

// variedArguments returns those in which a stage differs from the example: only the focus, if that is one.
func (l *lifecycle) variedArguments() []string {
	varied := slices.DeleteFunc(l.root.Keys(), func(name string) bool {
		f := l.root.Object.Field(name)
		differs := func(s Stage) bool { return !f.In(s.Config.Value()).RawEquals(f.In(l.Config.Value())) }
		return !slices.ContainsFunc(l.unnamed, differs)
	})
	if i := slices.IndexFunc(varied, func(name string) bool { return rules.Overlap(name, l.Focus) }); i >= 0 {
		return varied[i : i+1]
	}
	return varied
}
