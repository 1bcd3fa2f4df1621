package lifecycle

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// Evaluated is one instance of a block that is only evaluated. Its values have no marks.
type Evaluated struct {
	Phase     eval.Phase
	Arguments cty.Value
	Provider  cty.Value // the configuration of its provider, unless the run only validates
}

// evaluateOnly reports the arguments of a block's instances, and whether it succeeded.
func (r *Run) evaluateOnly(n *graph.Node) bool {
	if r.FromState {
		return true // what it refers to may have been destroyed
	}
	return r.eachInstance(n, func(i *Instance) hcl.Diagnostics {
		_, diags := i.Configuration()
		return diags
	})
}

func (i *Instance) reportEvaluated(arguments cty.Value) {
	provider, _ := i.run.setup.Pool.Configuration(i.Provider)
	i.run.observing.Lock()
	defer i.run.observing.Unlock()
	i.run.setup.Evaluated(Evaluated{i.run.Phase, arguments, provider})
}
