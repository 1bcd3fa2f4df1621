// Package explain traces why a planned value is unknown, or why an object is replaced, back to its origin.
package explain

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/redact"
)

// tracer holds a plan, indexed, and the steps found so far.
type tracer struct {
	*eval.Evaluator
	secrets        *redact.Redactor // for what a provider has made from them, which has no mark
	plan           *plan.Plan
	changes, drift map[addr.Instance]*plan.Change
	keys           map[addr.AbsResource][]addr.Key
	pending        map[addr.ConfigResource][]*plan.Change
	children       map[call][]*eval.Scope

	failures hcl.Diagnostics // of the plan, less those that the trace explains
	stuck    []subject       // the blocks whose count or for_each is unknown
	frames   map[place]*frame
	traced   map[question]*step
	shapes   map[string]int
}

type call struct {
	from *eval.Scope
	name string
}

// Trace explains the value or object at an address, a step a line. The plan may have failed. Trace
// returns its diagnostics, without the errors about an unknown count or for_each that the text explains.
func Trace(p *plan.Plan, values *eval.Evaluator, planned hcl.Diagnostics, address Address) (string, hcl.Diagnostics) {
	t := &tracer{
		Evaluator: values, secrets: redact.New(), plan: p, failures: slices.Clone(planned),
		changes: map[addr.Instance]*plan.Change{}, drift: map[addr.Instance]*plan.Change{},
		keys: map[addr.AbsResource][]addr.Key{}, pending: map[addr.ConfigResource][]*plan.Change{}, children: map[call][]*eval.Scope{},
		frames: map[place]*frame{}, traced: map[question]*step{}, shapes: map[string]int{},
	}
	t.index()
	t.secrets.AddLazily(t.plannedSecrets)
	t.findStuck()
	subjects, err := t.resolve([]*eval.Scope{t.Root()}, address.path)
	if err != nil {
		return "", append(t.failures, invalidAddress(address.text, err)...)
	}
	for i := range subjects {
		subjects[i].asked = true
	}
	steps := t.steps(subjects)
	if len(steps) == 0 {
		return address.text + " has nothing that is unknown or changes.", t.failures
	}
	return render(steps), t.failures
}

func (t *tracer) plannedSecrets() (texts []string) {
	for _, c := range t.plan.Changes {
		if n := t.Graph.Resource(c.Addr.Config()); n != nil && n.Schema != nil {
			texts = append(texts, secret.InBlock(marks.Apply(before(c), marks.Sensitive, c.FromImportID), n.Schema.Object)...)
			texts = append(texts, secret.InBlock(after(c), n.Schema.Object)...)
		}
	}
	return texts
}

func (t *tracer) index() {
	instances := map[addr.Instance]bool{}
	for at := range t.plan.Prior.Objects {
		instances[at.Instance] = true
	}
	for _, c := range t.plan.Changes {
		if c.Addr.Deposed == "" {
			t.changes[c.Addr.Instance], instances[c.Addr.Instance] = c, true
		}
		if c.Action != plan.NoOp && c.Addr.Mode == addr.Managed {
			t.pending[c.Addr.Config()] = append(t.pending[c.Addr.Config()], c)
		}
	}
	for _, n := range t.Graph.Nodes {
		if n.IsEphemeral() { // which is in neither the state nor the plan
			for _, s := range t.Scopes(n.Module) {
				expanded, _, _ := s.Expand(n)
				for _, b := range expanded {
					instances[addr.AbsResource{Module: s.Addr, Resource: n.Resource.Addr.Resource}.Instance(b.Key)] = true
				}
			}
		}
	}
	for _, c := range t.plan.Drift {
		t.drift[c.Addr.Instance] = c
	}
	for _, at := range slices.SortedFunc(maps.Keys(instances), addr.Instance.Compare) {
		t.keys[at.AbsResource] = append(t.keys[at.AbsResource], at.Key)
	}
	for _, m := range t.Graph.Config.Modules {
		for _, s := range t.Scopes(m) {
			if s.Parent != nil {
				from := call{s.Parent, m.Call.Name}
				t.children[from] = append(t.children[from], s)
			}
		}
	}
}

// place is one instance of a declaration.
type place struct {
	node  *graph.Node // nil for an object whose block is gone
	scope *eval.Scope // for a module call, the caller's; nil if the module instance is gone
	at    addr.Instance
}

// subject is a part of a value, to be explained.
type subject struct {
	place
	path       cty.Path
	repetition bool // it is the block's count or for_each that is meant
	secret     bool // it flows into a sensitive value
	asked      bool // the user named it
}

// question identifies a subject.
type question struct {
	place
	path                      string
	repetition, secret, asked bool
}

func (s subject) question() question {
	return question{s.place, identify(s.path), s.repetition, s.secret, s.asked}
}

func (s subject) isResource() bool { return s.at.Type != "" }

func (s subject) String() string {
	switch {
	case s.isResource():
		return s.at.String() + spell(s.path)
	case s.node.Kind == graph.Expand:
		return s.scope.Addr.Prefix() + "module." + s.node.Module.Call.Name
	case s.node.Kind == graph.Output && s.scope.Parent != nil:
		return s.scope.Addr.Prefix() + s.node.Name + spell(s.path)
	}
	return s.scope.Addr.Prefix() + s.node.LocalName() + spell(s.path)
}

func (p place) block() hcl.Range {
	if p.node == nil {
		return hcl.Range{}
	}
	return p.node.Range
}

// value returns the whole value of a declaration, with its marks, if the plan has come to it.
func (t *tracer) value(p place) (cty.Value, bool) {
	switch {
	case p.node == nil || p.scope == nil:
		return cty.DynamicVal, false
	case p.node.Kind != graph.Resource:
		return p.scope.Named(p.node.Kind, p.node.Name)
	}
	if b, _ := p.scope.Instance(p.at.Resource, p.at.Key); b.Self.Type() != cty.NilType {
		return b.Self, true
	}
	return cty.DynamicVal, false
}

// mostSubjects bounds the work on a configuration that reaches one value by ever new paths.
const mostSubjects = 100_000

// trace explains a subject, once.
func (t *tracer) trace(s subject) *step {
	q := s.question()
	if t.traced[q] == nil {
		if len(t.traced) >= mostSubjects {
			return t.step(s.block(), nil, "%s is not traced: the trace is too long", s)
		}
		t.traced[q] = t.explain(s)
	}
	return t.traced[q]
}

func (t *tracer) explain(s subject) *step {
	v, evaluated := t.value(s.place)
	switch c := t.changes[s.at]; {
	case s.repetition:
		return t.repetition(s)
	case c != nil && (c.Action == plan.Delete || c.Action == plan.Forget):
		return t.action(s, c)
	case !evaluated:
		return t.unreached(s)
	case s.isResource():
		return t.resource(s, v)
	}
	return t.named(s, v)
}
