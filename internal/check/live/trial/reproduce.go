package trial

import (
	"context"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// mostShrinkingTrials bounds the real objects that one finding costs.
const mostShrinkingTrials = 40

// Reproduce shrinks the scenario that showed a fault, and returns the finding. It fails unless the fault shows
// again from a clean start: with new names, and a new process for each command, as under Terraform.
func (r *Runner) Reproduce(ctx context.Context, s Scenario, o Outcome, f Fault) (finding.Finding, bool) {
	s.Stages, s.slow, s.SameNames = s.Stages[:f.stage+1], o.slow, false
	s.Imports, s.Vanish, s.MoveTo = f.Event == rules.Imported || f.Event == rules.ImportedByIdentity, f.Event == rules.Vanished, nil
	first := s
	subject, origin := r.Subject, finding.Origin{Live: true}
	if f.target != "" {
		s.MoveTo, subject.Type, origin.MovedFrom = []string{f.target}, f.target, r.Type
	}
	shows := func(stages []Stage, purpose string) bool {
		candidate := s
		candidate.Stages = stages
		key := purpose + r.Fingerprint(candidate)
		if _, played := o.replays[key]; !played {
			o.replays[key] = r.Play(ctx, candidate)
		}
		for _, again := range o.replays[key].Faults {
			if again.Rule == f.Rule && again.Repeats(f) && again.Path == f.Path && again.stage == len(stages)-1 {
				s, f = candidate, again
				return true
			}
		}
		// With no new names there is no clean start: the object that the fault left is in the way, which is its proof.
		return o.costly && len(r.ownNames()) == 0 && phrases.NameTaken.MatchString(o.replays[key].Refusal)
	}
	losses, trials := r.losses, 0
	isCheap := func() bool { return ctx.Err() == nil && r.Trouble() == "" && r.losses == losses && !o.costly }
	isUnsafe := func(s Stage) bool { return !r.IsValid(ctx, s.Config) || !r.Confine(ctx, s.Config).Equal(s.Config) }
	shrink(s.Stages, func(stages []Stage) bool {
		trials++
		return trials <= mostShrinkingTrials && isCheap() && !slices.ContainsFunc(stages, isUnsafe) && shows(stages, "shrink")
	})

	confirm := func() bool { return shows(s.Stages, "confirm") || isCheap() && shows(s.Stages, "confirm again") }
	// The fate of a deleted object is judged with a second one already.
	if f.Event != rules.Deleted && !r.showsAfresh(ctx, confirm) {
		r.warn(f.Path, "a fault showed once and not again, so it is no finding: "+f.Summary+".")
		return finding.Finding{}, false
	}
	if n := len(s.Stages); f.Rule == rules.Crash.Name && n > 1 {
		// The change that is left after shrinking is a better culprit than the place that was varied.
		if changes := compare.Exact.Differences(s.Stages[n-2].Config.Value(), s.Stages[n-1].Config.Value()); len(changes) > 0 {
			f.Path = ctyvalue.Pattern(changes[0].Path)
		}
	}
	return r.rank(finding.Finding{
		Key: finding.Key{Rule: f.Rule, Subject: subject, Path: f.Path}, Origin: origin,
		Summary: f.Summary, Detail: r.WithoutIDs(f.Detail), Steps: r.steps(ctx, s, f),
	}, f, first, s), true
}

// showsAfresh makes a try with a new process for each command. If that fails, the provider may remember
// something from one command to the next, so later trials get new processes too.
func (r *Runner) showsAfresh(ctx context.Context, try func() bool) bool {
	wasFresh := r.provider.fresh
	r.provider.fresh = true
	r.provider.end()
	if ctx.Err() != nil || r.ledger.Trouble != "" || !try() {
		return false
	}
	r.provider.fresh = wasFresh
	return true
}

// WithoutIDs keeps identifiers that the API chose, which differ from run to run, out of a report.
func (r *Runner) WithoutIDs(text string) string {
	isDerived := r.derivedID(r.Config) != ""
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if (r.ids[w] && !isDerived || r.Owns(w)) && !r.ledger.Markers.In(w) && !isCounter(w) && !compare.IsInstant(w) {
			return "ID"
		}
		return w
	})
}

// shrink tries ever smaller stages. The last that shows accepts is the result.
func shrink(stages []Stage, shows func([]Stage) bool) {
	try := func(smaller []Stage) bool {
		shown := shows(smaller)
		if shown {
			stages = smaller
		}
		return shown
	}
	for keep := 1; keep < len(stages) && !try(stages[len(stages)-keep:]); {
		keep++
	}
	for i := range stages {
		if stages[i].Late != nil {
			known := slices.Clone(stages)
			known[i].Late = nil
			try(known)
		}
	}
	// What goes from the last stage goes from the others too, or it would become a further change.
	start := stages
	final := start[len(start)-1]
	final.Config.Shrink(final.Late, func(smaller *values.Tree) bool {
		all := slices.Clone(start)
		for path := range final.Config.All() {
			for i := range all {
				if smaller.Get(path) == nil && all[i].Config.CanRemove(path) {
					all[i].Config = all[i].Config.With(path, nil)
				}
			}
		}
		return try(all)
	})
	for i := range len(stages) - 1 {
		stages[i].Config.Shrink(stages[i].Late, func(smaller *values.Tree) bool {
			one := slices.Clone(stages)
			one[i].Config = smaller
			return try(one)
		})
	}
}
