// Package unknowns tries a configuration with its values unknown until apply.
//
// Terraform plans such a configuration twice: with the unknowns, and again during apply, when they
// are known. It applies the second plan, and requires that it keep the promises of the first. That
// second plan is the one of the configuration as it is written. So a trial only has to make the
// first and compare the two, and it touches no remote object.
package unknowns

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// Fault is how a provider fails when some values are unknown.
type Fault struct {
	Unknown []string // the places, none of which can be left out
	Problem string
}

type trial struct {
	driver     driver.Driver
	schemas    render.Schemas
	known      *driver.Plan
	references *references
	triggers   []string // the attributes that replace their object just by being unknown
}

// Try returns the first fault in the configuration of a plan, or nil. Whatever is at, inside or
// around one of the places in skip stays known. Provider blocks are tried on the engine, which
// survives the crash of a provider in this process.
func Try(ctx context.Context, d driver.Driver, engine driver.Engine, schemas render.Schemas, known *driver.Plan, skip []string) (*Fault, error) {
	t := &trial{schemas: schemas, known: known, references: findReferences(known.Job.Config)}
	sites, err := findSites(known.Job.Config, schemas, closure(t.references.uses, t.references.needed))
	if err != nil {
		return nil, err
	}
	var end func()
	t.driver, end = driver.Repeating(ctx, d)
	defer end()
	for _, round := range draftAhead(known.Job.Config, rounds(without(sites, skip))) {
		// A replacement hides how an update would have been planned, so go again without its cause.
		for round = round.without(t.triggers); len(round.sites) > 0; {
			problem, err := t.run(ctx, round)
			if err != nil {
				return nil, err
			}
			if problem != "" {
				t.driver = d // the provider may have crashed
				return t.shrink(ctx, round.sites, problem), nil
			}
			rest := round.without(t.triggers)
			if len(rest.sites) == len(round.sites) {
				break
			}
			round = rest
		}
	}
	t.driver = engine
	for _, a := range findArguments(known.Job, schemas) {
		if slices.ContainsFunc(skip, a.overlaps) {
			continue
		}
		problem, err := t.tryArgument(ctx, a)
		if err != nil {
			return nil, err
		}
		if problem != "" {
			return &Fault{[]string{a.String()}, problem}, nil
		}
	}
	return nil, nil
}

func without(sites []site, places []string) []site {
	return slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return slices.ContainsFunc(places, s.overlaps) })
}

// shrink drops ever smaller runs of sites for as long as some problem remains.
func (t *trial) shrink(ctx context.Context, sites []site, problem string) *Fault {
	for size := len(sites); size > 1; {
		size = (size + 1) / 2
		for start := 0; start < len(sites) && size < len(sites); {
			rest := slices.Concat(sites[:start], sites[min(start+size, len(sites)):])
			if smaller, _ := t.run(ctx, newDraft(t.known.Job.Config, rest)); smaller != "" {
				sites, problem = rest, smaller
			} else {
				start += size
			}
		}
	}
	fault := &Fault{Problem: problem}
	for _, s := range sites {
		fault.Unknown = append(fault.Unknown, s.String())
	}
	return fault
}

func (t *trial) plan(ctx context.Context, d draft, skipRefresh bool) (*driver.Plan, driver.Diagnostics, error) {
	rewritten, diags := d.rewritten()
	if diags.HasErrors() {
		return nil, nil, fmt.Errorf("the configuration cannot be rewritten with unknown values: %w", diags)
	}
	p, reported := t.driver.Plan(ctx, driver.Job{Config: rewritten, Variables: t.known.Job.Variables, State: t.known.Prior, SkipRefresh: skipRefresh, Validated: true, Trial: true})
	return p, reported, context.Cause(ctx)
}

// run plans a draft, and returns what is wrong.
func (t *trial) run(ctx context.Context, d draft) (problem string, err error) {
	// Another refresh could find other values than the known plan started from.
	early, reported, err := t.plan(ctx, d, true)
	if err != nil {
		return "", err
	}
	if reported.Failed() {
		return "the plan fails:\n" + reported.Errors().Describe(nil), nil
	}
	return t.judge(early)
}

// judge returns the promises of an early plan that the known one breaks.
func (t *trial) judge(early *driver.Plan) (problem string, err error) {
	incomparable := closure(t.references.usedBy, t.diverging(early))
	var problems []string
	for _, first := range early.Changes {
		final := t.known.Change(first.Addr.Instance)
		if final == nil || first.Addr.Mode != addr.Managed || first.Addr.Deposed != "" || first.After.IsNull() || incomparable[t.nameOf(first.Addr)] {
			continue
		}
		found, err := render.SchemaOf(t.schemas, first.Provider.Provider, first.Addr.Resource)
		if err != nil {
			return "", err
		}
		problems = append(problems, brokenPromises(found.Object, first, final)...)
	}
	if len(problems) == 0 {
		return "", nil
	}
	return "the plan does not hold once the values are known.\n" +
		"Terraform reports \"Provider produced inconsistent final plan\", or loses the change:\n\n" + strings.Join(problems, "\n\n"), nil
}

// diverging returns the names that may rightly have other values in the two plans, and notes the triggers.
func (t *trial) diverging(early *driver.Plan) []name {
	names := []name{planTime}
	for _, c := range early.Changes {
		if final := t.known.Change(c.Addr.Instance); c.Action.IsReplace() && final != nil && !final.Action.IsReplace() {
			names = append(names, t.nameOf(c.Addr))
			for _, path := range c.ReplacePaths {
				if len(path) > 0 {
					t.triggers = append(t.triggers, c.Addr.Config().String()+"."+schema.FormatPath(path[:1]))
				}
			}
		}
	}
	for at, read := range early.Prior.Objects {
		if before := t.known.Prior.Objects[at]; at.Mode == addr.Data && before != nil && !bytes.Equal(before.Attributes, read.Attributes) {
			names = append(names, t.nameOf(at))
		}
	}
	return names
}

// nameOf returns no name for an object whose module is gone.
func (t *trial) nameOf(at addr.Object) name {
	if m := t.known.Job.Config.Modules[at.Module.Module()]; m != nil {
		return nameIn(m, at.Resource.String())
	}
	return name{}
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
