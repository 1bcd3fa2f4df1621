package port

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// add appends a field, and the statements for what its tag cannot say.
func (s *structure) add(field member, docs schema.Docs, limits string) {
	s.Fields = append(s.Fields, field)
	address := "&m." + field.Name
	if field.inner != nil {
		s.describeUntyped(address, documentation(docs)+limits)
	} else if calls := documentation(docs) + limits; calls != "" {
		builder, subject := "Attr", address
		switch scalar, isScalar := map[string]string{"string": "String", "bool": "Bool"}[field.base]; {
		case len(field.layers) > 0 && field.layers[0] == schema.Map:
			builder = "Map"
		case len(field.layers) > 0:
			builder = "List"
		case isScalar && field.pointer:
			builder, subject = scalar, address[1:]
		case isScalar:
			builder = scalar
		}
		s.Describe = append(s.Describe, fmt.Sprintf("plumb.%s(s, %s)%s", builder, subject, calls))
	}
	s.tagSets(address, field.layers, 1)
}

// describeUntyped is for a struct or a collection of them. A typed builder would be compiled anew for each.
func (s *structure) describeUntyped(address, calls string) {
	if calls != "" {
		s.Describe = append(s.Describe, fmt.Sprintf("s.Untyped(%s)%s", address, calls))
	}
}

// tagSets marks the sets among the layers of the collection at an address, from a depth on.
func (s *structure) tagSets(address string, layers []schema.Nesting, from int) {
	for depth, layer := range layers {
		if layer == schema.Set && depth >= from {
			s.describeUntyped(address, `.Tag(",set")`)
		}
		if layer == schema.Map {
			address = fmt.Sprintf("plumb.EachValue(s, %s)", address)
		} else {
			address = fmt.Sprintf("plumb.Each(s, %s)", address)
		}
	}
}

func documentation(docs schema.Docs) (calls string) {
	if text := asMarkdown(docs); text != "" {
		calls = ".Doc(" + strconv.Quote(text) + ")"
	}
	if docs.Deprecated {
		calls += ".Deprecated(" + strconv.Quote(cmp.Or(docs.DeprecationMessage, "It may be removed in a later version.")) + ")"
	}
	return calls
}

// asMarkdown returns a description in the form in which Plumb serves all.
func asMarkdown(docs schema.Docs) string {
	if docs.Markdown {
		return strings.TrimSpace(docs.Description)
	}
	return gosource.Markdown(docs.Description)
}
