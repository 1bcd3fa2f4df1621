// Package moves gives stored objects the addresses that moved blocks say, and suggests such blocks.
package moves

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// statement is a moved block and the module that it is relative to.
type statement struct {
	*config.Moved
	module *config.Module
}

// whole reports whether the statement moves every instance, keeping their keys. If either side has
// a key, both name one instance.
func (s statement) whole() bool {
	return s.From.LastKey() == addr.NoKey && s.To.LastKey() == addr.NoKey
}

// endpoint is one side of a statement, as a map key.
type endpoint struct {
	module addr.Module
	text   string
	whole  bool
}

func statements(c *config.Config) []statement {
	var all []statement
	for _, path := range slices.Sorted(maps.Keys(c.Modules)) {
		for _, block := range c.Modules[path].Moved {
			all = append(all, statement{block, c.Modules[path]})
		}
	}
	return all
}

// mover follows each object through the statements. A lookup by address finds its next one, so the
// cost does not grow with their number.
type mover struct {
	config    *config.Config
	from      map[endpoint]statement
	mentioned map[addr.ConfigResource]bool

	// What the state held before any move.
	modules   map[addr.ModuleInstance]bool
	resources map[addr.AbsResource]bool
	instances map[addr.Instance]bool
}

// Apply moves the objects of s, and returns the former address of each instance that has moved.
func Apply(c *config.Config, s *state.State, targets []addr.Target) (map[addr.Instance]addr.Instance, hcl.Diagnostics) {
	all := statements(c)
	if diags := cycles(all); diags.HasErrors() {
		return nil, diags
	}
	m := newMover(c, all, s)
	previous, next := map[addr.Instance]addr.Instance{}, map[addr.Instance]addr.Instance{}
	var blocked strings.Builder
	var wanted []route
	for from := range m.instances {
		if r := m.follow(from); r.to != from || r.blocked {
			wanted = append(wanted, r)
		}
	}
	slices.SortFunc(wanted, func(a, b route) int { return a.from.Compare(b.from) })
	for _, r := range wanted {
		if _, taken := previous[r.to]; taken {
			r.blocked, r.occupied, r.to = true, r.to, r.from
		}
		if r.blocked {
			fmt.Fprintf(&blocked, "\n  - %s cannot move to %s", r.to, r.occupied)
		}
		if r.to != r.from {
			previous[r.to], next[r.from] = r.from, r.to
		}
	}
	if diags := append(requireSameMode(wanted), requireTargeted(previous, targets)...); diags.HasErrors() {
		return nil, diags
	}
	var removals, arrivals []state.Edit
	for at, object := range s.Objects {
		if to, moved := next[at.Instance]; moved {
			removals = append(removals, state.Edit{Addr: at})
			arrivals = append(arrivals, state.Edit{Addr: addr.Object{Instance: to, Deposed: at.Deposed}, Object: object})
		}
	}
	s.Apply(append(removals, arrivals...)...)
	if blocked.Len() == 0 {
		return previous, nil
	}
	return previous, problem.Warning("Unresolved resource instance address changes", nil,
		"The state already has objects where these should go:%s\n\nThey stay where they are, and so are planned for destruction. To keep one, settle the conflict with `plumb state mv` or `plumb state rm`.", &blocked)
}

func newMover(c *config.Config, all []statement, s *state.State) *mover {
	m := &mover{
		config: c, from: map[endpoint]statement{}, mentioned: map[addr.ConfigResource]bool{},
		modules: map[addr.ModuleInstance]bool{}, resources: map[addr.AbsResource]bool{}, instances: make(map[addr.Instance]bool, len(s.Objects)),
	}
	for _, st := range all {
		m.from[endpoint{st.module.Path, st.From.String(), st.whole()}] = st
		m.mentioned[st.From.Config(st.module.Path)], m.mentioned[st.To.Config(st.module.Path)] = true, true
	}
	for at := range s.Objects {
		m.modules[at.Module], m.resources[at.AbsResource], m.instances[at.Instance] = true, true, true
	}
	return m
}

// route is how far an instance gets.
type route struct {
	from, to, occupied addr.Instance
	blocked            bool
	last               *config.Moved // the block that took it there, if any
}

func (m *mover) follow(from addr.Instance) route {
	r := route{from: from, to: from}
	if to := m.implied(from); to != from {
		if r.blocked, r.occupied = m.instances[to], to; r.blocked {
			return r
		}
		r.to = to
	}
	used := map[*config.Moved]bool{}
	for len(m.from) > 0 {
		st, to, found := m.next(r.to, used)
		if !found {
			break
		}
		used[st.Moved] = true
		if st.To.IsModule() && m.modules[to.Module] || st.whole() && m.resources[to.AbsResource] || m.instances[to] {
			r.blocked, r.occupied = true, to
			return r
		}
		r.to, r.last = to, st.Moved
	}
	return r
}

// next finds the most specific statement that names an instance or something around it.
func (m *mover) next(at addr.Instance, used map[*config.Moved]bool) (statement, addr.Instance, bool) {
	steps := at.Module.Steps()
	find := func(named addr.Target, whole bool, deepest int) (statement, addr.ModuleInstance, bool) {
		for depth := deepest; depth >= 0; depth-- {
			base, relative := addr.Root.Descend(steps[:depth]), named
			relative.Modules = named.Modules[depth:]
			if st, found := m.from[endpoint{base.Module(), relative.String(), whole}]; found && !used[st.Moved] {
				return st, base, true
			}
		}
		return statement{}, addr.Root, false
	}
	if st, base, found := find(addr.TargetOf(at), false, len(steps)); found {
		return st, addr.AbsResource{Module: base.Descend(st.To.Modules), Resource: st.To.Resource}.Instance(st.To.Key), true
	}
	if st, base, found := find(addr.Target{Modules: steps, Resource: at.Resource}, true, len(steps)); found {
		return st, addr.AbsResource{Module: base.Descend(st.To.Modules), Resource: st.To.Resource}.Instance(at.Key), true
	}
	for last := len(steps) - 1; last >= 0; last-- {
		if st, base, found := find(addr.Target{Modules: steps[:last+1]}, false, last); found {
			at.Module = base.Descend(st.To.Modules).Descend(steps[last+1:])
			return st, at, true
		}
		if st, base, found := find(addr.Target{Modules: withLastKey(steps[:last+1], addr.NoKey)}, true, last); found {
			at.Module = base.Descend(withLastKey(st.To.Modules, steps[last].Key)).Descend(steps[last+1:])
			return st, at, true
		}
	}
	return statement{}, at, false
}

func withLastKey(steps []addr.Step, key addr.Key) []addr.Step {
	steps = slices.Clone(steps)
	steps[len(steps)-1].Key = key
	return steps
}

// implied returns where an instance goes when its block gains or loses count and no moved block mentions it.
func (m *mover) implied(at addr.Instance) addr.Instance {
	module := m.config.Modules[at.Module.Module()]
	if module == nil || module.Resources[at.Resource] == nil || m.mentioned[at.Config()] {
		return at
	}
	switch kind := module.Resources[at.Resource].KeyKind(); {
	case kind == addr.Numbered && at.Key == addr.NoKey:
		at.Key = addr.IntKey(0)
	case kind == addr.Single && at.Key == addr.IntKey(0):
		at.Key = addr.NoKey
	}
	return at
}
