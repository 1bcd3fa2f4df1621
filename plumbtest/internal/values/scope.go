// Package values evaluates a test's expressions against a state or a plan, and compares the results.
package values

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// Scope holds objects by their addresses, and outputs as output.NAME. Sensitive values are marked.
type Scope struct {
	Objects map[addr.Instance]cty.Value
	Outputs map[string]cty.Value
}

// Stored returns the value of a stored object.
func Stored(schemas render.Schemas, at addr.Object, object *state.Object) (cty.Value, error) {
	found, err := render.SchemaOf(schemas, object.Provider.Provider, at.Resource)
	if err != nil {
		return cty.NilVal, err
	}
	v, err := ctyjson.Unmarshal(object.Attributes, found.Type)
	if err != nil || object.SchemaVersion != found.Version {
		return cty.NilVal, fmt.Errorf("%s is stored in another form than the provider's schema has; apply first, which upgrades it", at)
	}
	return marks.Apply(v, marks.Sensitive, slices.Concat(object.Sensitive, found.SensitivePaths(v))), nil
}

// OfState returns the scope of a state. declared may be nil.
func OfState(schemas render.Schemas, s *state.State, declared *config.Config) (Scope, error) {
	scope := Scope{map[addr.Instance]cty.Value{}, map[string]cty.Value{}}
	for at, object := range s.Objects {
		v, err := Stored(schemas, at, object)
		if err != nil {
			return scope, err
		}
		if at.Deposed == "" {
			scope.Objects[at.Instance] = v
		}
	}
	if declared != nil {
		for name := range declared.Root.Outputs {
			scope.Outputs[name] = cty.NullVal(cty.DynamicPseudoType) // a state leaves out the null ones
		}
	}
	for name, output := range s.Outputs {
		if scope.Outputs[name] = output.Value; output.Sensitive {
			scope.Outputs[name] = output.Value.Mark(marks.Sensitive)
		}
	}
	return scope, nil
}

// OfPlan returns the scope of what a plan says that there will be.
func OfPlan(schemas render.Schemas, p *plan.Plan) (Scope, error) {
	read := state.New()
	for at, object := range p.Prior.Objects {
		if at.Mode == addr.Data {
			read.Objects[at] = object
		}
	}
	scope, err := OfState(schemas, read, nil)
	if err != nil {
		return scope, err
	}
	for _, c := range p.Changes {
		if c.Addr.Deposed != "" || c.After.IsNull() {
			continue
		}
		found, err := render.SchemaOf(schemas, c.Provider.Provider, c.Addr.Resource)
		if err != nil {
			return scope, err
		}
		scope.Objects[c.Addr.Instance] = marks.Apply(c.After, marks.Sensitive, slices.Concat(c.AfterSensitive, found.SensitivePaths(c.After)))
	}
	for _, o := range p.Outputs {
		scope.Outputs[o.Name] = marks.Apply(o.After, marks.Sensitive, o.AfterSensitive)
	}
	return scope, nil
}

var functions = sync.OnceValue(func() map[string]function.Function { return funcs.Table(funcs.Options{}) })

// Eval returns the value of an expression.
func (s Scope) Eval(expr hcl.Expression) (cty.Value, error) {
	root := &node{}
	for at, v := range s.Objects {
		n := root
		for _, step := range at.Module.Steps() {
			n = n.member("module").member(step.Name).instance(step.Key)
		}
		if at.Mode == addr.Data {
			n = n.member("data")
		}
		n.member(at.Type).member(at.Name).instance(at.Key).value = v
	}
	for name, v := range s.Outputs {
		root.member("output").member(name).value = v
	}
	variables := root.cty().AsValueMap()
	for _, traversal := range expr.Variables() {
		if _, found := variables[traversal.RootName()]; !found {
			return cty.NilVal, fmt.Errorf("there is no %s.%s", traversal.RootName(), suggest.Closest(traversal.RootName(), slices.Collect(maps.Keys(variables))))
		}
	}
	v, diags := expr.Value(&hcl.EvalContext{Variables: variables, Functions: functions()})
	if diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("%s: %s", strings.ToLower(diags[0].Summary), diags[0].Detail)
	}
	return v, nil
}

// node is one part of an address.
type node struct {
	value    cty.Value
	members  map[string]*node
	elements []*node
}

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
