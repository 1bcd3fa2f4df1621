package lifecycle

import (
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// StoreOutputs puts the root outputs that the run has computed in a state.
func (r *Run) StoreOutputs(s *state.State) {
	for name := range r.Graph.Config.Root.Outputs {
		if v, computed := r.Root().Named(graph.Output, name); computed {
			r.StoreOutput(s, name, v)
		}
	}
}

// StoreOutput gives a declared root output its value in a state. What is unknown is stored as null.
func (r *Run) StoreOutput(s *state.State, name string, v cty.Value) {
	declared := r.Graph.Config.Root.Outputs[name]
	v, _ = v.UnmarkDeep()
	unset := v.IsNull()
	v = cty.UnknownAsNull(v)
	if _, err := ctyjson.Marshal(v, v.Type()); err != nil {
		r.Problems.Add(problem.Error("Failed to encode state", &declared.Range, "The output has a value that JSON cannot hold (%s), so it is not stored.", err))
	} else if unset {
		delete(s.Outputs, name)
	} else {
		s.Outputs[name] = state.Output{Value: v, Sensitive: declared.Sensitive}
	}
}
