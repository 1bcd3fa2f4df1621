package live

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/live/vary"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// markSecret plans a lifecycle in which a write-only string holds a marker, to see where that turns up.
func (x *explorer) markSecret(host *values.Tree, path values.Path) {
	place := host.Get(path)
	if !host.IsWriteOnly(path) || place.Value().Type() != cty.String || place.Value().IsNull() {
		return
	}
	focus, attempts := host.Pattern(path), 0
	x.tasks = append(x.tasks, func(ctx context.Context) {
		for _, text := range vary.Holding(place.Value().AsString(), trial.Marker(focus)) {
			marked := host.Set(path, text)
			if !x.valid(ctx, marked) || attempts == mostAttempts {
				continue
			}
			attempts++
			// A change of the value alone plans nothing. One of the others is its trigger.
			if x.play(ctx, trial.Scenario{Stages: stages(marked, x.changeBeside(ctx, marked, path)), Focus: focus, Imports: true}).Created {
				return
			}
		}
		if x.able(ctx, 1) {
			x.report.Warnings = append(x.report.Warnings, x.lab.Type+"."+focus+" is write-only, and takes no value with a marker in it, so no leak of it would be seen.")
		}
	})
}

// changeBeside gives another value to what looks like the trigger of a write-only one or, if nothing
// does, to the first argument that can have one.
func (x *explorer) changeBeside(ctx context.Context, config *values.Tree, secret values.Path) *values.Tree {
	changed := config
	for n := range secret {
		parent := secret[:n]
		for _, key := range config.At(parent).Keys() {
			switch path := parent.Child(key); {
			case config.At(path).Inner || !x.lab.IsTrigger(config.At(path).Field):
			case config.Get(path) != nil:
				changed = x.changeAll(ctx, changed, path)
			default:
				if added := changed.With(path, vary.Samples(config.At(path))[0]); x.valid(ctx, added) {
					changed = added
				}
			}
		}
	}
	for _, path := range x.scalars(config, nil) {
		if changed == config && !config.IsWriteOnly(path) {
			changed = x.changeAll(ctx, config, path)
		}
	}
	return changed
}
