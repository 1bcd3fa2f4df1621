// Package apply carries out a plan.
package apply

import (
	"crypto/rand"
	"encoding/hex"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Recorder makes edits durable, all or none. It is called concurrently.
type Recorder func(...state.Edit) error

type applier struct {
	*lifecycle.Run
	*Schedule
	changes   map[addr.Instance]*plan.Change
	record    Recorder
	untouched map[addr.ConfigResource][]addr.Object // stored, and without a change
	halted    atomic.Bool                           // nothing more can be recorded

	mu      sync.Mutex
	state   *state.State
	deposed map[addr.Instance]string // where create_before_destroy has put the old objects
}

// Run carries out the schedule, and returns the state after it. The run gathers the diagnostics.
func (s *Schedule) Run(run *lifecycle.Run, record Recorder) *state.State {
	a := &applier{
		Run: run, Schedule: s, changes: map[addr.Instance]*plan.Change{}, untouched: map[addr.ConfigResource][]addr.Object{},
		record: record, state: s.plan.Prior.Clone(), deposed: map[addr.Instance]string{},
	}
	for _, c := range s.plan.Changes {
		if c.Addr.Deposed == "" {
			a.changes[c.Addr.Instance] = c
		}
	}
	for at := range s.plan.Prior.Objects {
		if a.changes[at.Instance] == nil {
			a.untouched[at.Config()] = append(a.untouched[at.Config()], at)
		}
	}
	run.NotePlan(s.plan)
	run.Walk(s.needs, a.visit)
	a.finish()
	return a.state
}

func (a *applier) visit(part int) bool {
	if a.halted.Load() || a.skipped[part] {
		return false
	}
	if op, found := a.operations[part]; found {
		return a.Try(&op.Addr, func() hcl.Diagnostics {
			if op.removes {
				return a.remove(op.Change)
			}
			return a.write(op.Change)
		})
	}
	if part >= len(a.graph.Nodes) || !a.selected[part] {
		return true
	}
	switch n := a.graph.Nodes[part]; {
	case n.IsStored():
		return a.Try(n, func() hcl.Diagnostics { return a.declare(n) })
	case n.Kind == graph.Provider && !a.serving[n]:
		return true
	default:
		return a.Compute(n)
	}
}

// declare gives a resource's instances their planned values, which their operations then complete.
func (a *applier) declare(n *graph.Node) hcl.Diagnostics {
	instances, diags := a.Instances(n)
	for _, i := range instances {
		switch c := a.changes[i.Addr.Instance]; {
		case c == nil:
		case c.Action == plan.Delete:
			i.Publish(a.before(c))
		default:
			i.Publish(lifecycle.Object{Object: client.Object{Value: c.After}, Sensitive: c.AfterSensitive})
		}
	}
	for _, at := range a.untouched[n.Resource.Addr] {
		a.Linger(n, at, a.plan.Prior)
	}
	return diags
}

// before returns the object that a change starts from.
func (a *applier) before(c *plan.Change) lifecycle.Object {
	o := lifecycle.Object{Object: client.Object{Value: c.Before}, Sensitive: c.BeforeSensitive}
	if stored := a.plan.Prior.Objects[c.Addr]; stored != nil {
		o.Private, o.Identity, o.Tainted = stored.Private, lifecycle.IdentityOf(stored), stored.Tainted
	}
	return o
}

// write creates, updates or reads an instance, between its conditions.
func (a *applier) write(c *plan.Change) hcl.Diagnostics {
	n := a.graph.Resource(c.Addr.Config())
	s, bindings := a.Instance(c.Addr.Instance)
	if s == nil {
		return problem.Error("Plan does not match its configuration", &n.Range,
			"The plan has %s, and now count or for_each does not, perhaps because a file has changed. Plan again.", c.Addr)
	}
	i := a.Declared(n, s, bindings)
	i.CreatesFirst = a.createsFirst[c]
	diags := i.Conditions(eval.Precondition)
	if !diags.HasErrors() && c.Action != plan.NoOp {
		diags = append(diags, a.perform(i, c)...)
	}
	if !diags.HasErrors() {
		diags = append(diags, i.Conditions(eval.Postcondition)...)
	}
	if n.Resource.Check != nil {
		return s.FailCheck(n, diags)
	}
	return diags
}

func (a *applier) perform(i *lifecycle.Instance, c *plan.Change) hcl.Diagnostics {
	if c.Action == plan.Read {
		read, diags := i.ReadNow()
		if diags.HasErrors() && i.Node.Resource.Check == nil {
			return diags
		}
		if diags.HasErrors() {
			read = lifecycle.Object{Object: client.Object{Value: cty.UnknownAsNull(c.After)}, Sensitive: c.AfterSensitive}
		}
		i.Publish(read)
		return append(diags, a.saver(i, c, true)(read, false)...)
	}
	prior := i.None()
	if c.Action == plan.Update {
		prior = a.before(c)
	}
	d, diags := i.Replan(prior, c)
	if diags.HasErrors() {
		return diags
	}
	if d.Action == plan.NoOp {
		i.Publish(prior)
		return diags
	}
	result, failures := i.Apply(d, a.saver(i, c, true))
	if result.Exists() {
		i.Publish(result)
	}
	return append(diags, failures...)
}

func (a *applier) remove(c *plan.Change) hcl.Diagnostics {
	if c.Action == plan.Forget {
		return a.edit(state.Edit{Addr: c.Addr})
	}
	at := c.Addr
	if c.Action == plan.CreateThenDelete {
		a.mu.Lock()
		at.Deposed = a.deposed[at.Instance]
		a.mu.Unlock()
	}
	i, diags := a.Undeclared(at, c.Provider)
	if diags.HasErrors() {
		return diags
	}
	return i.Delete(a.before(c), c.Private, a.saver(i, c, false))
}

// saver returns the function that records what an operation leaves.
func (a *applier) saver(i *lifecycle.Instance, c *plan.Change, writes bool) lifecycle.Save {
	old := a.plan.Prior.Objects[c.Addr]
	depose := writes && c.Action == plan.CreateThenDelete
	return func(o lifecycle.Object, failed bool) hcl.Diagnostics {
		object, diags := i.Store(o)
		if object != nil && old != nil && (!writes || !c.Action.IsReplace()) {
			object.Foreign = old.Foreign
		}
		if failed && old != nil && (!writes || c.Action == plan.Update) {
			object.Dependencies, object.CreateBeforeDestroy = old.Dependencies, old.CreateBeforeDestroy
		}
		edits := []state.Edit{{Addr: i.Addr, Object: object}}
		if depose {
			// The old object steps aside only now, so a failed create leaves it as it was.
			edits, depose = append(edits, state.Edit{Addr: a.depose(c.Addr.Instance), Object: old}), false
		}
		return append(diags, a.edit(edits...)...)
	}
}

func (a *applier) depose(at addr.Instance) addr.Object {
	a.mu.Lock()
	defer a.mu.Unlock()
	for {
		var key [4]byte
		rand.Read(key[:])
		if aside := (addr.Object{Instance: at, Deposed: hex.EncodeToString(key[:])}); a.state.Objects[aside] == nil {
			a.deposed[at] = aside.Deposed
			return aside
		}
	}
}

func (a *applier) edit(edits ...state.Edit) hcl.Diagnostics {
	a.mu.Lock()
	a.state.Apply(edits...)
	a.mu.Unlock()
	if err := a.record(edits...); err != nil {
		a.halted.Store(true)
		return problem.Error("Failed to save state", nil, "Plumb starts nothing more, because it cannot record what it does: %s", err)
	}
	return nil
}

// finish stores the outputs and the checks, and after a destroy drops the data sources that nothing needs.
func (a *applier) finish() {
	if a.plan.Mode != plan.Destroy {
		a.StoreOutputs(a.state)
	}
	for _, o := range a.plan.Outputs {
		if o.Action == plan.Delete {
			delete(a.state.Outputs, o.Name)
		} else if o.After.IsWhollyKnown() { // even if what it refers to has failed, was skipped or has changed
			a.StoreOutput(a.state, o.Name, o.After)
		}
	}
	if a.plan.Mode != plan.Destroy {
		a.state.Checks = a.Checks()
		return
	}
	needed := map[addr.ConfigResource]bool{}
	for _, object := range a.state.Objects {
		for _, dependency := range object.Dependencies {
			needed[dependency] = true
		}
	}
	for at := range a.state.Objects {
		if at.Mode == addr.Data && !needed[at.Config()] && addr.Targeted(a.plan.Targets, at.Instance) {
			delete(a.state.Objects, at)
		}
	}
	if len(a.plan.Targets) == 0 {
		a.state.Checks = nil
	}
}
