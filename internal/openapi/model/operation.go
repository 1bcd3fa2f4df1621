package model

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// operation is a block of the mapping, with what the document says of it. The zero operation is none.
type operation struct {
	rest.Op
	block      *mapping.Operation
	documented *document.Operation
}

func (o operation) placeholders() []string { return wire.Route(o.Route).Params() }

// operation looks a block's route up in the document.
func (b *builder) operation(block *mapping.Operation) operation {
	if block == nil {
		return operation{}
	}
	route := wire.Route(block.Route)
	if err := route.Check(); err != nil {
		b.fail(block.Range, "%s.", err)
		return operation{}
	}
	documented := b.document.Operation(route.Method(), route.Path())
	if documented == nil {
		b.missing(block)
		return operation{}
	}
	for _, name := range slices.Concat(route.Params(), block.Match) {
		if !attrtree.IsValidName(name) || slices.Contains(reserved, name) {
			b.fail(block.Range, "A placeholder or a match names an attribute, which %q cannot. Give it a name of a-z, 0-9 and underscores.", name)
		}
		if !slices.Contains(b.placeholders, name) {
			b.placeholders = append(b.placeholders, name)
		}
	}
	if documented.Err != nil {
		b.flaw = cmp.Or(b.flaw, fmt.Errorf("%s: %w", documented, documented.Err))
	}
	o := operation{block: block, documented: documented, Op: rest.Op{
		Route: block.Route, Wrap: block.Wrap, Unwrap: or(block.Unwrap, ""), Match: block.Match, Wait: (*rest.Wait)(block.Wait),
	}}
	if block.Paging != nil {
		p := block.Paging
		o.Paging = rest.Paging{Page: p.Page, Offset: p.Offset, Cursor: p.Cursor, Next: p.Next, Size: p.Size, PerPage: p.PerPage, FromZero: p.FromZero}
	}
	if block.Wait != nil && block.Wait.Status != "" && len(block.Wait.Done) == 0 {
		b.fail(block.Range, "A wait with a status needs done, the statuses that end it.")
	}
	if fixed := plain(block.Fixed); fixed != nil {
		if o.Fixed, _ = fixed.(map[string]any); o.Fixed == nil {
			b.fail(block.Range, `fixed has constants by their paths in the body, as in { "data.type" = "users" }.`)
		}
	}
	b.takeMediaType(&o)
	return o
}

func (b *builder) takeMediaType(o *operation) {
	switch mediaType := o.documented.MediaType; {
	case mediaType == "" || o.documented.Method == http.MethodGet || o.documented.Method == http.MethodDelete:
	case !document.IsJSON(mediaType):
		b.fail(o.block.Range, "%s takes %q, and only JSON bodies are generated. Write this type by hand.", o.documented, mediaType)
	case !strings.HasPrefix(mediaType, "application/json") && !strings.Contains(mediaType, "*"):
		o.ContentType = mediaType
	}
}

func (b *builder) missing(block *mapping.Operation) {
	for _, path := range slices.Sorted(maps.Keys(b.document.Unread)) {
		if document.Shape(path) == document.Shape(wire.Route(block.Route).Path()) {
			b.flaw = fmt.Errorf("%s: %w", path, b.document.Unread[path])
			return
		}
	}
	var shapes []string
	for _, o := range b.document.Operations {
		shapes = append(shapes, document.Shape(o.String()))
	}
	advice := cmp.Or(suggest.Closest(document.Shape(block.Route), shapes), " If the API has dropped it, remove the block.")
	b.fail(block.Range, "The document has no operation %q.%s", block.Route, advice)
}

// schema reads the top of a body or an answer.
func (b *builder) schema(o operation, ref document.Ref) *document.Schema {
	s := ref.Resolve()
	if s.Err != nil {
		b.flaw = cmp.Or(b.flaw, fmt.Errorf("%s: %w", o.documented, s.Err))
	}
	if len(s.Properties) > maxAttributes {
		b.flaw = cmp.Or(b.flaw, fmt.Errorf("%s: an object has more than %d properties", o.documented, maxAttributes))
		return &document.Schema{}
	}
	return s
}

// body returns the object that an operation sends, or nil if there is no operation.
func (b *builder) body(o operation) *document.Schema {
	if o.documented == nil {
		return nil
	}
	return inside(b.schema(o, o.documented.Body), o.Wrap)
}

// inside returns the schema within an envelope. A document may describe the object and leave the envelope out.
func inside(s *document.Schema, envelope string) *document.Schema {
	for _, key := range wire.Path(envelope).Keys() {
		if inner := s.At(key); inner != nil && (len(inner.Properties) > 0 || inner.Kind == document.Array || len(s.Properties) == 1) {
			s = inner
		}
	}
	return s
}

// items returns the schema of the items in a list's answer.
func (b *builder) items(o operation) *document.Schema {
	list := inside(b.schema(o, o.documented.Answer), o.Unwrap)
	for _, p := range list.Properties {
		if inner := p.Schema.Resolve(); list.Kind != document.Array && inner.Kind == document.Array {
			list = inner
		}
	}
	if list.Kind == document.Object && o.Unwrap == "" {
		return list // the document describes one item in the place of the list
	}
	return b.schema(o, list.Items)
}

// parameter returns what the document says of a placeholder. Those of the path are paired by position.
func (o operation) parameter(name string) (document.Parameter, bool) {
	route := wire.Route(o.Route)
	i := slices.Index(route.Params(), name)
	if i < 0 {
		return document.Parameter{}, false
	}
	if inPath := document.Placeholders(o.documented.Path); i < len(inPath) {
		return o.documented.Parameter("path", inPath[i]), true
	}
	for _, p := range o.documented.Parameters {
		if p.In == "query" && strings.Contains(o.Route, p.Name+"={"+name+"}") {
			return p, true
		}
	}
	return document.Parameter{}, true
}

// constants returns the paths, within the object, of what the operations always send.
func constants(operations ...operation) (paths []string) {
	for _, o := range operations {
		for path := range o.Fixed {
			paths = append(paths, strings.TrimPrefix(path, o.Wrap+"."))
		}
	}
	return paths
}
