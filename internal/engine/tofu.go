package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// checkRemovedUnderTofu refuses to destroy by a removed block that does not say whether to, if the object's
// provider comes from OpenTofu's registry. Terraform would destroy it, but OpenTofu would only forget it.
func checkRemovedUnderTofu(g *graph.Graph, stored *state.State, p *plan.Plan) (diags hcl.Diagnostics) {
	for _, c := range p.Changes {
		object := stored.Objects[c.Addr]
		if c.Action != plan.Delete || object == nil || object.Provider.Provider == addr.Canonical(object.Provider.Provider) {
			continue
		}
		if removed, _ := g.Removed(c.Addr.Config()); removed != nil && !removed.Explicit {
			diags = append(diags, problem.Error("Ambiguous removed block", &removed.Range,
				"OpenTofu has stored %s, and would forget it where Terraform destroys it. Add lifecycle { destroy = false } or destroy = true.", c.Addr.Config())...)
		}
	}
	return diags
}

// checkAgainstTerraform refuses to destroy an object that Terraform, which reads no .tofu file, would keep.
// A state does not say which program manages it, so where the two disagree the user has to.
func (e *Engine) checkAgainstTerraform(ctx context.Context, stored *state.State, options PlanOptions, p *plan.Plan) hcl.Diagnostics {
	other, files := e.config.AsTerraformReads()
	if other == nil {
		return nil
	}
	quiet := e.options
	quiet.Observe, quiet.KeepProviders = nil, false
	terraform := New(other, quiet)
	theirs, _ := terraform.Plan(ctx, stored, options)
	planned := theirs != nil && !theirs.Errored
	alsoDestroyed := map[addr.Object]bool{}
	if planned {
		for _, c := range theirs.Changes {
			alsoDestroyed[c.Addr] = c.Action.Destroys()
		}
	}
	// Without that plan, as when only the .tf files declare a variable, the blocks have to tell.
	undeclared, undeclaredThere := e.orphans(p.Prior), terraform.orphans(p.Prior)
	kept := slices.IndexFunc(p.Changes, func(c *plan.Change) bool {
		_, gone := undeclared[c.Addr]
		_, goneThere := undeclaredThere[c.Addr]
		return c.Action.Destroys() && (planned && !alsoDestroyed[c.Addr] || !planned && gone && !goneThere)
	})
	if kept < 0 {
		return nil
	}
	return problem.Error("The .tf and .tofu files disagree", nil,
		"The plan would destroy %s, and Terraform, which does not read %s, would keep it. "+
			"If Terraform manages this state, take the .tofu files away. If OpenTofu does, make the same change in the .tf files, "+
			"or delete those that are shadowed and give override files the extension .tf.", p.Changes[kept].Addr, strings.Join(files, " or "))
}
