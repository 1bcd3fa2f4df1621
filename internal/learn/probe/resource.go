package probe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// Values are the arguments of one object, by their dotted names. A value is as [wire.Decode] gives it,
// but may be or hold a [Ref], and its strings may have the live check's placeholder for a marker.
type Values map[string]any

func (v Values) with(name string, value any) Values { return v.and(Values{name: value}) }

func (v Values) and(more Values) Values {
	joined := Values{}
	maps.Copy(joined, v)
	maps.Copy(joined, more)
	return joined
}

func (v Values) without(name string) Values {
	rest := v.and(nil)
	delete(rest, name)
	return rest
}

// beside returns a function that looks up the other arguments of the object that has this one.
func (v Values) beside(a *argument) func(sibling string) any {
	return func(sibling string) any { return v[strings.TrimSuffix(a.name, a.Name)+sibling] }
}

// resource is a resource type, and what has been found out about it so far.
type resource struct {
	*model.Resource
	api       rest.API // the model's, with the envelopes that were found
	arguments []*argument
	facts     *learned.Resource

	// least are the values of the simplest object that the server accepts, once they are known.
	least   Values
	failure error
	// unlock is an update without which the server refuses a delete.
	unlock Values
	busy   bool // its first object is being looked for
	// isListed says that the inventory has a list of its objects.
	isListed bool
}

// argument is an attribute that users set. Those of a nested object are arguments of their own.
type argument struct {
	*model.Attribute
	name                 string // dotted
	create, update, read string // whole paths, which change as facts are found
	required             bool   // by the resource, and not only by the object around it
	siblings             []*argument
	ifChanged            bool
}

func newResource(m *model.Resource) *resource {
	return &resource{
		Resource: m, api: m.API, arguments: flatten(m.Attributes, nil),
		facts: &learned.Resource{
			Attributes: map[string]*learned.Attribute{}, Outputs: map[string]*learned.Fact[string]{},
			Identifier: map[string]*learned.Fact[string]{}, Parents: map[string]*learned.Fact[string]{},
		},
	}
}

func flatten(attributes model.Attributes, around *argument) (all []*argument) {
	var here []*argument
	for _, attribute := range attributes {
		if !attribute.IsArgument() {
			continue
		}
		a := &argument{Attribute: attribute, name: attribute.Name, create: attribute.Create, update: attribute.Update, read: attribute.Read, required: attribute.Required}
		if around != nil {
			a.name, a.required = around.name+"."+a.name, a.required && around.required
			a.create, a.update, a.read = below(around.create, a.create), below(around.update, a.update), below(around.read, a.read)
		}
		if attribute.Type.Kind == model.Object {
			all = append(all, flatten(attribute.Type.Attributes, a)...)
		} else {
			here, all = append(here, a), append(all, a)
		}
	}
	if around != nil {
		for _, a := range here {
			a.siblings = here
		}
	}
	return all
}

func below(outer, inner string) string {
	if outer == "" || inner == "" {
		return ""
	}
	return outer + "." + inner
}

func (a *argument) isNested() bool { return a.name != a.Name }

func (r *resource) argument(name string) *argument {
	if i := slices.IndexFunc(r.arguments, func(a *argument) bool { return a.name == name }); i >= 0 {
		return r.arguments[i]
	}
	return nil
}

// about returns the facts of an attribute, to be added to.
func (r *resource) about(name string) *learned.Attribute {
	r.facts.Attributes[name] = cmp.Or(r.facts.Attributes[name], &learned.Attribute{})
	return r.facts.Attributes[name]
}

// noun is the last word of the type.
func (r *resource) noun() string { return r.Type[strings.LastIndex(r.Type, "_")+1:] }

// params returns the placeholders of the routes that name an existing object.
func (r *resource) params() (names []string) {
	for _, op := range []rest.Op{r.api.Read, r.api.Update, r.api.Delete} {
		names = append(append(names, wire.Route(op.Route).Params()...), op.Match...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// createsInPlace reports whether the create names the object in its path, and so might overwrite one.
func (r *resource) createsInPlace() bool {
	create := wire.Route(r.api.Create.Route)
	return create.NamesItem() || r.api.Read.Match == nil && create.Path() == wire.Route(r.api.Read.Route).Path()
}
