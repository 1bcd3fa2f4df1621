package registrydocs

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	markdown "github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/schema"
)

// nested is an object within a schema, which has a section of its own.
type nested struct {
	object *schema.Object
	path   []string
	output bool // no configuration can set it
}

func (n nested) anchor() string { return "nested--" + url.QueryEscape(strings.Join(n.path, "--")) }

func (p *page) schema(root *schema.Object, lead string) {
	if len(root.Fields) == 0 {
		return
	}
	p.add("## Schema", lead)
	p.nestedSchemas(p.fields(root, nested{}, "### %s"))
}

func (p *page) nestedSchemas(all []nested) {
	for _, n := range all {
		p.add(fmt.Sprintf(`<a id="%s"></a>`, n.anchor()), "### Nested Schema for "+markdown.Code(strings.Join(n.path, ".")))
		p.nestedSchemas(p.fields(n.object, n, "%s:"))
	}
}

// namesDefault matches a description that says what stands in for an omitted value. An attribute with a default is served as computed too.
var namesDefault = regexp.MustCompile(`(?i)\bdefaults?( to\b| is\b| value\b|:)|\bby default\b`)

// fields lists an object's fields under headings of the given format, and returns the objects in them.
func (p *page) fields(o *schema.Object, at nested, heading string) (inner []nested) {
	for _, group := range []string{"Required", "Optional", "Read-Only"} {
		var items []string
		for _, f := range o.Fields {
			if groupOf(f, at.output) != group {
				continue
			}
			about := prose(f.Docs)
			if group == "Optional" && f.Computed && !namesDefault.MatchString(about) {
				about = follow(about, "If left out, the provider or the server may choose it.")
			}
			if f.Deprecated {
				about = follow(about, deprecation(f.Docs))
			}
			if _, body, _ := f.Unwrap(); body != nil && len(body.Fields) > 0 {
				n := nested{body, append(slices.Clip(at.path), f.Name), at.output || f.IsReadOnly()}
				about, inner = follow(about, fmt.Sprintf("See [its schema](#%s).", n.anchor())), append(inner, n)
			}
			items = append(items, item("- ", f.Name, notes(f), about))
		}
		if len(items) > 0 {
			p.add(fmt.Sprintf(heading, group), strings.Join(items, "\n"))
		}
	}
	return inner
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
