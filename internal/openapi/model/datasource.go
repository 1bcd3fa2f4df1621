package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
)

// dataSource makes a data source. envelope is what the server wraps all answers in, if that is known.
func (b *builder) dataSource(block *mapping.DataSource, envelope string) *DataSource {
	read := b.operation(cmp.Or(block.Read, block.List))
	if b.diags != nil || b.flaw != nil {
		return nil
	}
	d := &DataSource{
		Type: block.Type, IsList: block.List != nil, Deprecated: read.documented.Deprecated,
		Description: or(block.Description, b.description(cmp.Or(read.documented.Summary, read.documented.Description))),
	}
	var results Attributes
	if d.IsList {
		b.flattenAt = "items."
		b.settings("", "items")
		// The items are the data source's subject, so they have the depth that a resource's own attributes have.
		element := b.typeOf(views{read: b.items(read)}, position{prefix: "items.", output: true, outputDepth: -1}, 1)
		results = Attributes{{Name: "items", Description: "All that the API lists.", Computed: true, Type: Type{Kind: List, Element: &element}}}
		results[0].Sensitive = or(b.settings("", "items").Sensitive, isSecret("items", "", element, []*document.Schema{b.items(read)}))
	} else {
		read.Unwrap = or(read.block.Unwrap, envelope)
		results = b.object(views{read: inside(b.schema(read, read.documented.Answer), read.Unwrap)}, nil, position{output: true})
	}
	for _, name := range b.placeholders {
		a := b.parameterAttribute(name, read)
		a.Required, a.InRoute = true, true
		results = slices.DeleteFunc(b.makeRoomFor(results, name), func(result *Attribute) bool { return result.Name == name })
		d.Attributes = append(d.Attributes, a)
	}
	if d.IsList && slices.Contains(b.placeholders, "items") {
		b.fail(read.block.Range, "A list has its results in items. Give the placeholder another name.")
	}
	d.Read, d.Attributes = read.Op, slices.Concat(d.Attributes, b.filters(read, slices.Concat(d.Attributes, results)), results)
	return d
}

// filters returns an argument for each query parameter that neither the route nor the paging sets.
func (b *builder) filters(read operation, others Attributes) (filters Attributes) {
	paging := read.Paging
	for _, p := range read.documented.Parameters {
		name := b.rename("", AttributeName(p.Name))
		isSet := slices.Contains([]string{paging.Page, paging.Offset, paging.Cursor, paging.Size}, p.Name) ||
			strings.Contains(read.Route, "?"+p.Name+"=") || strings.Contains(read.Route, "&"+p.Name+"=")
		if p.In != "query" || isSet || !p.Schema.Resolve().Kind.IsScalar() || others.Named(name) != nil || filters.Named(name) != nil || or(b.settings("", name).Omit, false) {
			continue
		}
		a := b.fromParameter(name, p)
		a.Read, a.Required, a.Optional = "?"+Path(p.Name), p.Required, !p.Required
		filters = append(filters, a)
	}
	return filters
}
