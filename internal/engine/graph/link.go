package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/hoist"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/schema"
)

// site is a place where expressions stand: it knows which names mean something there.
type site struct {
	graph  *Graph
	node   *Node // receives the edges; nil outside the graph
	module *config.Module
	keys   addr.KeyKind // which of count and each has a value
	self   bool
}

// Expr reads an expression that is in no file, as if it stood in the root module.
func (g *Graph) Expr(e hcl.Expression) *Expr { return site{graph: g, module: g.Config.Root}.expr(e) }

func (g *Graph) link(n *Node) {
	if n.linked {
		return
	}
	n.linked = true
	m := n.Module
	here := site{graph: g, node: n, module: m}
	caller := site{graph: g, node: n, module: m.Parent}
	around := m
	switch n.Kind {
	case Variable:
		g.Ephemeral = g.Ephemeral || m.Variables[n.Name].Ephemeral
		if m.Call != nil && m.Call.Arguments[n.Name] != nil {
			caller.keys = m.Call.KeyKind()
			n.Value = caller.expr(m.Call.Arguments[n.Name].Expr)
		}
		n.Postconditions = here.conditions(m.Variables[n.Name].Validations)
	case Local:
		n.Value = here.expr(m.Locals[n.Name].Expr)
		for _, ref := range n.Value.Refs {
			if ref.Kind == addr.LocalRef && ref.Name == n.Name {
				n.Value.Problems = append(n.Value.Problems, problem.Error("Self-referencing local value", ref.Range().Ptr(),
					"%s is defined in terms of itself. Give the value that it starts from a name of its own.", ref)...)
			}
		}
	case Output:
		output := m.Outputs[n.Name]
		n.Value, n.Preconditions = here.expr(output.Expr), here.conditions(output.Preconditions)
		here.dependsOn(output.DependsOn)
		g.Ephemeral = g.Ephemeral || output.Ephemeral
	case Check:
		n.Postconditions = here.conditions(m.Checks[n.Name].Asserts)
		if data := m.Checks[n.Name].Data; data != nil {
			n.need(g.resources[data.Addr])
		}
	case Provider:
		body := hcl.EmptyBody()
		if n.ProviderBlock != nil {
			body = n.ProviderBlock.Body
		}
		n.Body = here.body(body, n.ProviderSchema.Config())
	case Resource:
		here.resource(n)
	case Action:
		here.action(n)
	case Expand:
		n.Count, n.ForEach = caller.expr(m.Call.Count), caller.expr(m.Call.ForEach)
		caller.dependsOn(m.Call.DependsOn)
		around = m.Parent
	case Close:
		n.need(g.Named(m.Path, Expand, ""))
		around = m.Parent
	}
	if around.Call != nil {
		n.need(g.Named(around.Path, Expand, ""))
		g.Named(around.Path, Close, "").need(n)
	}
}

func (g *Graph) linkOrphan(block addr.ConfigResource, provider addr.ProviderConfig) {
	m := g.Config.Modules[block.Module]
	if m == nil || m.Call == nil {
		return
	}
	if g.orphans[block] == nil {
		g.orphans[block] = g.add(&Node{Kind: Orphan, Module: m, Block: block, Range: m.Call.Range})
		g.Named(m.Path, Close, "").need(g.orphans[block])
	}
	g.orphans[block].need(g.Provider(provider))
}

func (n *Node) need(other *Node) {
	n.Edges = append(n.Edges, Edge{To: other, Range: n.Range, Cause: Structure})
}

func (s site) resource(n *Node) {
	r := n.Resource
	n.need(s.graph.Provider(n.ProviderAddr))
	n.Count, n.ForEach = s.expr(r.Count), s.expr(r.ForEach)
	s.keys = r.KeyKind()
	s.dependsOn(r.DependsOn)
	n.Preconditions = s.conditions(r.Preconditions)
	for _, e := range r.ReplaceTriggeredBy {
		n.Triggers = append(n.Triggers, s.trigger(e))
	}
	if n.Schema != nil {
		n.Body = s.body(r.Body, n.Schema.Object)
	}
	s.actionTriggers(n)
	n.Provisioners = s.provisioners(r.Provisioners)
	s.self = true
	n.Postconditions = s.conditions(r.Postconditions)
	s.connection(r.Connection)
}

func (s site) expr(e hcl.Expression) *Expr {
	if e == nil {
		return nil
	}
	result := &Expr{Expression: e, Uses: s.uses(e.Variables(), Reference)}
	r := s.rewriter(result.Refs)
	result.Evaluated = instrument(e, r)
	if r != nil {
		result.Invariant, result.Shares = s.keys != addr.Single && r.Invariant(e), r.Found
	}
	return result
}

func (s site) body(body hcl.Body, o *schema.Object) *Body {
	prepared := decode.Prepare(body, o)
	uses := s.uses(prepared.Traversals(), Reference)
	// A wrong reference in the content of a dynamic block is an error only once a block is generated.
	var postponed hcl.Diagnostics
	if uses.Problems.HasErrors() {
		uses, postponed = s.usesOutsideContent(prepared)
	}
	r := s.rewriter(uses.Refs)
	prepared.Rewrite(func(e hcl.Expression) hcl.Expression {
		within := slices.DeleteFunc(slices.Clone(postponed), func(d *hcl.Diagnostic) bool { return !e.Range().Overlaps(*d.Subject) })
		if len(within) > 0 {
			return failing{e, within}
		}
		return instrument(e, r)
	})
	uses.Shares = r != nil && r.Found
	return &Body{prepared, uses}
}

// usesOutsideContent is uses for a body, with the problems in the content of its dynamic blocks apart.
func (s site) usesOutsideContent(body *decode.Body) (uses Uses, inContent hcl.Diagnostics) {
	var kept []hcl.Traversal
	for _, traversal := range body.Traversals() {
		problems := s.uses([]hcl.Traversal{traversal}, Reference).Problems
		if problems.HasErrors() && len(inContent) < mostHints && body.OnlyWhenGenerated(traversal.SourceRange()) {
			inContent = append(inContent, problems...)
		} else {
			kept = append(kept, traversal)
		}
	}
	return s.uses(kept, Reference), inContent
}

// failing is an expression whose evaluation gives errors that were found beforehand.
type failing struct {
	hcl.Expression
	diags hcl.Diagnostics
}

func (f failing) Value(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return cty.DynamicVal, slices.Clone(f.diags)
}

func instrument(e hcl.Expression, r *hoist.Rewriter) hcl.Expression {
	if r == nil {
		return budget.Instrument(e, nil)
	}
	return budget.Instrument(e, r.Share)
}

// rewriter finds what instances and loops can share; it is nil outside the graph. A traversal
// that is not among refs starts at an iterator.
func (s site) rewriter(refs []addr.Ref) *hoist.Rewriter {
	if s.node == nil {
		return nil
	}
	fixed := map[hcl.Range]bool{}
	for _, ref := range refs {
		fixed[ref.Whole.SourceRange()] = ref.Kind != addr.CountRef && ref.Kind != addr.EachRef && ref.Kind != addr.SelfRef && (s.node.Kind != Resource || !s.node.IsSelf(ref))
	}
	return &hoist.Rewriter{Fixed: func(t hcl.Traversal) bool { return fixed[t.SourceRange()] }}
}

func (s site) conditions(blocks []*config.Condition) []Condition {
	var conditions []Condition
	for _, c := range blocks {
		conditions = append(conditions, Condition{s.expr(c.Test), s.expr(c.Message), c.Range})
	}
	return conditions
}

func (s site) dependsOn(traversals []hcl.Traversal) {
	before := len(s.node.Problems)
	for _, traversal := range traversals {
		if ref, diags := addr.ParseRef(traversal); !diags.HasErrors() && len(ref.Rest) > 0 {
			s.node.Problems = append(s.node.Problems, problem.Error("Invalid depends_on reference", ref.Rest.SourceRange().Ptr(),
				"depends_on orders whole objects, not their attributes. Write %s%s.", ref, ref.Key)...)
			continue
		}
		if problems := s.uses([]hcl.Traversal{traversal}, DependsOn).Problems; len(s.node.Problems) == before { // Terraform reports the first
			s.node.Problems = append(s.node.Problems, problems...)
		}
	}
}

// The convert function takes a type, in which these are not references.
var typeKeywords = map[string]bool{"string": true, "number": true, "bool": true, "any": true}

func (s site) uses(traversals []hcl.Traversal, cause Cause) Uses {
	uses := Uses{Node: s.node}
	var late hcl.Diagnostics
	for _, traversal := range traversals {
		if len(traversal) == 1 && typeKeywords[traversal.RootName()] {
			continue
		}
		ref, diags := addr.ParseRef(traversal)
		if diags.HasErrors() {
			uses.Problems = append(uses.Problems, diags...)
			continue
		}
		switch diags = s.check(ref); {
		case !diags.HasErrors():
			uses.Refs, uses.Deprecated = append(uses.Refs, s.connect(ref, cause)), uses.Deprecated || s.mayBeDeprecated(ref)
		case ref.Kind == addr.ResourceRef || ref.Kind == addr.ModuleRef || ref.Kind == addr.SelfRef:
			if uses.Problems = append(uses.Problems, diags...); s.graph.resources[addr.ConfigResource{Module: s.module.Path, Resource: ref.Resource}] != nil {
				s.connect(ref, cause) // an error in that block comes first
			}
		case s.isArgument() && slices.Contains(fixedAttributes[ref.Kind], ref.Name):
			uses.Refs, uses.Unbound = append(uses.Refs, ref), append(uses.Unbound, diags...)
		default:
			late = append(late, diags...)
		}
	}
	if uses.Broken = uses.Problems.HasErrors(); !uses.Broken { // Terraform looks names up only once the references to objects are sound
		uses.Problems = append(uses.Problems, late...)
	}
	return uses
}

// isArgument reports whether the site is the value that a module block gives a variable.
func (s site) isArgument() bool {
	return s.node != nil && s.node.Kind == Variable && s.module != s.node.Module
}

// connect adds the edges of a valid reference. It returns ref without a key that names no instance as written.
func (s site) connect(ref addr.Ref, cause Cause) addr.Ref {
	g, path := s.graph, s.module.Path
	var to *Node
	var key addr.Key
	switch ref.Kind {
	case addr.TerraformRef:
		if s.node != nil && ref.Name == "applying" {
			g.Ephemeral = true
		}
	case addr.VariableRef:
		to = g.Named(path, Variable, ref.Name)
	case addr.LocalRef:
		to = g.Named(path, Local, ref.Name)
	case addr.ResourceRef:
		to = g.resources[addr.ConfigResource{Module: path, Resource: ref.Resource}]
		if ref.Key.Kind != to.Resource.KeyKind() {
			ref.Key = addr.NoKey
		}
		key = ref.Key
	case addr.ModuleRef:
		if to = g.Named(path.Child(ref.Name), Output, ref.Output); to == nil {
			to, ref.Output = g.Named(path.Child(ref.Name), Close, ""), ""
		}
	}
	switch edge := (Edge{to, ref.Range(), key, ref.Rest, cause}); {
	case s.node == nil || to == nil:
	case to == s.node:
		s.node.SelfEdges = append(s.node.SelfEdges, edge)
	default:
		s.node.Edges = append(s.node.Edges, edge)
	}
	return ref
}
