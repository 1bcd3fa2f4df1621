package registrydocs

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/schema"
)

// listing is what a page says of an object. Objects of which it would say the same share one listing,
// as a schema that nests a few kinds of block in each other repeats them thousands of times.
type listing struct {
	entries []entry
	path    []string   // of the least deeply nested object that has it, which names its section
	inner   []*listing // those whose sections follow its own
}

// entry is one field in a listing.
type entry struct {
	group, name, notes, about string
	nested                    *listing // nil unless it holds objects
}

// listings holds each listing by its contents.
type listings map[string]*listing

func (l *listing) anchor() string { return "nested--" + url.QueryEscape(strings.Join(l.path, "--")) }
func (l *listing) title() string  { return attrtree.Code(strings.Join(l.path, ".")) }

func (p *page) schema(root *schema.Object, lead string) {
	if len(root.Fields) == 0 {
		return
	}
	p.add("## Schema", lead)
	p.listing(describe(root), "### %s")
}

// listing adds the fields under headings of the given format, and then the sections of the objects in them.
func (p *page) listing(l *listing, heading string) {
	for _, group := range groups {
		var items []string
		for _, e := range l.entries {
			if e.group == group {
				items = append(items, item("- ", e.name, e.notes, e.linked(l)))
			}
		}
		if len(items) > 0 {
			p.add(fmt.Sprintf(heading, group), strings.Join(items, "\n"))
		}
	}
	for _, inner := range l.inner {
		p.add(fmt.Sprintf(`<a id="%s"></a>`, inner.anchor()), "### Nested Schema for "+inner.title())
		p.listing(inner, "%s:")
	}
}

// linked returns the description with a link to the schema of its objects.
func (e entry) linked(in *listing) string {
	switch {
	case e.nested == nil:
		return e.about
	case slices.Equal(e.nested.path, append(slices.Clip(in.path), e.name)):
		return follow(e.about, fmt.Sprintf("See [its schema](#%s).", e.nested.anchor()))
	}
	return follow(e.about, fmt.Sprintf("Its schema is that of [%s](#%s).", e.nested.title(), e.nested.anchor()))
}

// describe returns the listing of a root object, with a place for each one in it.
func describe(root *schema.Object) *listing {
	top := listings{}.of(root, false)
	for queue := []*listing{top}; len(queue) > 0; queue = queue[1:] {
		l := queue[0]
		for _, e := range l.entries {
			if e.nested != nil && e.nested.path == nil {
				e.nested.path = append(slices.Clip(l.path), e.name)
				l.inner, queue = append(l.inner, e.nested), append(queue, e.nested)
			}
		}
	}
	return top
}

var groups = []string{"Required", "Optional", "Read-Only"}

// namesDefault matches a description that says what stands in for an omitted value. An attribute with a default is served as computed too.
var namesDefault = regexp.MustCompile(`(?i)\bdefaults?( to\b| is\b| value\b|:)|\bby default\b`)

// of returns an object's listing. output says that no configuration can set it.
func (all listings) of(o *schema.Object, output bool) *listing {
	l := &listing{}
	var contents strings.Builder
	for _, group := range groups {
		for _, f := range o.Fields {
			if groupOf(f, output) != group {
				continue
			}
			e := entry{group: group, name: f.Name, notes: notes(f), about: prose(f.Docs)}
			if group == "Optional" && f.Computed && !namesDefault.MatchString(e.about) {
				e.about = follow(e.about, "If left out, the provider or the server may choose it.")
			}
			if f.Deprecated {
				e.about = follow(e.about, deprecation(f.Docs))
			}
			if _, body, _ := f.Unwrap(); body != nil && len(body.Fields) > 0 {
				e.nested = all.of(body, output || f.IsReadOnly())
			}
			l.entries = append(l.entries, e)
			fmt.Fprintf(&contents, "%q%p", []string{e.group, e.name, e.notes, e.about}, e.nested)
		}
	}
	if all[contents.String()] == nil {
		all[contents.String()] = l
	}
	return all[contents.String()]
}

func groupOf(f *schema.Field, output bool) string {
	switch {
	case output || f.IsReadOnly():
		return "Read-Only"
	case f.IsRequired():
		return "Required"
	}
	return "Optional"
}

// withReadOnlyID returns a resource's attributes with SDKv2's own id as what it is in effect.
func withReadOnlyID(o *schema.Object) *schema.Object {
	i := slices.IndexFunc(o.Fields, (*schema.Field).IsImplicitID)
	if i < 0 {
		return o
	}
	id, fields := *o.Fields[i], slices.Clone(o.Fields)
	id.Optional, fields[i] = false, &id
	return schema.NewObject(fields...)
}

func notes(f *schema.Field) string {
	all := []string{f.Shape()}
	if f.IsCollection() && f.MinItems > 0 {
		all = append(all, fmt.Sprintf("at least %d", f.MinItems))
	}
	if f.IsCollection() && f.MaxItems > 0 {
		all = append(all, fmt.Sprintf("at most %d", f.MaxItems))
	}
	if f.Sensitive {
		all = append(all, "sensitive")
	}
	if f.WriteOnly {
		all = append(all, "write-only")
	}
	return strings.Join(all, ", ")
}
