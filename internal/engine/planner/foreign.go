package planner

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// foreign returns what other programs have stored about an object. As in OpenTofu, a removed block
// with destroy = true is a later word than the stored destroy = false.
func (p *planner) foreign(i *lifecycle.Instance) state.Foreign {
	stored := p.Stored.Objects[i.Addr]
	if stored == nil {
		return state.Foreign{}
	}
	foreign := stored.Foreign
	if foreign.SkipDestroy && p.Mode == plan.Normal {
		removed, _ := p.Graph.Removed(i.Addr.Config())
		foreign.SkipDestroy = removed == nil || !removed.Explicit || !removed.Destroy
	}
	return foreign
}

// spared refuses a change that would destroy an object which another program has marked to be kept,
// or of which it has stored something that may mean the same.
func spared(c *plan.Change, stored state.Foreign) hcl.Diagnostics {
	if !c.Action.Destroys() {
		return nil
	}
	cause := "OpenTofu has stored with lifecycle { destroy = false }"
	if unknown := stored.UnknownFields(); len(unknown) > 0 {
		cause = fmt.Sprintf("is stored with the fields %q. Plumb does not know them, and they may forbid that", unknown)
	} else if !stored.SkipDestroy {
		return nil
	}
	return providers.WithCause(client.Protected, problem.Error("Instance cannot be destroyed", nil,
		`The plan would destroy %s, which %s. Make this change with the program that wrote the state, or keep the object and forget it with "plumb state rm".`, c.Addr, cause))
}

// CheckSaved holds a saved plan to what other programs have stored about its objects, and puts that in
// its prior state. A plan may have been saved without it.
func CheckSaved(p *plan.Plan, stored *state.State) (diags hcl.Diagnostics) {
	changes := make(map[addr.Object]*plan.Change, len(p.Changes))
	for _, c := range p.Changes {
		changes[c.Addr] = c
	}
	for _, at := range p.Prior.Addresses() {
		from, c := at, changes[at]
		if c != nil {
			from.Instance = c.Previous
		}
		object, prior := stored.Objects[from], *p.Prior.Objects[at]
		if object == nil || object.Foreign == (state.Foreign{}) || object.Foreign == prior.Foreign || c != nil && c.ImportID != "" {
			continue
		}
		prior.Foreign = object.Foreign
		p.Prior.Objects[at] = new(prior)
		if c != nil {
			diags = append(diags, spared(c, prior.Foreign)...)
		}
	}
	return diags
}
