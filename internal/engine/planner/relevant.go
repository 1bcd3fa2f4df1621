package planner

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

// relevant lists the attributes from which the arguments of the changing resources, and the values of
// the changing outputs, are made. Conditions, provisioners and depends_on make no values, and so do not count.
//
// Like Terraform's, the search reads references and evaluates nothing. So a reference whose key is
// not a literal is listed without a key, whether it names a resource or a module.
func (p *planner) relevant() []plan.Attribute {
	s := &relevanceSearch{graph: p.Graph, visited: map[visit]bool{}, listed: map[listing]bool{}}
	for _, c := range p.plan.Changes {
		if c.Action != plan.NoOp {
			s.resource(c.Addr.AbsResource, nil)
		}
	}
	for _, o := range p.plan.Outputs {
		if o.Action != plan.NoOp {
			s.named(addr.Root, graph.Output, o.Name)
		}
	}
	if p.Mode == plan.Destroy {
		for at := range p.plan.Prior.Objects {
			if at.Mode == addr.Data { // these leave the state too
				s.resource(at.AbsResource, nil)
			}
		}
	} else {
		p.followModuleOutputs(s)
	}
	slices.SortFunc(s.attributes, func(a, b plan.Attribute) int {
		if order := a.Instance.Compare(b.Instance); order != 0 {
			return order
		}
		return strings.Compare(schema.FormatPath(a.Path), schema.FormatPath(b.Path))
	})
	return s.attributes
}

// followModuleOutputs follows each output of a called module that has a value. Those are never stored,
// so Terraform counts all of them as changes.
func (p *planner) followModuleOutputs(s *relevanceSearch) {
	for _, n := range p.Graph.Nodes {
		if n.Kind != graph.Output || n.Module.Call == nil || n.Module.Outputs[n.Name].Ephemeral {
			continue
		}
		for _, scope := range p.Scopes(n.Module) {
			if value, computed := scope.Named(graph.Output, n.Name); computed && !value.IsNull() {
				s.named(scope.Addr, graph.Output, n.Name)
			}
		}
	}
}

type relevanceSearch struct {
	graph      *graph.Graph
	visited    map[visit]bool
	listed     map[listing]bool
	attributes []plan.Attribute
}

// visit is a declaration in one module instance, and for a resource the part of it that is used.
type visit struct {
	module addr.ModuleInstance
	node   *graph.Node
	part   string
}

type listing struct {
	instance addr.Instance
	path     string
}

// first reports whether a declaration exists and is met for the first time.
func (s *relevanceSearch) first(v visit) bool {
	isNew := v.node != nil && !s.visited[v]
	s.visited[v] = true
	return isNew
}

// named follows a variable, a local value or an output.
func (s *relevanceSearch) named(module addr.ModuleInstance, kind graph.Kind, name string) {
	n := s.graph.Named(module.Module(), kind, name)
	if !s.first(visit{module: module, node: n}) || n.Value == nil {
		return
	}
	if kind == graph.Variable {
		module = module.Parent() // where its argument is written
	}
	for _, ref := range n.Value.Refs {
		s.reference(module, ref)
	}
}

// resource follows the arguments that decide a part of a resource, or all of them if path is empty.
func (s *relevanceSearch) resource(at addr.AbsResource, path cty.Path) {
	n := s.graph.Resource(addr.ConfigResource{Module: at.Module.Module(), Resource: at.Resource})
	if !s.first(visit{at.Module, n, schema.FormatPath(path)}) || n.Body == nil {
		return
	}
	for _, traversal := range n.Body.TraversalsBehind(path) {
		ref, diags := addr.ParseRef(traversal)
		switch {
		case diags.HasErrors():
		case ref.Kind == addr.CountRef || ref.Kind == addr.EachRef:
			s.repetition(at.Module, n)
		default:
			s.reference(at.Module, ref)
		}
	}
}

func (s *relevanceSearch) repetition(module addr.ModuleInstance, n *graph.Node) {
	for _, e := range []*graph.Expr{n.Count, n.ForEach} {
		if e != nil {
			for _, ref := range e.Refs {
				s.reference(module, ref)
			}
		}
	}
}

func (s *relevanceSearch) reference(module addr.ModuleInstance, ref addr.Ref) {
	switch ref.Kind {
	case addr.VariableRef:
		s.named(module, graph.Variable, ref.Name)
	case addr.LocalRef:
		s.named(module, graph.Local, ref.Name)
	case addr.ModuleRef:
		s.call(module.Child(ref.Name, ref.Key), ref.Output)
	case addr.ResourceRef:
		at := addr.AbsResource{Module: module, Resource: ref.Resource}
		s.list(at.Instance(ref.Key), ref.Rest)
		s.resource(at, ctyvalue.PathOf(ref.Rest))
	}
}

// call follows one output of a called module, or all of them if none is named.
func (s *relevanceSearch) call(module addr.ModuleInstance, output string) {
	if output != "" {
		s.named(module, graph.Output, output)
		return
	}
	whole := s.graph.Named(module.Module(), graph.Close, "")
	if !s.first(visit{module: module, node: whole}) {
		return
	}
	for _, edge := range whole.Edges {
		if edge.To.Kind == graph.Output {
			s.named(module, graph.Output, edge.To.Name)
		}
	}
}

func (s *relevanceSearch) list(at addr.Instance, rest hcl.Traversal) {
	n := s.graph.Resource(at.Config())
	if n == nil || n.Schema == nil {
		return
	}
	path := pathWithin(n.Schema.Object, rest)
	if key := (listing{at, schema.FormatPath(path)}); !s.listed[key] {
		s.listed[key] = true
		s.attributes = append(s.attributes, plan.Attribute{Instance: at, Path: path})
	}
}

// pathWithin returns as much of a traversal as the schema describes. So it ends at a set, and at a value of any type.
func pathWithin(o *schema.Object, rest hcl.Traversal) (path cty.Path) {
	ty := o.Type
	for _, step := range ctyvalue.PathOf(rest) {
		var key cty.Value
		switch step := step.(type) {
		case cty.GetAttrStep:
			key = cty.StringVal(step.Name)
		case cty.IndexStep:
			key = step.Key
		}
		name, notName := convert.Convert(key, cty.String)
		index, notIndex := convert.Convert(key, cty.Number)
		switch {
		case key.IsNull():
			return path
		case ty.IsObjectType() && notName == nil && ty.HasAttribute(name.AsString()):
			path, ty = path.GetAttr(name.AsString()), ty.AttributeType(name.AsString())
		case ty.IsMapType() && notName == nil:
			path, ty = path.Index(name), ty.ElementType()
		case ty.IsListType() && notIndex == nil:
			path, ty = path.Index(index), ty.ElementType()
		default:
			return path
		}
	}
	return path
}
