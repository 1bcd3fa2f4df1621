// Package unknowns tries a configuration with its values unknown until apply.
//
// Terraform plans such a configuration twice: with the unknowns, and again during apply, when they
// are known. It applies the second plan, and requires that it keep the promises of the first. That
// second plan is the one of the configuration as it is written. So a trial only has to make the
// first and compare the two, and it touches no remote object. Its plans are the engine's, which can
// make a value unknown in any configuration, and survives the crash of a provider in this process.
package unknowns

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// fault describes how a provider fails when some sites, none of which can be left out, are unknown.
func fault(unknown []site, problem string) error {
	var places []string
	for _, s := range unknown {
		places = append(places, s.String())
	}
	return fmt.Errorf("with %s unknown until apply, %s\n\nUsers meet this when a value comes from another resource. If that cannot work, say so with SkipUnknowns",
		strings.Join(places, " and "), problem)
}

type trial struct {
	planner  *driver.Replanner
	graph    *graph.Graph
	known    *driver.Plan
	triggers []string // the attributes that replace their object just by being unknown
}

// Try returns the first fault in the configuration of a plan, or nil. Whatever is at,
// inside or around one of the places in skip stays known.
func Try(ctx context.Context, engine driver.Engine, known *driver.Plan, skip []string) error {
	g, diags := engine.Providers.Graph(known.Job.Config)
	if diags.HasErrors() {
		return diags
	}
	t := &trial{planner: engine.Replanner(known), graph: g, known: known}
	defer t.planner.Close()
	if known.IsByCLI() { // so that the plans differ in nothing but the unknowns
		again, reported := t.planner.Plan(ctx, false, replacing(nil, nil))
		if reported.HasErrors() {
			return errors.New("the engine, which tries unknown values, cannot plan this; add SkipUnknowns():\n" + driver.DescribeErrors(reported, nil))
		}
		t.known = again
	}
	err := t.tryResources(ctx, without(resourceSites(g), skip))
	if err == nil {
		err = t.tryArguments(ctx, without(providerArguments(g), skip))
	}
	return cmp.Or(context.Cause(ctx), err) // a plan that was stopped shows no fault
}

func (t *trial) tryResources(ctx context.Context, sites []site) error {
	for _, round := range rounds(sites) {
		// A replacement hides how an update would have been planned, so go again without its cause.
		for round = without(round, t.triggers); len(round) > 0; {
			if problem := t.try(ctx, round); problem != "" {
				return t.shrink(ctx, round, problem)
			}
			rest := without(round, t.triggers)
			if len(rest) == len(round) {
				break
			}
			round = rest
		}
	}
	return nil
}

// shrink drops ever smaller runs of sites for as long as some problem remains.
func (t *trial) shrink(ctx context.Context, sites []site, problem string) error {
	for size := len(sites); size > 1; {
		size = (size + 1) / 2
		for start := 0; start < len(sites) && size < len(sites); {
			rest := slices.Concat(sites[:start], sites[min(start+size, len(sites)):])
			smaller := t.try(ctx, rest)
			if smaller != "" {
				sites, problem = rest, smaller
			} else {
				start += size
			}
		}
	}
	return fault(sites, problem)
}

// try plans with some sites unknown, and returns what is wrong.
func (t *trial) try(ctx context.Context, sites []site) (problem string) {
	// Another refresh could find other values than the known plan started from.
	early, reported := t.planner.Plan(ctx, false, replacing(sites, makeUnknown))
	if reported.HasErrors() {
		return "the plan fails:\n" + driver.DescribeErrors(reported, nil)
	}
	for _, c := range t.replacedOnlyIn(early) {
		for _, path := range c.ReplacePaths {
			if len(path) > 0 {
				t.triggers = append(t.triggers, c.Addr.Config().String()+"."+schema.FormatPath(path[:1]))
			}
		}
	}
	return t.judge(early)
}

// replacedOnlyIn returns the replacements of a plan that the known one does not have.
func (t *trial) replacedOnlyIn(p *driver.Plan) []*plan.Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c *plan.Change) bool {
		final := t.known.Change(c.Addr.Instance)
		return !c.Action.IsReplace() || final == nil || final.Action.IsReplace()
	})
}

// judge returns the promises of an early plan that the known one breaks.
func (t *trial) judge(early *driver.Plan) (problem string) {
	diverging := t.diverging(early)
	var problems []string
	for _, first := range early.Changes {
		final, n := t.known.Change(first.Addr.Instance), t.graph.Resource(first.Addr.Config())
		if final == nil || first.Addr.Mode != addr.Managed || first.Addr.Deposed != "" || first.After.IsNull() {
			continue
		}
		if !diverging[n.Block] && !slices.ContainsFunc(n.Dependencies, func(block addr.ConfigResource) bool { return diverging[block] }) {
			problems = append(problems, brokenPromises(n.Schema.Object, first, final)...)
		}
	}
	if len(problems) == 0 {
		return ""
	}
	return "the plan does not hold once the values are known.\n" +
		"Terraform reports \"Provider produced inconsistent final plan\", or loses the change:\n\n" + strings.Join(problems, "\n\n")
}

// diverging returns the blocks that rightly have other values in the two plans, as then may all that depends
// on them: those that only the early plan replaces, and data sources that have answered differently.
func (t *trial) diverging(early *driver.Plan) map[addr.ConfigResource]bool {
	blocks := map[addr.ConfigResource]bool{}
	for _, c := range t.replacedOnlyIn(early) {
		blocks[c.Addr.Config()] = true
	}
	for at, read := range early.Prior.Objects {
		before := t.known.Prior.Objects[at]
		if at.Mode == addr.Data && before != nil && !bytes.Equal(before.Attributes, read.Attributes) {
			blocks[at.Config()] = true
		}
	}
	return blocks
}

func brokenPromises(o *schema.Object, first, final *plan.Change) (problems []string) {
	if final.Reason == plan.ReplaceCannotUpdate && !first.Action.IsReplace() {
		return []string{fmt.Sprintf("%s: is planned to stay, and then to be replaced. Ask for the replacement already while the value is unknown.", first.Addr)}
	}
	for _, breach := range contract.JudgeFinalPlan(o, first.After, final.After) {
		problems = append(problems, fmt.Sprintf("%s: %s", first.Addr, breach.Describe(slices.Concat(first.AfterSensitive, final.AfterSensitive))))
	}
	return problems
}
