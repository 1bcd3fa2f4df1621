package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// bindPlaceholder makes sure that an attribute can fill a placeholder of a resource's routes. The first of the
// operations is the create, and the second the read.
func (b *builder) bindPlaceholder(attributes Attributes, name string, operations []operation, isUntyped bool) Attributes {
	attributes = b.makeRoomFor(attributes, name)
	a, s := attributes.Named(name), b.settings("", name)
	isKnown := a != nil
	if !isKnown {
		a = b.parameterAttribute(name, operations...)
		attributes = append(attributes, a)
	}
	a.InRoute, a.Volatile, a.OnlyIf = true, false, nil
	isRead := slices.Contains(slices.Concat(operations[1].placeholders(), operations[1].Match), name)
	inQuery := func(o operation) bool { return strings.Contains(o.Route, "={"+name+"}") }
	switch {
	case slices.Contains(operations[0].placeholders(), name), a.Create == "" && slices.ContainsFunc(operations, inQuery):
		// The user gives it. A field of that name in the answer may mean something else, or be spelled otherwise.
		if a.Create == "" && a.Update == "" && !slices.Contains(operations[1].Match, name) {
			a.Read = strings.TrimSuffix(or(s.ReadAs, ""), "-")
		}
		a.Required, a.Optional, a.Computed, a.Default = true, false, false, nil
		b.decideComparison(a, s)
		decideChange(a, s, position{})
	case a.Create != "" && a.Read == "":
		a.Required, a.Optional, a.Computed = true, false, false // nothing else would tell what the object is called
	case name == "id" && b.sharesDefinition && a.Optional && s.CreateAs == nil && (a.Type.Kind == Integer || serverChooses.MatchString(a.Description)):
		update := a.Update
		b.bindChosen(a, s, true)
		a.Create, a.Update = "", update // an update may have to quote it
	case a.Create != "":
		a.Computed, a.Default = a.Optional, nil
	default:
		b.bindChosen(a, s, isKnown || isUntyped)
	}
	// An import is given all that a read needs. It knows nothing of the rest, unless the answer has that.
	a.NoRead = a.Read == "" && !isRead
	if !a.Type.Kind.IsScalar() {
		b.fail(s.Range, "A route of %s has {%s}, and that attribute is of type %s. Give the placeholder another name.", b.name, name, a.Type.Kind)
	}
	return attributes
}

var serverChooses = regexp.MustCompile(`(?i)read.only|(assigned|generated|set) by the server`)

// bindChosen is for an identifier that the server chooses, and tells in its answer to the create.
func (b *builder) bindChosen(a *Attribute, s settings, isReturned bool) {
	if a.NoRead || !or(s.Returned, isReturned) {
		a.Created, a.Read = cmp.Or(a.Read, a.Name), ""
	} else {
		a.Read = or(s.ReadAs, cmp.Or(a.Read, a.Name))
	}
	if a.Read == "-" {
		a.Created, a.Read = a.Name, ""
	}
	a.Created, a.Update = or(s.CreatedAs, a.Created), ""
	a.Required, a.Optional, a.Computed, a.Default = false, false, true, nil
	a.Replace, a.Refuse, a.Spelling, a.Type = false, false, nil, a.Type.withoutLimits()
}

// makeRoomFor renames an output that has a placeholder's name and holds a whole object, as the owner of a repository may.
func (b *builder) makeRoomFor(attributes Attributes, name string) Attributes {
	a := attributes.Named(name)
	if a == nil || a.IsArgument() || a.Type.Kind.IsScalar() {
		return attributes
	}
	details := name + "_details"
	if attributes.Named(details) != nil || or(b.settings("", details).Omit, false) {
		return slices.DeleteFunc(attributes, func(other *Attribute) bool { return other == a })
	}
	a.Name, a.Read = details, cmp.Or(a.Read, name)
	return attributes
}

// parameterAttribute returns an attribute for a placeholder that no body or answer has.
func (b *builder) parameterAttribute(name string, operations ...operation) *Attribute {
	for _, o := range operations {
		if p, found := o.parameter(name); found {
			return b.fromParameter(name, p)
		}
	}
	return b.fromParameter(name, document.Parameter{})
}

func (b *builder) fromParameter(name string, p document.Parameter) *Attribute {
	s, schema := b.settings("", name), p.Schema.Resolve()
	a := &Attribute{Name: name, Type: Type{Kind: String, Format: schema.Format}, Example: schema.Example}
	a.Sample, a.Parent, a.IsParentAuthored = plain(s.Example), s.Parent, s.Parent != ""
	if schema.Kind.IsScalar() {
		a.Type.Kind = Kind(schema.Kind)
	}
	if or(s.Validate, true) {
		a.Type.Limits = fittingLimits(a.Type.Kind, schema.Limits)
	}
	if named := namedTypes[or(s.Type, "")]; named.Kind != "" && named.Kind != a.Type.Kind {
		a.Type = named
	}
	a.Description = or(s.Description, b.description(cmp.Or(p.Description, schema.Description)))
	a.Sensitive = or(s.Sensitive, isSecret(name, "", a.Type, nil))
	return a
}

// findParents tells, for each placeholder in a create, which resource it names: the one whose own path the route starts with.
func (p *Provider) findParents() {
	type owner struct {
		*Resource
		params []string
	}
	owners := map[string]owner{}
	for _, r := range slices.Backward(p.Resources) {
		for _, route := range []wire.Route{wire.Route(r.API.Delete.Route), wire.Route(r.API.Read.Route)} {
			if route.NamesItem() && !r.Singleton {
				owners[document.Shape(strings.TrimSuffix(route.Path(), "/"))] = owner{r, route.Params()}
			}
		}
	}
	for _, r := range p.Resources {
		route := wire.Route(r.API.Create.Route)
		shape, named := document.Shape(route.Path())+"/", 0
		for end := range shape {
			parent, found := owners[shape[:end]]
			if !found || shape[end] != '/' || parent.Resource == r || end == len(shape)-1 && !r.Singleton {
				continue
			}
			for count := strings.Count(shape[:end], "{}"); named < count; named++ {
				a := r.Attributes.Named(route.Params()[named])
				a.Parent = cmp.Or(a.Parent, parent.Type+"."+parent.params[named])
			}
		}
	}
}

// findListed tells which data source lists the values of a create's first placeholder, as /accounts does for /accounts/{id}/keys.
func (p *Provider) findListed() {
	lists := map[string]*rest.Op{}
	for _, d := range p.DataSources {
		if route := wire.Route(d.Read.Route); d.IsList && route.Params() == nil {
			lists[strings.TrimSuffix(route.Path(), "/")+"/"] = &d.Read
		}
	}
	for _, r := range p.Resources {
		route := wire.Route(r.API.Create.Route)
		if collection, _, found := strings.Cut(route.Path(), "{"); found {
			if a := r.Attributes.Named(route.Params()[0]); a.Parent == "" {
				a.ListedBy = lists[collection]
			}
		}
	}
}
