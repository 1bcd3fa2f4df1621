package draft

import (
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// addDataSources drafts the plural of each resource, and then what can only be read or listed.
func (dr *drafter) addDataSources(resources []*group) {
	listed := map[*document.Operation]bool{}
	for _, g := range resources {
		if g.list != nil && !listed[g.list] && dr.findList(g.list, dr.noun(g.item)) != nil {
			listed[g.list] = true
			dr.addDataSource(g.list, dr.noun(g.item), func() string { return dr.names.Claim(gosource.Plural(g.name), g.name+"_list") })
		}
	}
	for _, p := range dr.paths {
		o, words := p.operations["GET"], dr.words(p)
		if o == nil || dr.used[o] || len(words) == 0 {
			continue
		}
		last := words[len(words)-1]
		if p.isItem() && dr.findList(o, dr.noun(p)) == nil {
			last = dr.noun(p)
		}
		dr.addDataSource(o, dr.noun(p), func() string { return dr.typeName(p, last) })
	}
}

func (dr *drafter) addDataSource(o *document.Operation, noun string, claimName func() string) {
	parameters, taken := document.Placeholders(o.Path), gosource.Reserving("items")
	names := parentNames(o.Path, len(parameters)-count(dr.pathOf(o).isItem()), &fields{}, taken)
	if len(names) < len(parameters) {
		names = append(names, taken.Claim(model.AttributeName(parameters[len(names)])))
	}
	read := &mapping.Operation{Route: route(o, names)}
	block := &mapping.DataSource{Type: dr.Mapping.Provider.Name + "_" + noun}
	unwrap := findUnwrap(o.Answer.Resolve(), noun)
	content := within(o.Answer.Resolve(), unwrap)
	if found := dr.findList(o, noun); found != nil && (!dr.pathOf(o).isItem() || found.unwrap == "" || slices.Contains(holders, found.unwrap)) {
		block.List, content, read.Unwrap, read.Paging = read, found.items, listUnwrap(o, found), findPaging(o)
	} else if len(content.Properties) > 0 {
		block.Read = read
		if unwrap != "" {
			read.Unwrap = new(model.Path(unwrap))
		}
	} else {
		return
	}
	if isJSONAPI(content) {
		block.Flatten = []string{"attributes"}
	}
	if dr.settle(dr.try(mapping.File{DataSources: []*mapping.DataSource{block}}), o) {
		block.Type = claimName()
		dr.Mapping.DataSources = append(dr.Mapping.DataSources, block)
	}
}

// listUnwrap returns where the items are, unless they are the answer's only list. Package rest finds that one
// by itself, also within an envelope that the document does not show.
func listUnwrap(o *document.Operation, found *list) *string {
	answer := o.Answer.Resolve()
	isOther := func(p document.Property) bool {
		return model.Path(p.Name) != found.unwrap && !p.Schema.Resolve().Kind.IsScalar()
	}
	if found.unwrap == "" || !strings.Contains(found.unwrap, ".") && !slices.ContainsFunc(answer.Properties, isOther) {
		return nil
	}
	return &found.unwrap
}
