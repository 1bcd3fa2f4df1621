package eval

import (
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// task is one evaluation, with what the budget and the log of calls need to know of it.
type task struct {
	budget.Job
	node   *graph.Node // nil outside the graph
	once   bool        // the instances of a module call share the value
	reader calls.Reader
	value  func(*hcl.EvalContext, *budget.Meter) (cty.Value, hcl.Diagnostics)
}

// nodeTotals is what is known of a node across all instances of its module.
type nodeTotals struct {
	instances atomic.Int64

	mu      sync.Mutex
	largest budget.Size // no value of the local or variable is larger

	findDepth sync.Once
	decidedAt int // see [Scope.decidedAt]
}

// OverBudget reports whether an evaluation was refused for its cost.
func (e *Evaluator) OverBudget() bool { return e.budget.Exhausted() }

func (e *Evaluator) perform(t task, b Bindings, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	switch {
	case t.node == nil || t.once:
	case t.node.Kind == graph.Resource && b.Key != addr.NoKey:
		t.Repetitions = e.nodes[t.node.ID].instances.Load()
	default:
		t.Repetitions = int64(len(e.Scopes(t.node.Module)))
	}
	// As in Terraform, a provider block reads its files anew: they often hold credentials that rotate.
	holdsFiles := e.Calls != nil && (t.node == nil || t.node.Kind != graph.Provider)
	if holdsFiles {
		t.reader.Log = e.Calls
		t.reader.Attach(ctx)
	}
	if holdsFiles && e.Phase == Planning {
		// A loop that must wait for the apply may still show which files it will read.
		t.Preview = func(body hcl.Expression, inner *hcl.EvalContext) {
			calls.Reader{Log: e.Calls, Instance: t.reader.Instance, Tolerant: true}.Attach(inner)
			_, _ = body.Value(inner)
		}
	}
	account := &e.budget
	if t.node == nil {
		account = &budget.Account{} // so a console goes on after a refusal
	}
	return account.Evaluate(t.Job, ctx, func(m *budget.Meter) (cty.Value, hcl.Diagnostics) { return t.value(ctx, m) })
}

func (s *Scope) bodyTask(body *graph.Body, b Bindings) task {
	n := body.Node
	t := task{Job: budget.Job{Key: body}, node: n}
	t.value = func(ctx *hcl.EvalContext, _ *budget.Meter) (cty.Value, hcl.Diagnostics) { return body.Value(ctx) }
	if n != nil {
		t.At = n.Range
	}
	switch {
	case n == nil || body != n.Body: // a provisioner's
		t.reader.Tolerant = true
	case n.Kind != graph.Provider && !n.IsEphemeral():
		t.reader.Instance = new(addr.AbsResource{Module: s.Addr, Resource: n.Block.Resource}.Instance(b.Key))
	}
	return t
}

func (s *Scope) exprTask(e *graph.Expr) task {
	n := e.Node
	t := task{Job: budget.Job{At: e.Range(), Key: e}, node: n, once: e.Invariant && n.Kind == graph.Variable}
	t.value = func(ctx *hcl.EvalContext, m *budget.Meter) (cty.Value, hcl.Diagnostics) {
		v, diags := problem.Evaluate(e.Evaluated, ctx)
		switch {
		case diags.HasErrors():
		case n == nil || e == n.Value && n.Kind == graph.Output && s.Parent == nil:
			m.Store(v)
		default:
			s.keep(m, e, v)
		}
		return v, diags
	}
	return t
}

// keep refuses a vast value. Named values can each repeat the one before, so that a few lines
// describe more than any machine can walk.
func (s *Scope) keep(m *budget.Meter, e *graph.Expr, v cty.Value) {
	n := e.Node
	size := m.Keep(n, v, func() (budget.Size, bool) { return s.sources(e) })
	if e != n.Value {
		return
	}
	s.evaluator.nodes[n.ID].grow(size)
	wanted := cty.DynamicPseudoType
	switch n.Kind {
	case graph.Variable:
		wanted = n.Module.Variables[n.Name].Type
	case graph.Output:
		wanted = n.Module.Outputs[n.Name].Type
	}
	if wanted != cty.DynamicPseudoType && !v.Type().Equals(wanted) {
		m.VisitShared(v) // for its conversion
	}
}

func (t *nodeTotals) grow(size budget.Size) (largest budget.Size) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.largest = t.largest.Max(size)
	return t.largest
}

// sources adds up the sizes of an expression's text and of all that it refers to. It reports false
// if one of those has not been measured, or if a loop may repeat it.
func (s *Scope) sources(e *graph.Expr) (total budget.Size, bounded bool) {
	native, bounded := e.Expression.(hclsyntax.Expression)
	if !bounded {
		return total, false
	}
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.SplatExpr:
			bounded = false
		}
		return nil
	})
	text := int64(e.Range().End.Byte - e.Range().Start.Byte)
	total = budget.Size{Values: text, Text: text}
	for _, ref := range e.Refs {
		kind := graph.Local
		switch {
		case ref.Kind == addr.CountRef || ref.Kind == addr.EachRef && ref.Name == "key":
			continue
		case ref.Kind == addr.VariableRef:
			kind = graph.Variable
		case ref.Kind != addr.LocalRef:
			return total, false
		}
		total = total.Plus(s.evaluator.nodes[s.evaluator.Graph.Named(s.Module.Path, kind, ref.Name).ID].grow(budget.Size{}))
	}
	return total, bounded
}
