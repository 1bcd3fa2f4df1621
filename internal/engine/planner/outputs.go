package planner

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

func (p *planner) planOutputs() {
	names := slices.AppendSeq(slices.Collect(maps.Keys(p.Stored.Outputs)), maps.Keys(p.Graph.Config.Root.Outputs))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if diff, planned := p.output(name); planned {
			p.plan.Outputs = append(p.plan.Outputs, &plan.OutputChange{Name: name, Diff: diff})
		}
	}
	p.hideImportIDs()
}

func (p *planner) output(name string) (diff plan.Diff, planned bool) {
	null := cty.NullVal(cty.DynamicPseudoType)
	diff.Before, diff.After = null, null
	stored, existed := p.Stored.Outputs[name]
	if existed {
		diff.Before = stored.Value
	}
	n, sensitive := p.Graph.Named("", graph.Output, name), false
	if n == nil || p.Mode == plan.Destroy {
		diff.Action = plan.Delete
		planned = existed && len(p.Targets) == 0
	} else {
		var v cty.Value
		v, planned = p.Root().Named(graph.Output, name)
		diff.After, _ = v.UnmarkDeep()
		sensitive = n.Module.Outputs[name].Sensitive
		switch {
		case diff.Before.IsNull() && diff.After.IsNull():
			diff.After = null // as in Terraform; its type may spell the keys of what ephemeralasnull has dropped
		case !existed:
			diff.Action = plan.Create
		case sensitive != stored.Sensitive || !contract.Same(diff.Before, diff.After):
			diff.Action = plan.Update
		}
	}
	if sensitive || stored.Sensitive {
		diff.BeforeSensitive, diff.AfterSensitive = []cty.Path{{}}, []cty.Path{{}}
	}
	return diff, planned
}
