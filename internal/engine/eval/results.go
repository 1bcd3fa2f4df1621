package eval

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// results is the outcomes of conditions, by block and instance.
type results struct {
	mu     sync.Mutex
	blocks map[*graph.Node]map[string][]outcome
}

var checkKinds = map[graph.Kind]string{graph.Resource: "resource", graph.Output: "output", graph.Check: "check", graph.Variable: "var"}

func conditionCount(n *graph.Node) int { return len(n.Preconditions) + len(n.Postconditions) }

// ExpectChecks says that a block has been reached, so that it passes if it has no instances.
func (e *Evaluator) ExpectChecks(n *graph.Node) {
	if conditionCount(n) > 0 {
		e.checks.mu.Lock()
		defer e.checks.mu.Unlock()
		if e.checks.blocks[n] == nil {
			put(&e.checks.blocks, n, map[string][]outcome{})
		}
	}
}

// FailCheck turns the diagnostics of a check block's data source into warnings. If there were
// errors, the check has failed, and its assertions are not tested.
func (s *Scope) FailCheck(data *graph.Node, diags hcl.Diagnostics) hcl.Diagnostics {
	if diags.HasErrors() {
		check := s.evaluator.Graph.Named(s.Module.Path, graph.Check, data.Resource.Check.Name)
		s.evaluator.ExpectChecks(check)
		s.record(check, addr.NoKey, outcome{status: state.Fail, message: diags.Error()})
		s.set(graph.Check, check.Name, cty.False)
	}
	return problem.OfCheck(diags)
}

func (s *Scope) record(n *graph.Node, key addr.Key, o outcome) {
	r := &s.evaluator.checks
	r.mu.Lock()
	defer r.mu.Unlock()
	if instances := r.blocks[n]; instances != nil {
		address := s.Addr.Prefix() + n.LocalName() + key.String()
		instances[address] = append(instances[address], outcome{status: o.status, message: o.message})
	}
}

// Checks returns the outcome for every block that has conditions.
func (e *Evaluator) Checks() []state.Check {
	var checks []state.Check
	for _, n := range e.Graph.Nodes {
		if conditionCount(n) == 0 {
			continue
		}
		check := state.Check{Kind: checkKinds[n.Kind], Block: n.String(), Status: state.Unknown}
		instances, reached := e.checks.blocks[n]
		if reached {
			check.Status = state.Pass
		}
		for _, address := range slices.Sorted(maps.Keys(instances)) {
			instance := state.CheckInstance{Address: address, Status: state.Pass}
			if len(instances[address]) < conditionCount(n) {
				instance.Status = state.Unknown
			}
			for _, o := range instances[address] {
				if instance.Status = worse(instance.Status, o.status); o.status == state.Fail {
					instance.Failures = append(instance.Failures, o.message)
				}
			}
			check.Status, check.Instances = worse(check.Status, instance.Status), append(check.Instances, instance)
		}
		checks = append(checks, check)
	}
	slices.SortFunc(checks, func(a, b state.Check) int { return cmp.Compare(a.Block, b.Block) })
	return checks
}

func worse(a, b state.Status) state.Status {
	order := []state.Status{state.Pass, state.Unknown, state.Fail, state.Error}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}
