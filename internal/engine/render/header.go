package render

import (
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
)

// header writes the comment that says what happens to an object, and why.
func (p page) header(c *plan.Change, drift bool) {
	margin, subject := "  # ", c.Addr.String()
	if c.Action == plan.Forget {
		margin = " # "
	}
	onlyMoves := c.Action == plan.NoOp && c.Moved()
	if onlyMoves {
		subject = c.Previous.String()
	}
	before, stressed, after := predicate(c, drift)
	p.Styled(diff.Bold, margin, subject)
	p.Text(" ", before)
	if stressed != "" {
		p.Styled(diff.Bold+diff.Red, stressed)
	}
	p.Text(after, "\n")
	note := func(text string) { p.Text(margin, "(", text, ")\n") }
	if text := reason(c); text != "" {
		note(text)
	}
	if c.Addr.Deposed != "" && c.Action != plan.Update && !onlyMoves {
		note("left over from a partially-failed replacement of this instance")
	}
	if c.Moved() && !onlyMoves {
		note("moved from " + c.Previous.String())
	}
	if c.ImportID != "" && (c.Action != plan.NoOp || onlyMoves) {
		note("imported from " + addr.Quote(c.ImportID))
	}
	if c.ImportID != "" && c.Action.IsReplace() {
		p.Text(margin)
		p.Styled(diff.Yellow, "Warning: this will destroy the imported resource")
		p.Text("\n")
	}
}

func predicate(c *plan.Change, drift bool) (before, stressed, after string) {
	switch {
	case c.Action == plan.NoOp && c.Moved():
		return "has moved to " + c.Addr.String(), "", ""
	case c.Action == plan.NoOp:
		return "will be imported", "", ""
	case c.Action == plan.Create:
		return "will be created", "", ""
	case c.Action == plan.Read:
		return "will be read during apply", "", ""
	case c.Action == plan.Update && drift:
		return "has changed", "", ""
	case c.Action == plan.Update:
		return "will be updated in-place", "", ""
	case c.Action == plan.Delete && drift:
		return "has been deleted", "", ""
	case c.Action == plan.Delete:
		return "will be ", "destroyed", ""
	case c.Action == plan.Forget && c.Addr.Deposed != "":
		return "will be removed from Terraform state, but ", "will not be destroyed", ""
	case c.Action == plan.Forget:
		return "will no longer be managed by Terraform, but ", "will not be destroyed", ""
	case c.Reason == plan.ReplaceTainted:
		return "is tainted, so must be ", "replaced", ""
	case c.Reason == plan.ReplaceRequested:
		return "will be ", "replaced", ", as requested"
	case c.Reason == plan.ReplaceTriggered:
		return "will be ", "replaced", " due to changes in replace_triggered_by"
	}
	return "must be ", "replaced", ""
}

var wrongKinds = [...]string{
	addr.Single:   "because resource uses count or for_each",
	addr.Numbered: "because resource does not use count",
	addr.Named:    "because resource does not use for_each",
}

func reason(c *plan.Change) string {
	if c.Action == plan.Forget {
		return "destroy = false is set in the configuration"
	}
	switch c.Reason {
	case plan.ReadConfigUnknown:
		return "config refers to values not yet known"
	case plan.ReadDependencyChange:
		return "depends on a resource or a module with changes pending"
	case plan.ReadInCheck:
		return "config will be reloaded to verify a check block"
	case plan.DeleteNoConfig:
		return "because " + c.Addr.Resource.String() + " is not in configuration"
	case plan.DeleteNoModule:
		return "because " + c.Addr.Module.String() + " is not in configuration"
	case plan.DeleteNoMoveTarget:
		return "because " + c.Previous.String() + " was moved to " + c.Addr.Instance.String() + ", which is not in configuration"
	case plan.DeleteWrongKind:
		return wrongKinds[c.Addr.Key.Kind]
	case plan.DeleteCountIndex:
		return "because index " + c.Addr.Key.String() + " is out of range for count"
	case plan.DeleteEachKey:
		return "because key " + c.Addr.Key.String() + " is not in for_each map"
	}
	return ""
}
