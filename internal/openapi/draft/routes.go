package draft

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/wire"
)

// setRoutes decides which attribute fills each placeholder. It returns why it cannot, if so.
func (dr *drafter) setRoutes(block *mapping.Resource, g *group, own *fields) (reason string) {
	item, taken := cmp.Or(g.delete, g.update, g.read), gosource.Namespace{}
	parameters := document.Placeholders(item.Path)
	inPlace, inCreate := dr.pathOf(g.create) == g.item, len(document.Placeholders(g.create.Path))
	// The parameters that the object's parents fill come first, and the rest identify the object itself.
	parents := len(parameters) - count(g.item.isItem())
	if !inPlace {
		parents = min(parents, inCreate)
	}
	names := parentNames(item.Path, parents, own, taken)
	for _, parameter := range parameters[parents:] {
		name := givenName(parameter, dr.noun(g.item), own, g.readsFromList())
		if !inPlace {
			name = chosenName(item.Parameter("path", parameter), dr.noun(g.item), own, taken)
		}
		if name == "" || !inPlace && own.written[name].Schema == nil && g.create.Answer.Resolve().Kind == document.Array {
			return "No field of the object was found that fills the last parameter of its path."
		}
		names = append(names, taken.Claim(name))
	}
	// A create on another path may have more parents than the item, which only the create needs.
	createNames := names
	if !inPlace {
		createNames = slices.Clone(names[:parents])
		for _, name := range parentNames(g.create.Path, inCreate, own, gosource.Namespace{})[parents:] {
			createNames = append(createNames, taken.Claim(name, "parent_"+name))
		}
	}
	if g.readsFromList() {
		block.Read.Match = names[len(document.Placeholders(g.read.Path)):]
		for _, name := range block.Read.Match {
			// A label is attached by its label_id, and listed with its id.
			switch short, isQualified := strings.CutPrefix(name, dr.noun(g.item)+"_"); {
			case len(own.read) == 0 || own.read[name].Schema != nil:
			case isQualified && own.read[short].Schema != nil && own.written[name].Schema != nil:
				block.Attributes = append(block.Attributes, &mapping.Attribute{Name: name, ReadAs: new(model.Path(own.read[short].name))})
			default:
				return "Only a list reads it, and no field of the items was found that identifies one."
			}
		}
	}
	block.Create.Route, block.Read.Route = route(g.create, createNames), route(g.read, names)
	if g.update != nil && len(names) > 0 && onlyRenames(g.update, names[len(names)-1], own) {
		g.update, block.Update = nil, nil
	}
	if g.update != nil {
		block.Update.Route = route(g.update, names)
	}
	if g.delete != nil {
		block.Delete.Route = route(g.delete, names)
	}
	return ""
}

// onlyRenames reports whether an update takes nothing but an identifier that the create has under another name.
// Two arguments would then say what the object is called.
func onlyRenames(update *document.Operation, identifier string, own *fields) bool {
	properties := update.Body.Resolve().Properties
	return len(properties) == 1 && model.AttributeName(properties[0].Name) == identifier && own.written[identifier].Schema == nil
}

// route writes an operation with these attributes in its placeholders, and with the query that it demands.
func route(o *document.Operation, names []string) string {
	i := -1
	text := o.Method + " " + document.Placeholder.ReplaceAllStringFunc(o.Path, func(string) string {
		i++
		return "{" + names[i] + "}"
	})
	var query []string
	for _, p := range o.Parameters {
		schema := p.Schema.Resolve()
		switch {
		case p.In != "query" || !p.Required || url.QueryEscape(p.Name) != p.Name:
		case len(schema.Enum) == 1:
			query = append(query, p.Name+"="+url.QueryEscape(wire.Text(schema.Enum[0])))
		case schema.Default != nil && schema.Kind.IsScalar():
			query = append(query, p.Name+"="+url.QueryEscape(wire.Text(schema.Default)))
		default:
			query = append(query, p.Name+"={"+model.AttributeName(p.Name)+"}")
		}
	}
	if len(query) > 0 {
		return text + "?" + strings.Join(query, "&")
	}
	return text
}
