// Package inspect evaluates a test's expressions against a state or a plan, and notes the secrets in those.
package inspect

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Scope holds objects by their addresses, their identities as identity.ADDRESS, and outputs as
// output.NAME. Sensitive values are marked.
type Scope struct {
	Objects map[addr.Instance]cty.Value
	Outputs map[string]cty.Value
	Host    Host // may be nil

	stored map[addr.Object]*state.Object // nil in a plan
}

// Identity returns the identity of a stored object, or null.
func Identity(object *state.Object) cty.Value {
	var identity ctyjson.SimpleJSONValue
	if len(object.Identity) == 0 || identity.UnmarshalJSON(object.Identity) != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return identity.Value
}

// AddEphemeral adds the values of the root module's ephemeral resources, given by the addresses of their blocks.
func (s Scope) AddEphemeral(schemas render.Schemas, c *config.Config, opened map[string]cty.Value) {
	if len(opened) == 0 {
		return
	}
	for at, block := range c.Root.Resources {
		all, isOpen := opened[at.String()]
		found, err := render.SchemaOf(schemas, block.Provider.Provider, at)
		if !isOpen || err != nil {
			continue
		}
		add := func(key addr.Key, v cty.Value) {
			if v.IsKnown() {
				v = marks.Apply(v, marks.Sensitive, found.SensitivePaths(v))
			}
			s.Objects[addr.AbsResource{Module: addr.Root, Resource: at}.Instance(key)] = v
		}
		if block.KeyKind() == addr.Single || !all.IsKnown() {
			add(addr.NoKey, all)
			continue
		}
		for key, v := range all.Elements() {
			instance, _ := addr.KeyOf(key) // of a tuple or an object
			add(instance, v)
		}
	}
}

// valueOf returns the value of a stored object.
func valueOf(schemas render.Schemas, at addr.Object, object *state.Object) (cty.Value, error) {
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
	scope := Scope{Objects: map[addr.Instance]cty.Value{}, Outputs: map[string]cty.Value{}, stored: s.Objects}
	for at, object := range s.Objects {
		v, err := valueOf(schemas, at, object)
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
		scope.Outputs[name] = output.Value
		if output.Sensitive {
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
	scope.stored = nil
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
