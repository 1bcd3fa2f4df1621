package live

import (
	"context"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/live/vary"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// markSecret plans a lifecycle in which a write-only string holds a marker, to see where that turns up.
func (x *explorer) markSecret(host *values.Tree, path values.Path) {
	place := host.Get(path)
	if !host.IsWriteOnly(path) || place.Value().Type() != cty.String || place.Value().IsNull() || x.lab.IsReference(host, path) {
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

// changeBeside gives another value to the scalars that are named like the trigger of a write-only
// one or, if none is, to the first argument that can have one.
func (x *explorer) changeBeside(ctx context.Context, config *values.Tree, secret values.Path) *values.Tree {
	changed, fallback := config, config
	for _, key := range settable(config.Shape) {
		path := values.Path{key}
		switch {
		case config.IsWriteOnly(path) || path.Contains(secret):
		case trigger.MatchString(key) && config.At(path).IsScalar() && config.Get(path) == nil:
			if added := changed.With(path, vary.Samples(config.At(path))[0]); x.valid(ctx, added) {
				changed = added
			}
		case trigger.MatchString(key):
			changed = x.changeAll(ctx, changed, path)
		case fallback == config:
			fallback = x.changeAll(ctx, config, path)
		}
	}
	for _, path := range x.scalars(config, secret[:1]) {
		if !config.IsWriteOnly(path) && trigger.MatchString(path[len(path)-1]) {
			changed = x.changeAll(ctx, changed, path)
		}
	}
	if changed == config {
		return fallback
	}
	return changed
}

var trigger = regexp.MustCompile(`version|revision|trigger`)
