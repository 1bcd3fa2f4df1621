// Package plan turns a configuration and a prior state into a planned state.
//
// It makes no use of the proposal that Terraform sends, which pairs elements by index.
package plan

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Request is what a plan is made from. Prior is null for a new object.
type Request struct {
	Model         *schema.Model
	Config, Prior value.Value
	// Imported says that the object was imported, and that no apply has touched it since.
	Imported bool
	Report   *diag.Report
	// Provider is the provider block, in which anything may be unknown.
	Provider *cursor.Cursor
}

// Result is a planned state, and the top-level attributes whose change replaces the object.
type Result struct {
	Planned value.Value
	Replace []*schema.Node
}

type planner struct {
	root     *cursor.Cursor
	report   *diag.Report
	provider *cursor.Cursor

	marks     []mark           // the unknowns that modifiers were shown
	pinned    map[string]bool  // the computed places that modifiers decided, by cursor ID
	edited    bool             // a modifier has set something
	requested []*cursor.Cursor // the places at which modifiers asked for replacement
}

// Make runs the pipeline: defaults; pairing and what is kept of the prior state; modifiers;
// replacement; unknowns.
func Make(ctx context.Context, r Request) Result {
	n := r.Model.Root
	config := n.WithoutUnset(r.Config, r.Config)
	p := &planner{root: cursor.New(n, config, n.Draft(config), r.Prior, r.Imported), report: r.Report, provider: r.Provider, pinned: map[string]bool{}}
	p.carry(p.root)
	keepSpelling(p.root)
	if n.Holds(schema.Modified) {
		// Modifiers must not take a stale value for known, yet may cause or cancel the change that outdates it.
		p.markUnknowns()
		p.modify(ctx, p.root)
		p.unmark()
		p.pairAgain()
	}
	replace := p.replacements()
	if r.Imported {
		p.refuseErasure(p.root, r.Prior)
		if len(replace) == 0 {
			p.warnOfRecorded(p.root)
		}
	}
	p.markUnknowns()
	if n.Holds(schema.Fractional) {
		p.warnOfLongFractions(p.root)
	}
	return Result{Planned: n.AtUnset(r.Config, p.root.Planned(), r.Prior, storedOrBlank), Replace: replace}
}

func (p *planner) creating() bool { return p.root.Prior.IsNull() }
