package plan

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

const (
	onlyRecorded = "This value is only recorded"
	unreadSecret = "The import could not read this secret"
	takenOnTrust = "the import could not read this value, and an update cannot set it. It is taken to be what the object has already, " +
		"and is only written to the state. If the object has another, apply with -replace."
)

// explain says, of an object that stays, what the plan alone would not tell: which changes are
// refused, which the API is not told to make, and which only an import leads to.
func (p *planner) explain(baseline reconcile.Baseline, history reconcile.History) {
	for _, refusal := range p.refusals {
		p.report.Add(refusal)
	}
	for _, place := range baseline.Recorded {
		switch n := place.Node; {
		case n.KeepsEquivalent() || n.Merges != nil:
		case n.Extras != nil:
			p.warn(place.Path, onlyRecorded, "what the object has here and the configuration lacks is taken to be the API's own. It leaves the state, and stays in the object. "+
				"To remove it from the object, apply this plan, then configure it, and then take it out again.")
		case n.Is(attrtree.HasNoReadIf):
			p.warn(place.Path, onlyRecorded, takenOnTrust)
		default:
			p.warn(place.Path, onlyRecorded, "the object has a value that is equivalent to the configured one, so only the state changes.")
		}
	}
	if !history.Imported {
		return
	}
	for _, place := range baseline.Reset {
		p.warn(place.Path, "An imported value is reset", "is left out, so the server is asked to choose it anew. To keep the imported value, configure it.")
	}
	p.warnOfUnread(p.root, p.root.Changed())
}

func (p *planner) warnOfUnread(c *cursor.Cursor, updates bool) {
	switch n := c.Node; {
	case !n.Is(attrtree.NoRead | attrtree.HasNoReadIf):
		c.Children(attrtree.NoRead|attrtree.HasNoReadIf, func(child *cursor.Cursor) { p.warnOfUnread(child, updates) })
	case n.Is(attrtree.InReadOnly):
	case c.IsUnverifiedImport() && !c.Planned().IsBlank():
		p.warn(c.Path(), onlyRecorded, takenOnTrust)
	case updates && n.Is(attrtree.Secret) && c.Config.IsNull() && c.Prior.IsNull() && c.Parent.Prior.IsPresent() && c.Parent.Config.IsPresent():
		p.warn(c.Path(), unreadSecret, "the import could not read this value, and the configuration has none. If the object has one, this update may clear it. To be sure that it stays, configure it.")
	}
}

func (p *planner) warn(path value.Path, summary, detail string) {
	p.report.Add(diag.Diagnostic{Warning: true, Path: path, Summary: summary, Detail: detail})
}
