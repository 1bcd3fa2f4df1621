package draft

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// addResource drafts the block of a group, or records why it cannot.
func (dr *drafter) addResource(g *group) (added bool) {
	if g.update != nil && unsendable(g.update) != "" {
		g.update = nil
	}
	block, reason := dr.resource(g)
	if reason == "" {
		reason = dr.try(mapping.File{Resources: []*mapping.Resource{block}})
	}
	if !dr.settle(reason, g.create, g.read, g.update, g.delete) {
		return false
	}
	named := g.item
	if !g.readsFromList() {
		named = dr.pathOf(g.read)
	}
	last := dr.noun(named)
	if words := dr.words(named); g.singleton && len(words) > 0 {
		last = words[len(words)-1]
	}
	block.Type = dr.typeName(named, last)
	g.name, dr.Mapping.Resources = block.Type, append(dr.Mapping.Resources, block)
	return true
}

func (dr *drafter) resource(g *group) (block *mapping.Resource, reason string) {
	for _, o := range []*document.Operation{g.create, g.read} {
		if err := cmp.Or(o.Err, o.Body.Resolve().Err, g.read.Answer.Resolve().Err); err != nil {
			return nil, Flawed + err.Error()
		}
	}
	if reason := unsendable(g.create); reason != "" {
		return nil, reason
	}
	noun := dr.noun(g.item)
	block = &mapping.Resource{Type: dr.Mapping.Provider.Name + "_" + noun, Singleton: g.singleton, Read: &mapping.Operation{}}
	unwrap := findUnwrap(g.read.Answer.Resolve(), noun)
	answer := within(g.read.Answer.Resolve(), unwrap)
	switch {
	case g.readsFromList():
		found := findList(g.read, noun)
		unwrap, answer, block.Read.Unwrap, block.Read.Paging = "", found.items, listUnwrap(g.read, found), findPaging(g.read)
	case answer.Kind == document.Array:
		return nil, "What reads it answers with a list, and not with one object."
	case unwrap != "" && g.create.Body.Resolve().At(unwrap) != nil && findWrap(g.create, noun, unwrap) == "":
		unwrap, answer = "", g.read.Answer.Resolve() // it is one field among those that are written
	case unwrap != "":
		block.Read.Unwrap = new(model.Path(unwrap))
	}
	if isJSONAPI(answer) || isJSONAPI(within(g.create.Body.Resolve(), findWrap(g.create, noun, unwrap))) {
		block.Flatten = []string{"attributes"}
	}
	block.Create, block.Update, block.Delete = dr.write(g, g.create, unwrap), dr.write(g, g.update, unwrap), dr.write(g, g.delete, unwrap)
	if block.Create.Wait == nil && !g.readsFromList() {
		block.Create.Wait = waitForStatus(answer, unwrap)
	}

	own := &fields{written: map[string]field{}, read: map[string]field{}}
	own.add(own.written, within(g.create.Body.Resolve(), findWrap(g.create, noun, unwrap)))
	own.add(own.read, answer)
	own.add(own.read, within(g.create.Answer.Resolve(), findUnwrap(g.create.Answer.Resolve(), noun)))
	return block, dr.setRoutes(block, g, own)
}

// write returns the block of a create, an update or a delete, but for its route.
func (dr *drafter) write(g *group, o *document.Operation, unwrap string) *mapping.Operation {
	if o == nil {
		return nil
	}
	noun := dr.noun(g.item)
	block := &mapping.Operation{Wait: dr.waitForOperation(o, g)}
	if o == g.delete {
		return block
	}
	if own := findUnwrap(o.Answer.Resolve(), noun); own != "" && own != unwrap && o == g.create && o.Answer.Resolve().At(unwrap) != o.Answer.Resolve().At(own) && !slices.Contains(operationWords, own) {
		block.Unwrap = new(model.Path(own))
	}
	if wrap := findWrap(o, noun, unwrap); wrap != "" {
		block.Wrap = model.Path(wrap)
		body := o.Body.Resolve().At(wrap)
		if kind := body.At("type"); isJSONAPI(body) && len(kind.Enum) == 1 {
			if text, isText := kind.Enum[0].(string); isText {
				block.Fixed = cty.ObjectVal(map[string]cty.Value{model.Path(wrap, "type"): cty.StringVal(text)})
			}
		}
	}
	return block
}

// setRoutes decides which attribute fills each placeholder. It returns why it cannot, if so.
func (dr *drafter) setRoutes(block *mapping.Resource, g *group, own *fields) (reason string) {
	taken := gosource.Namespace{}
	itemPath := cmp.Or(g.delete, g.update, g.read).Path
	segments := segmentsOf(itemPath)
	var names []string
	if g.singleton {
		names = parentNames(segments, own, taken)
	} else {
		parameters := document.Placeholders(itemPath)
		last := parameters[len(parameters)-1]
		names = parentNames(segmentsOf(itemPath[:lastPlaceholder(itemPath)]), own, taken)
		name := taken.Claim(givenName(last, dr.noun(g.item), own))
		if dr.pathOf(g.create) != g.item {
			delete(taken, name)
			name = chosenName(cmp.Or(g.delete, g.update, g.read).Parameter("path", last), dr.noun(g.item), own, taken)
		}
		if name == "" || dr.pathOf(g.create) != g.item && own.written[name].Schema == nil && g.create.Answer.Resolve().Kind == document.Array {
			return "No field of the object was found that fills the last parameter of its path."
		}
		taken[name], names = true, append(names, name)
	}
	// A create on another path may have more parents than the item, which only the create needs.
	createNames := names
	if extra := len(document.Placeholders(g.create.Path)) - (len(names) - 1); dr.pathOf(g.create) != g.item && extra > 0 {
		all := parentNames(segmentsOf(g.create.Path), own, gosource.Namespace{})
		createNames = slices.Clone(names[:len(names)-1])
		for _, name := range all[len(all)-extra:] {
			createNames = append(createNames, taken.Claim(name, "parent_"+name))
		}
	}
	if g.readsFromList() {
		if reason := setMatch(block, names[len(names)-1], own); reason != "" {
			return reason
		}
	}
	block.Create.Route, block.Read.Route = route(g.create, createNames), route(g.read, names)
	if g.update != nil {
		block.Update.Route = route(g.update, names)
	}
	if g.delete != nil {
		block.Delete.Route = route(g.delete, names)
	}
	return ""
}

func lastPlaceholder(path string) int {
	all := document.Placeholder.FindAllStringIndex(path, -1)
	return all[len(all)-1][0]
}

// setMatch has the object found in its list by the attribute that identifies it.
func setMatch(block *mapping.Resource, name string, own *fields) (reason string) {
	if own.read[name].Schema == nil && len(own.read) > 0 {
		return "Only a list reads it, and no field of the items was found that identifies one."
	}
	block.Read.Match = []string{name}
	return ""
}
