package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// updates is how those of one example went. One refusal means little, as an API may forbid a change.
type updates struct {
	work    bool     // one that must have reached the API succeeded
	changed []string // the arguments that one has changed
	refused []refusedUpdate
}

type refusedUpdate struct {
	from, to *values.Tree
	changed  []string // the arguments that differ in more than order and spelling
	refusal  string
}

// noteUpdate leaves out a change of order or spelling alone, for which a provider need not call its API,
// and a failure that is a finding already.
func (l *lifecycle) noteUpdate(c rules.Call) {
	if l.stage == 0 || c.CutShort() || c.Refused() && l.Refusal == "" {
		return
	}
	var changed []string
	for _, f := range l.root.Object.Fields {
		if !f.IsReadOnly() && !compare.Semantic.Same(f.In(c.Planned.Value), f.In(c.Prior.Value)) {
			changed = append(changed, f.Name)
			// By its name, an argument may be only an instruction to the provider.
			l.updates.work = l.updates.work || !c.Refused() && (f.Sensitive || !phrases.UnreadableName.MatchString(f.Name))
		}
	}
	if !c.Refused() {
		l.updates.changed = append(l.updates.changed, changed...)
	} else if len(changed) > 0 {
		l.updates.refused = append(l.updates.refused, refusedUpdate{l.unnamed[l.stage-1].Config, l.unnamed[l.stage].Config, changed, l.Refusal})
	}
}

// mostReversals bounds the lifecycles, beyond the budget, that tell a broken Update from changes that go one way only.
const mostReversals = 3

// JudgeUpdates returns an error if no update works, and warns of each argument that none could change.
// It counts only updates to one of the configurations that can be created.
func (r *Runner) JudgeUpdates(ctx context.Context, sound []*values.Tree) error {
	refused := slices.DeleteFunc(slices.Clone(r.updates.refused), func(u refusedUpdate) bool { return !slices.ContainsFunc(sound, u.to.Equal) })
	for _, u := range refused[:min(len(refused), mostReversals)] {
		if !r.updates.work && ctx.Err() == nil && r.Trouble() == "" {
			r.Play(ctx, Scenario{Stages: []Stage{{Config: u.to}, {Config: u.from}}})
		}
	}
	if len(refused) > 0 && !r.updates.work {
		return fmt.Errorf("none of its updates succeeded, of %d that were tried. The first failed with: %s", len(r.updates.refused), r.WithoutIDs(refused[0].refusal))
	}
	for _, u := range refused {
		if len(u.changed) == 1 && !slices.Contains(r.updates.changed, u.changed[0]) {
			r.warn(u.changed[0], "no update of it succeeded. If the API cannot change it, have it force a replacement.\n"+r.WithoutIDs(u.refusal))
		}
	}
	return nil
}
