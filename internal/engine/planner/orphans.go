package planner

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// orphans plans stored objects that the configuration does not declare, deposed ones included.
func (p *planner) orphans(objects []addr.Object) bool {
	return p.Each(len(objects), func(index int) bool {
		at := objects[index]
		if at.Mode == addr.Data {
			p.keep(at, nil)
			return true
		}
		return p.Try(at, func() hcl.Diagnostics { return p.orphan(at) })
	})
}

func (p *planner) orphan(at addr.Object) hcl.Diagnostics {
	i, diags := p.Undeclared(at, p.Stored.Objects[at].Provider)
	if diags.HasErrors() {
		return diags
	}
	removed, _ := p.Graph.Removed(at.Config())
	forget := removed != nil && !removed.Destroy && p.Mode != plan.Destroy
	prior, diags := p.current(i, !p.SkipRefresh && !forget)
	if diags.HasErrors() {
		return diags
	}
	diags = append(diags, p.remember(i, prior, false)...)
	switch {
	case !prior.Exists() || p.Mode == plan.RefreshOnly || p.Mode == plan.Destroy && !p.doomed[at]:
		return diags
	case forget:
		p.forget(i, prior, p.whyOrphaned(i))
		return diags
	}
	return append(diags, p.delete(i, prior, p.whyOrphaned(i))...)
}

func (p *planner) whyOrphaned(i *lifecycle.Instance) plan.Reason {
	_, moved := p.Previous[i.Addr.Instance]
	switch {
	case i.Addr.Deposed != "" || p.Mode == plan.Destroy:
		return ""
	case i.Node == nil && moved:
		return plan.DeleteNoMoveTarget
	case i.Node == nil:
		return plan.DeleteNoConfig
	case p.Scope(i.Addr.Module) == nil:
		return plan.DeleteNoModule
	case i.Addr.Key.Kind != i.Node.Resource.KeyKind():
		return plan.DeleteWrongKind
	case i.Addr.Key.Kind == addr.Numbered:
		return plan.DeleteCountIndex
	}
	return plan.DeleteEachKey
}

func forgetWarning(changes []*plan.Change) hcl.Diagnostics {
	var list strings.Builder
	for _, c := range changes {
		if c.Action == plan.Forget {
			list.WriteString("\n  - " + c.Addr.String())
		}
	}
	if list.Len() == 0 {
		return nil
	}
	return problem.Warning("Some objects will no longer be managed by Plumb", nil,
		"These leave the state and go on existing:%s\n\nTo manage one again, import it.", &list)
}
