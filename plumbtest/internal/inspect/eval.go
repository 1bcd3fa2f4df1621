package inspect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// Host has what a scope needs besides its values.
type Host interface {
	// Function finds a provider's function by its whole name. It works until end is called.
	Function(name string) (f function.Function, end func() error, err error)
	// Identities returns an error if the states that it has cannot hold any.
	Identities() error
}

// ProviderCalls returns the whole names of the providers' functions in an expression.
func ProviderCalls(expr hcl.Expression) (names []string) {
	node, _ := expr.(hclsyntax.Node)
	for _, call := range source.Nodes[*hclsyntax.FunctionCallExpr](node) {
		if strings.HasPrefix(call.Name, "provider::") && !slices.Contains(names, call.Name) {
			names = append(names, call.Name)
		}
	}
	return names
}

var functions = sync.OnceValue(func() map[string]function.Function { return funcs.Table(funcs.Options{}) })

// Eval returns the value of an expression.
func (s Scope) Eval(expr hcl.Expression) (cty.Value, error) {
	context, err := s.context(expr)
	if err != nil {
		return cty.NilVal, err
	}
	if names := ProviderCalls(expr); len(names) > 0 && s.Host != nil {
		context.Functions = maps.Clone(context.Functions)
		for _, name := range names {
			f, end, err := s.Host.Function(name)
			if err != nil {
				return cty.NilVal, err
			}
			defer end() //nolint:errcheck // the function has answered by then
			context.Functions[name] = f
		}
	}
	v, diags := expr.Value(context)
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("%s: %s", strings.ToLower(diags[0].Summary), diags[0].Detail)
	}
	return v, nil
}

func (s Scope) context(expr hcl.Expression) (*hcl.EvalContext, error) {
	root := &node{}
	for at, v := range s.Objects {
		root.object(at).value = v
	}
	for name, v := range s.Outputs {
		root.member("output").member(name).value = v
	}
	if slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == "identity" }) {
		if s.stored == nil || s.Host == nil {
			return nil, errors.New("only a state has identities; look at one with Equal")
		}
		if err := s.Host.Identities(); err != nil {
			return nil, err
		}
		for at, object := range s.stored {
			if at.Mode == addr.Managed && at.Deposed == "" {
				root.member("identity").object(at.Instance).value = Identity(object)
			}
		}
	}
	variables := root.cty().AsValueMap()
	for _, traversal := range expr.Variables() {
		if _, found := variables[traversal.RootName()]; !found {
			return nil, fmt.Errorf("there is no %s.%s", traversal.RootName(), suggest.Closest(traversal.RootName(), slices.Collect(maps.Keys(variables))))
		}
	}
	return &hcl.EvalContext{Variables: variables, Functions: functions()}, nil
}

// node is one part of an address.
type node struct {
	value    cty.Value
	members  map[string]*node
	elements []*node
}

func (n *node) object(at addr.Instance) *node {
	for _, step := range at.Module.Steps() {
		n = n.member("module").member(step.Name).instance(step.Key)
	}
	if prefix := prefixes[at.Mode]; prefix != "" {
		n = n.member(prefix)
	}
	return n.member(at.Type).member(at.Name).instance(at.Key)
}

var prefixes = map[addr.Mode]string{addr.Data: "data", addr.Ephemeral: "ephemeral"}

func (n *node) member(name string) *node {
	if n.members == nil {
		n.members = map[string]*node{}
	}
	if n.members[name] == nil {
		n.members[name] = &node{}
	}
	return n.members[name]
}

func (n *node) instance(key addr.Key) *node {
	if key == addr.NoKey {
		return n
	}
	if key.Value().Type() == cty.String {
		return n.member(key.Value().AsString())
	}
	index, _ := key.Value().AsBigFloat().Int64()
	for int64(len(n.elements)) <= index {
		n.elements = append(n.elements, &node{})
	}
	return n.elements[index]
}

func (n *node) cty() cty.Value {
	if n.value != cty.NilVal {
		return n.value
	}
	if n.elements != nil {
		elements := make([]cty.Value, len(n.elements))
		for i, element := range n.elements {
			elements[i] = element.cty()
		}
		return cty.TupleVal(elements)
	}
	members := map[string]cty.Value{}
	for name, member := range n.members {
		members[name] = member.cty()
	}
	return cty.ObjectVal(members)
}
