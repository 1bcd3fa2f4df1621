package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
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
	if words := dr.words(named); !g.item.isItem() && len(words) > 0 {
		last = words[len(words)-1]
	}
	// /org is the caller's own, among those at /orgs/{id}.
	if n := len(named.segments); g.singleton && n > 0 && len(dr.at(append(slices.Clone(named.segments[:n-1]), named.segments[n-1]+"s", "{id}")).operations) > 0 {
		last = "current_" + last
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
		found := dr.findList(g.read, noun)
		unwrap, answer, block.Read.Unwrap, block.Read.Paging = "", found.items, listUnwrap(g.read, found), findPaging(g.read)
	case answer.Kind == document.Array:
		return nil, "What reads it answers with a list, and not with one object."
	case unwrap != "" && isObject(g.create.Body.Resolve().At(unwrap)) && findWrap(g.create, noun, unwrap) == "":
		unwrap, answer = "", g.read.Answer.Resolve() // it is one field among those that are written
	case unwrap != "":
		block.Read.Unwrap = new(model.Path(unwrap))
	}
	if isJSONAPI(answer) || isJSONAPI(within(g.create.Body.Resolve(), findWrap(g.create, noun, unwrap))) {
		block.Flatten = []string{"attributes"}
	}
	block.Create, block.Update, block.Delete = dr.write(g, g.create, unwrap), dr.write(g, g.update, unwrap), dr.write(g, g.delete, unwrap)
	answersWithOperation := block.Create.Wait != nil && strings.HasSuffix(block.Create.Wait.Route, "{id}")
	if !g.readsFromList() {
		block.Create.Wait = cmp.Or(block.Create.Wait, waitForStatus(answer, unwrap, g.create.Accepted))
		waitForChanges(block, answer, unwrap)
	}

	own := &fields{written: map[string]field{}, read: map[string]field{}}
	own.add(own.written, within(g.create.Body.Resolve(), findWrap(g.create, noun, unwrap)))
	own.add(own.read, answer)
	own.add(own.read, within(g.create.Answer.Resolve(), findUnwrap(g.create.Answer.Resolve(), noun)))
	if reason := dr.setRoutes(block, g, own); reason != "" || !answersWithOperation {
		return block, reason
	}
	for _, name := range wire.Route(block.Read.Route).Params() {
		isGiven := own.written[name].Schema != nil || slices.Contains(wire.Route(block.Create.Route).Params(), name)
		if !isGiven && !dr.findResult(block, g, name) {
			return nil, "Its create answers with an operation, and no field of that was found that names the new object."
		}
	}
	return block, ""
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
	if own := findUnwrap(o.Answer.Resolve(), noun); own != "" && own != unwrap && o == g.create && !slices.Contains(operationWords, own) {
		block.Unwrap = new(model.Path(own))
	}
	if wrap := findWrap(o, noun, unwrap); wrap != "" {
		block.Wrap = model.Path(wrap)
		body := o.Body.Resolve().At(wrap)
		if kind := body.At("type"); isJSONAPI(body) && len(kind.Enum) <= 1 {
			if text, isText := append(slices.Clip(kind.Enum), kind.Default)[0].(string); isText {
				block.Fixed = cty.ObjectVal(map[string]cty.Value{model.Path(wrap, "type"): cty.StringVal(text)})
			}
		}
	}
	return block
}
