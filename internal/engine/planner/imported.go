package planner

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
)

// An attribute that holds a sensitive import identifier has no mark: one would change the stored
// objects and outputs that use it, and change them back once the import block is gone. So its
// copies are found by their text, and only kept from view.

// hideImportIDs does that in the root outputs, and in the objects that depend on the imported ones.
func (p *planner) hideImportIDs() {
	imported := map[addr.ConfigResource]bool{}
	for at, texts := range p.FromImportIDs(p.plan.Prior) {
		imported[at.Config()] = true
		p.plan.FromImportIDs = append(p.plan.FromImportIDs, texts...)
	}
	if len(imported) == 0 {
		return
	}
	slices.Sort(p.plan.FromImportIDs)
	ids := redact.New(p.plan.FromImportIDs...)
	copies := func(d plan.Diff) []cty.Path {
		return slices.Concat(secret.Where(d.Before, ids.Holds), secret.Where(d.After, ids.Holds))
	}
	for _, c := range slices.Concat(p.plan.Changes, p.plan.Drift) {
		n := p.Graph.Resource(c.Addr.Config())
		// Without its block, any object may have used them.
		if n == nil || slices.ContainsFunc(n.Dependencies, func(block addr.ConfigResource) bool { return imported[block] }) {
			c.FromImportID = append(c.FromImportID, copies(c.Diff)...)
		}
	}
	for _, o := range p.plan.Outputs {
		if len(copies(o.Diff)) > 0 {
			o.BeforeSensitive, o.AfterSensitive = []cty.Path{{}}, []cty.Path{{}}
		}
	}
}

// OutputsToShow returns the outputs that the apply of a plan has stored. Those that hold a sensitive
// import identifier are called sensitive.
func OutputsToShow(p *plan.Plan, stored map[string]state.Output) map[string]state.Output {
	if len(p.FromImportIDs) == 0 {
		return stored
	}
	ids, shown := redact.New(p.FromImportIDs...), maps.Clone(stored)
	for name, output := range shown {
		output.Sensitive = output.Sensitive || len(secret.Where(output.Value, ids.Holds)) > 0
		shown[name] = output
	}
	return shown
}
