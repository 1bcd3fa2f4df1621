package model

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/rest"
)

func (b *builder) resource(block *mapping.Resource) *Resource {
	create, read, update, remove := b.operation(block.Create), b.operation(block.Read), b.operation(block.Update), b.operation(block.Delete)
	if b.diags != nil || b.flaw != nil {
		return nil
	}
	read.Unwrap, create.Unwrap = or(block.Read.Unwrap, b.facts.Unwrap.Or("")), or(block.Create.Unwrap, b.facts.CreateUnwrap.Or(""))
	r := &Resource{
		Type: block.Type, Singleton: block.Singleton, Deprecated: create.documented.Deprecated, HasDataSource: or(block.DataSource, true),
		API:        rest.API{Create: create.Op, Read: read.Op, Update: update.Op, Delete: remove.Op, Singleton: block.Singleton},
		Identifier: unique(slices.Concat(read.placeholders(), read.Match)),
		Served:     or(block.Serve, b.facts.Reason == ""), Verified: b.facts.Verified, Reason: b.facts.Reason,
	}
	for _, gone := range block.Gone {
		r.API.Gone = append(r.API.Gone, rest.Gone(gone))
	}
	if len(block.Gone) == 0 && b.facts.Gone != nil {
		r.API.Gone = []rest.Gone{rest.Gone(b.facts.Gone.Value)}
	}
	operations := slices.DeleteFunc([]operation{create, read, update, remove}, func(o operation) bool { return o.documented == nil })
	r.Waits = slices.ContainsFunc(operations, func(o operation) bool { return o.Wait != nil || o.documented.Accepted })

	v := b.resourceViews(create, read, update)
	b.sharesDefinition = v.create.Is(v.read)
	b.canUpdate = update.documented != nil
	r.Attributes = b.object(v, constants(create, update), position{untyped: len(v.read.Properties) == 0 && read.Match == nil})
	for _, name := range b.placeholders {
		r.Attributes = b.bindPlaceholder(r.Attributes, name, operations, len(v.read.Properties) == 0)
	}
	for _, a := range r.Attributes {
		a.Volatile = a.Volatile && b.canUpdate
	}
	if r.Served {
		r.LeftOut = b.leftOut
	}
	b.echoIdentifier(r, v.update)
	sortAttributes(r.Attributes, b.placeholders)
	r.Description = or(block.Description, b.description(cmp.Or(v.read.Description, create.documented.Summary, create.documented.Description)))
	if len(r.Attributes) == 0 {
		b.fail(block.Range, "The document names no field of it. Add an attribute block with a type for each.")
	}
	return r
}

func (b *builder) resourceViews(create, read, update operation) views {
	v := views{create: b.body(create), update: b.body(update), read: inside(b.schema(read, read.documented.Answer), read.Unwrap)}
	if read.Match != nil {
		v.read = b.items(read)
	}
	// An answer that is about the operation, and not the object, shares no field with the request or the read.
	created := inside(create.documented.Answer.Resolve(), cmp.Or(create.Unwrap, read.Unwrap))
	isShared := func(p document.Property) bool { return v.read.At(p.Name) != nil || v.create.At(p.Name) != nil }
	if slices.ContainsFunc(created.Properties, isShared) && (create.Wait == nil || create.Wait.Unwrap == "") {
		v.created = created
	}
	if len(v.read.Properties) == 0 && v.created != nil && read.Match == nil {
		v.read, v.created = v.created, nil
	}
	return v
}

// echoIdentifier sends an identifier that the server chose back in an update whose body asks for it, as JSON:API does.
func (b *builder) echoIdentifier(r *Resource, body *document.Schema) {
	for _, name := range r.Identifier {
		if a := r.Attributes.Named(name); a != nil && body != nil && !a.IsArgument() && body.Property(a.Read).Required {
			a.Update = a.Read
		}
	}
}

// sortAttributes puts first what identifies the object, and last what is only read.
func sortAttributes(attributes Attributes, placeholders []string) {
	rank := func(a *Attribute) int {
		switch i := slices.Index(placeholders, a.Name); {
		case i >= 0:
			return i - len(placeholders)
		case a.Required:
			return 0
		case a.Optional:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(attributes, func(a, b *Attribute) int { return rank(a) - rank(b) })
}

func unique(names []string) (kept []string) {
	for _, name := range names {
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}
