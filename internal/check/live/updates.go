package live

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/live/trial"
)

// updates is how the updates of one example went. One refusal means little, as an API may forbid a change.
type updates struct {
	works   bool            // one that must have reached the API succeeded
	changed map[string]bool // the arguments that one has changed
	refused []trial.Update
}

func (u *updates) note(all []trial.Update) {
	for _, update := range all {
		if update.Refusal != "" {
			u.refused = append(u.refused, update)
			continue
		}
		u.works = u.works || update.Remote
		for _, name := range update.Changed {
			u.changed[name] = true
		}
	}
}

// mostReversals bounds the lifecycles, beyond the budget, that tell a broken Update from changes that go one way only.
const mostReversals = 3

// judgeUpdates returns an error if no update works, and warns of each argument that none could change.
// It counts only updates to a configuration that can be created.
func (x *explorer) judgeUpdates(ctx context.Context) error {
	refused := slices.DeleteFunc(slices.Clone(x.updates.refused), func(u trial.Update) bool { return !slices.ContainsFunc(x.sound, u.To.Equal) })
	for _, u := range refused[:min(len(refused), mostReversals)] {
		if !x.updates.works && ctx.Err() == nil && x.runner.Trouble() == "" {
			x.updates.note(x.runner.Play(ctx, trial.Scenario{Stages: stages(u.To, u.From)}).Updates)
		}
	}
	if len(refused) > 0 && !x.updates.works {
		return failure{reason: fmt.Sprintf("none of its updates succeeded, of %d that were tried. The first failed with: %s", len(x.updates.refused), x.runner.WithoutIDs(refused[0].Refusal))}
	}
	stuck := map[string]string{}
	for _, u := range slices.Backward(refused) {
		if len(u.Changed) == 1 && !x.updates.changed[u.Changed[0]] {
			stuck[u.Changed[0]] = u.Refusal
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stuck)) {
		x.report.Warnings = append(x.report.Warnings, fmt.Sprintf("%s.%s: no update of it succeeded. If the API cannot change it, have it force a replacement.\n%s", x.runner.Type, name, x.runner.WithoutIDs(stuck[name])))
	}
	return nil
}
