package live

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// markSecret plans a lifecycle in which a write-only string holds a marker, to see where that turns up.
func (x *explorer) markSecret(host *values.Tree, path values.Path) {
	place := host.Get(path)
	if !host.IsWriteOnly(path) || place.Value().Type() != cty.String || place.Value().IsNull() {
		return
	}
	focus, attempts := host.Pattern(path), 0
	x.queue(ordinaryEdit, func(ctx context.Context) {
		for _, text := range generate.Holding(place.Value().AsString(), trial.Marker(focus)) {
			marked := host.Set(path, text)
			if !x.runner.IsValid(ctx, marked) || attempts == mostAttempts {
				continue
			}
			attempts++
			// A change of the value alone plans nothing. One of the others is its trigger.
			if x.play(ctx, trial.Scenario{Stages: stages(marked, x.changeBeside(ctx, marked, path)), Focus: focus, Imports: true}).Created {
				return
			}
		}
		if x.able(ctx, 1) {
			x.report.Warnings = append(x.report.Warnings, x.runner.Type+"."+focus+" is write-only, and takes no value with a marker in it, so no leak of it would be seen.")
		}
	})
}

// changeBeside gives another value to what looks like the trigger of a write-only one or, if nothing
// does, to the first argument that can have one.
func (x *explorer) changeBeside(ctx context.Context, config *values.Tree, secret values.Path) *values.Tree {
	changed := config
	change := func(path values.Path) {
		if added := x.generator.Place(changed, path); added != changed && x.runner.IsValid(ctx, added) {
			changed = added
		} else if changed.Sets(path) {
			changed = append(x.generator.Changes(changed, path), changed)[0]
		}
	}
	for n := range secret {
		for _, key := range config.At(secret[:n]).Keys() {
			if path := secret[:n].Child(key); !config.At(path).Inner && rules.IsTrigger(config.Object, config.At(path).Field) {
				change(path)
			}
		}
	}
	for path, place := range config.All() {
		if changed == config && place.IsScalar() && !config.IsWriteOnly(path) {
			change(path)
		}
	}
	return changed
}
