package live

import (
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// explorer chooses the scenarios for one example.
type explorer struct {
	*typeCheck
	runner    *trial.Runner
	allowance allowance
	random    *rand.Rand
	generator *generate.Generator

	base           *values.Tree   // the example, or a part of it that has no fault
	full           *values.Tree   // base with all that could be added to it
	sound          []*values.Tree // configurations that settled
	tasks          [priorities][]func(context.Context)
	failingCreates []trial.Scenario // with values that the API should refuse
	played         map[string]trial.Outcome
	refusal        string // of the example as it is written, if only a part of it works
}

// The priorities of tasks. A budget that ends early has then reached each path once, and a fault is shown by
// an ordinary edit if one can show it.
const (
	firstValue = iota // of a path
	ordinaryEdit
	inventedValue // one that few users would write
	priorities
)

func newExplorer(c *typeCheck, runner *trial.Runner, limit budget) *explorer {
	name := fnv.New64a()
	name.Write([]byte(runner.Type + "." + runner.Name))
	return &explorer{
		typeCheck: c, runner: runner, allowance: allowance{budget: limit},
		random: rand.New(rand.NewPCG(c.job.Seed, name.Sum64())), played: map[string]trial.Outcome{},
	}
}

const stoppedEarly = "the check stopped early, as "

// ordinaryShare is the part of the budget after which failing creates get their turn.
const ordinaryShare = 0.75

func (x *explorer) explore(ctx context.Context) error {
	// Validation creates nothing and costs no budget, so the generator may ask as much as it likes.
	x.generator = generate.New(x.runner.Config.Shape, func(config *values.Tree) generate.Problems {
		return generate.ProblemsOf(x.runner.Validate(ctx, config))
	})
	x.generator.Real, x.generator.Fixed, x.generator.Earlier = true, x.runner.IsDependency, x.job.Learned[x.runner.Subject]
	if err := x.establish(ctx); err != nil {
		return err
	}
	x.full, x.allowance.start = x.base, time.Now()
	x.visitParts(x.base, nil)
	x.work(ctx, ordinaryShare)
	x.failCreates(ctx)
	x.work(ctx, 1)
	x.combine(ctx)
	err := x.runner.JudgeUpdates(ctx, x.sound)
	x.runner.AwaitDeletions(ctx)
	switch {
	case x.runner.Trouble() != "":
		return failure{reason: stoppedEarly + x.runner.Trouble(), mayFollow: true}
	case x.refusal != "":
		return failure{reason: "its example fails as it is written: " + x.refusal}
	}
	return err
}

// establish plays the example, and chooses the configuration that variations start from.
func (x *explorer) establish(ctx context.Context) error {
	x.base = x.runner.Config
	if refusal := x.runner.Objections(ctx, x.base); refusal != "" && x.runner.Trouble() == "" {
		return errors.New("the provider refuses it: " + refusal)
	}
	first, objection, skipped := x.name(ctx)
	if first.Settled == 0 && (!skipped || strings.Contains(objection, example.OwnNameFailed)) {
		if len(first.Faults) == 0 {
			x.refusal = x.runner.WithoutIDs(first.Refusal)
		}
		first.Created = x.avoidFault(ctx, first)
	}
	switch {
	case x.runner.Trouble() != "":
		return nil
	case !first.Created && skipped:
		return example.Unusable("it is skipped. " + objection)
	case !first.Created && len(first.Faults) > 0:
		return example.Unusable("a fault keeps its example from being created")
	case !first.Created:
		return failure{reason: "its example cannot be created: " + strings.TrimSpace(first.Refusal+"\n"+objection)}
	}
	if len(x.runner.Leftovers) == 0 {
		again := x.play(ctx, trial.Scenario{Stages: stages(x.base), Vanish: true, SameNames: true})
		if again.Refusal != "" && !again.Created {
			return failure{reason: "its example cannot be created again after it was destroyed: " + again.Refusal, mayFollow: true}
		}
		if again.Created {
			x.runner.Trust(ctx, x.base)
		}
	}
	earlier := x.runner.Latest()
	x.play(ctx, trial.Scenario{Stages: stages(x.base, generate.Minimal(x.base), x.base), Imports: true, MoveTo: x.moveTo})
	x.generator.Learn(x.runner.Config)
	x.learnDefaults(earlier, x.runner.Latest())
	return nil
}

// name plays the example with names of each style, until the API accepts one. If it accepts none, the
// first stands. objection is the ledger's reason to refuse a style, and skipped says that it is final.
func (x *explorer) name(ctx context.Context) (first trial.Outcome, objection string, skipped bool) {
	var tried []*values.Tree
	for style := naming.Everywhere; style <= naming.AsWritten && objection == ""; style++ {
		x.runner.Rename(ctx, style)
		x.base = x.runner.Config
		if slices.ContainsFunc(tried, x.base.Equal) {
			continue
		}
		if len(tried) > 0 {
			x.allowance.trials = 0 // names that the API refuses cost no budget
		}
		outcome := x.play(ctx, trial.Scenario{Stages: stages(x.base)})
		if outcome.Created || len(outcome.Faults) > 0 || x.runner.Trouble() != "" || ctx.Err() != nil {
			return outcome, "", false
		}
		objection, skipped = x.runner.Objection()
		if len(tried) == 0 {
			first, skipped = outcome, objection != ""
		} else if skipped && first.Refusal != "" {
			objection = example.Skipped(x.runner.WithoutIDs(first.Refusal), objection)
		}
		tried = append(tried, x.base)
	}
	x.runner.Rename(ctx, naming.Everywhere)
	x.base = x.runner.Config
	return first, objection, skipped
}

// avoidFault makes base a part of the example that settles, as a fault in every lifecycle would hide the others.
// If no part does, it lets lifecycles go on past the changes that the example plans for ever.
func (x *explorer) avoidFault(ctx context.Context, first trial.Outcome) (created bool) {
	// The first part leaves to the provider's configuration what that has too, such as a region and a token.
	parts := []*values.Tree{x.base}
	for key := range x.base.Parts() {
		if path := (values.Path{key}); x.base.CanRemove(path) {
			parts = append(parts, x.base.With(path, nil))
			if x.job.Schema.Config().Field(key) != nil {
				parts[0] = parts[0].With(path, nil)
			}
		}
	}
	usable := x.base
	for _, part := range append(parts, generate.Minimal(x.base)) {
		outcome := x.play(ctx, trial.Scenario{Stages: stages(part)})
		if outcome.Settled > 0 {
			x.base = part
			return true
		}
		if !first.Created && outcome.Created {
			first, usable = outcome, part
		}
	}
	x.base = usable
	x.runner.Tolerate(first.Faults)
	return first.Created
}

func stages(configs ...*values.Tree) (all []trial.Stage) {
	for _, config := range configs {
		all = append(all, trial.Stage{Config: config})
	}
	return all
}

// able reports whether another lifecycle may start, within a share of the budget.
func (x *explorer) able(ctx context.Context, share float64) bool {
	return ctx.Err() == nil && x.runner.Trouble() == "" && x.allowance.used() < share
}

// work does tasks by their priority, and else in an order that the seed decides. A task may add others.
func (x *explorer) work(ctx context.Context, share float64) {
	for {
		priority := slices.IndexFunc(x.tasks[:], func(tasks []func(context.Context)) bool { return len(tasks) > 0 })
		if priority < 0 || !x.able(ctx, share) {
			x.coverage.Cut = x.coverage.Cut || share == 1 && priority >= 0
			return
		}
		i := x.random.IntN(len(x.tasks[priority]))
		task := x.tasks[priority][i]
		x.tasks[priority] = slices.Delete(x.tasks[priority], i, i+1)
		task(ctx)
	}
}

func (x *explorer) queue(priority int, task func(context.Context)) {
	x.tasks[priority] = append(x.tasks[priority], task)
}

func (x *explorer) later(s trial.Scenario) {
	priority := ordinaryEdit
	if s.Invented {
		priority = inventedValue
	}
	x.queue(priority, func(ctx context.Context) { x.play(ctx, s) })
}

// play runs a scenario as far as it validates, unless it has been run, and reports its new faults.
func (x *explorer) play(ctx context.Context, s trial.Scenario) trial.Outcome {
	if x.runner.Kind == finding.Ephemeral && len(s.Stages) > 0 {
		// It is opened only with known values, and is neither updated nor stored.
		s = trial.Scenario{Stages: stages(s.Stages[0].Config), Focus: s.Focus, Zero: s.Zero, Invented: s.Invented, Hostile: s.Hostile}
	}
	s.Stages = x.confined(ctx, s.Stages)
	key := x.runner.Fingerprint(s)
	if outcome, done := x.played[key]; done || len(s.Stages) == 0 {
		return outcome
	}
	if !x.able(ctx, 1) {
		x.coverage.Cut = true
		return trial.Outcome{}
	}
	x.allowance.trials++
	x.coverage.Trials++
	outcome := x.runner.Play(ctx, s)
	x.played[key] = outcome
	x.noteReach(s, outcome)
	if outcome.Settled > 0 && !s.Hostile && !s.Zero {
		x.sound = append(x.sound, s.Stages[0].Config)
	}
	for _, fault := range outcome.Faults {
		if slices.ContainsFunc(x.faults, fault.Repeats) {
			continue
		}
		// Once trials have a new process for each command, a fault that does not show again is chance.
		wasFresh := x.runner.IsFresh()
		found, shown := x.runner.Reproduce(ctx, s, outcome, fault)
		if shown {
			x.report.Findings = append(x.report.Findings, found)
		}
		if shown || wasFresh {
			x.faults = append(x.faults, fault)
		}
	}
	return outcome
}

// confined returns the stages without the changes that could touch or leave an object, as far as they are valid.
func (x *explorer) confined(ctx context.Context, stages []trial.Stage) (all []trial.Stage) {
	for _, stage := range stages {
		stage.Config = x.runner.Confine(ctx, stage.Config)
		if !x.runner.IsValid(ctx, stage.Config) {
			break
		}
		all = append(all, stage)
	}
	return slices.CompactFunc(all, func(a, b trial.Stage) bool { return a.Config.Equal(b.Config) && a.Late == nil && b.Late == nil })
}

// failCreates tries to make a create fail, until one loses its object.
func (x *explorer) failCreates(ctx context.Context) {
	x.random.Shuffle(len(x.failingCreates), func(i, j int) { x.failingCreates[i], x.failingCreates[j] = x.failingCreates[j], x.failingCreates[i] })
	for _, s := range x.failingCreates {
		if x.runner.MayLoseObjects() || slices.ContainsFunc(x.faults, func(f trial.Fault) bool { return f.Rule == rules.LostOnFailure.Name }) {
			break
		}
		x.play(ctx, s)
	}
}

const randomWalks, walkLength = 4, 4

// combine varies many places at once: everything set, every list reversed, and updates between unrelated variations.
func (x *explorer) combine(ctx context.Context) {
	reversed := x.full
	for path := range x.full.All() {
		if list := reversed.Get(path); list != nil {
			reversed = reversed.With(path, generate.Reversed(list))
		}
	}
	x.play(ctx, trial.Scenario{Stages: stages(x.full, reversed, generate.Minimal(x.base), x.full), Imports: true})
	for range min(randomWalks, len(x.sound)/walkLength) {
		var walk []*values.Tree
		for range walkLength {
			walk = append(walk, x.sound[x.random.IntN(len(x.sound))])
		}
		x.play(ctx, trial.Scenario{Stages: stages(walk...)})
	}
}
