// Package plan turns a configuration and a prior state into a planned state.
//
// It makes no use of the proposal that Terraform sends, which pairs elements by index.
package plan

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Request is what a plan is made from. Prior is null for a new object.
type Request struct {
	Model         *attrtree.Model
	Config, Prior value.Value
	History       reconcile.History
	Acceptor      *reconcile.Acceptor
	Report        *diag.Report
	// Provider is the provider block, in which anything may be unknown.
	Provider *cursor.Cursor
}

// Result is a planned state, and the top-level attributes whose change replaces the object.
type Result struct {
	Planned value.Value
	Replace []*attrtree.Node
	// Prior is the stored object without what is taken for the API's additions.
	Prior value.Value
}

type planner struct {
	root     *cursor.Cursor
	report   *diag.Report
	provider *cursor.Cursor

	marks     []mark            // the unknowns that modifiers were shown
	pinned    map[string]bool   // the computed places that modifiers decided, by cursor ID
	edited    bool              // a modifier has set something
	requested []*cursor.Cursor  // the places at which modifiers asked for replacement
	refusals  []diag.Diagnostic // the changes that modifiers refuse, unless the object is replaced
}

// Make runs the pipeline: defaults; pairing and what is kept of the prior state; modifiers;
// replacement; unknowns.
func Make(ctx context.Context, r Request) Result {
	n := r.Model.Root
	config := n.WithoutUnset(r.Config, r.Config)
	draft := cursor.Draft(n, config)
	baseline, err := r.Acceptor.Baseline(n, draft, r.Prior, r.History)
	if err != nil {
		r.Report.Fail(nil, "Cannot plan this change", err)
	}
	root := cursor.New(n, config, draft, r.Prior, r.History.Imported).ComparedWith(baseline.Prior)
	p := &planner{root: root, report: r.Report, provider: r.Provider, pinned: map[string]bool{}}
	for _, place := range baseline.Reset {
		p.pinned[place.ID] = true
	}
	p.carry(p.root)
	// A condition may read a computed value, which is known only now.
	p.root.SwitchDefaults(value.NewUnknown())
	keepSpelling(p.root)
	if n.Holds(attrtree.HasModifiers) {
		// Modifiers must not take a stale value for known, yet may cause or cancel the change that outdates it.
		p.markUnknowns()
		p.modify(ctx, p.root)
		p.unmark()
		p.pairAgain()
	}
	replace := p.replacements()
	if r.History.Imported {
		p.refuseErasure(p.root, r.Prior)
	}
	if len(replace) == 0 {
		p.explain(baseline, r.History)
	}
	p.markUnknowns()
	if n.Holds(attrtree.Conditional) {
		validate.Conditions(p.root, p.report)
	}
	keepEquivalent(p.root)
	if n.Holds(attrtree.Fractional) {
		p.warnOfLongFractions(p.root)
	}
	return Result{Planned: n.ReplaceBlanks(r.Config, p.root.Planned(), r.Prior, storedOrBlank), Replace: replace, Prior: baseline.Prior}
}

func (p *planner) creating() bool { return p.root.Prior.IsNull() }
