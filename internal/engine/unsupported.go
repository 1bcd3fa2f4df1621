package engine

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// refuseActions reports a change that would invoke an action. Terraform's plan lists the invocation,
// so one without it would mislead its reader.
func refuseActions(run *lifecycle.Run, p *plan.Plan) hcl.Diagnostics {
	for _, c := range p.Changes {
		creates, updates := c.Action == plan.Create || c.Action.IsReplace(), c.Action == plan.Update
		if !creates && !updates {
			continue
		}
		for _, trigger := range run.Graph.Resource(c.Addr.Config()).ActionTriggers {
			if fires := creates && trigger.OnCreate || updates && trigger.OnUpdate; !fires {
				continue
			}
			if trigger.Condition != nil {
				scope, bindings := run.Instance(c.Addr.Instance)
				condition, diags := scope.Expr(trigger.Condition, bindings)
				if diags.HasErrors() {
					return diags
				}
				if plain, _ := condition.Unmark(); plain.RawEquals(cty.False) || plain.RawEquals(cty.StringVal("false")) {
					continue
				}
			}
			return problem.Error("Unsupported action", &trigger.Range,
				"The change to %s would invoke %s, and invoking actions is Terraform's job. Make this change with Terraform, or remove the trigger.", c.Addr, trigger.Actions[0])
		}
	}
	return nil
}

// refuseRemoteProvisioners reports a provisioner that an apply would have to run on another machine.
// It is asked before anything changes, so that no object is left without its provisioning.
func refuseRemoteProvisioners(g *graph.Graph, p *plan.Plan) hcl.Diagnostics {
	for _, c := range p.Changes {
		stored := p.Prior.Objects[c.Addr]
		creates := c.Action == plan.Create || c.Action.IsReplace()
		// The provisioners for destroy time are skipped for a tainted or deposed object.
		destroys := c.Action.Destroys() && c.Addr.Deposed == "" && (stored == nil || !stored.Tainted)
		for _, provisioner := range g.ProvisionerBlocks(c.Addr.Config()) {
			runs := provisioner.AtDestroy && destroys || !provisioner.AtDestroy && creates
			if runs && provisioner.Type != "local-exec" {
				return problem.Error("Unsupported provisioner", &provisioner.Range,
					"The change to %s would run this %s provisioner, and connecting to other machines is Terraform's and OpenTofu's job. Nothing was applied.", c.Addr, provisioner.Type)
			}
		}
	}
	return nil
}
