package planner

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// triggered reports whether an element of replace_triggered_by names something that changes.
func (p *planner) triggered(i *lifecycle.Instance) (bool, hcl.Diagnostics) {
	for _, trigger := range i.Node.Triggers {
		if trigger.Problems.HasErrors() {
			return false, slices.Clone(trigger.Problems)
		}
		traversal, diags := i.Scope.Address(trigger.Address, i.Bindings, "Invalid replace_triggered_by expression")
		if diags.HasErrors() {
			return false, diags
		}
		ref, diags := addr.ParseRef(traversal)
		if diags.HasErrors() {
			return false, diags
		}
		fires, found := p.fires(addr.AbsResource{Module: i.Addr.Module, Resource: ref.Resource}, ref)
		if !found {
			module := "the root module"
			if i.Addr.Module != addr.Root {
				module = i.Addr.Module.String()
			}
			return false, problem.Error("no change found for "+ref.String()+ref.Key.String()+" in "+module, nil,
				"replace_triggered_by at %s:%d names a resource or instance that this plan does not have. Check its name and key.", trigger.Range.Filename, trigger.Range.Start.Line)
		}
		if fires {
			return true, nil
		}
	}
	return false, nil
}

func (p *planner) fires(at addr.AbsResource, ref addr.Ref) (fires, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ref.Key == addr.NoKey && len(ref.Rest) == 0 {
		fires, found = p.planned[at]
		return fires, found
	}
	c := p.changes[at.Instance(ref.Key)]
	if c == nil || !modifies(c) || len(ref.Rest) == 0 {
		return c != nil && modifies(c), c != nil
	}
	before, notBefore := ref.Rest.TraverseRel(c.Before)
	after, notAfter := ref.Rest.TraverseRel(c.After)
	if notBefore.HasErrors() || notAfter.HasErrors() {
		return notBefore.HasErrors() != notAfter.HasErrors(), true
	}
	return !before.RawEquals(after), true
}
