package corpus

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/plumb-tf/plumb/internal/command"
)

var (
	seed      = flag.Uint64("corpus.seed", 1, "of the random document")
	resources = flag.Int("corpus.resources", 80, "how many the random document has")
)

type object = map[string]any

// shapes draws documents and facts that make no sense together. One compilation serves all of a seed's resources.
type shapes struct{ *rand.Rand }

func pick[T any](g shapes, choices ...T) T { return choices[g.IntN(len(choices))] }

var fieldNames = []string{"id", "name", "type", "token", "count", "key", "items", "timeouts", "parent_id", "set"}

func (g shapes) schema(depth int) object {
	s := object{"type": pick(g, "string", "string", "integer", "number", "boolean", "object")}
	if depth > 0 && g.IntN(2) == 0 {
		s = pick(g, g.object(depth-1), object{"items": g.schema(depth - 1)}, object{"additionalProperties": g.schema(depth - 1)},
			object{pick(g, "oneOf", "allOf"): []any{g.object(depth - 1), g.object(depth - 1)}})
	}
	if g.IntN(2) == 0 {
		extra := pick(g, object{"readOnly": true}, object{"writeOnly": true}, object{"nullable": true}, object{"uniqueItems": true}, object{"deprecated": true},
			object{"enum": []any{"a", "b"}}, object{"enum": []any{1, 2}}, object{"minimum": 2}, object{"minLength": 2}, object{"format": "date-time"})
		for key, value := range extra {
			s[key] = value
		}
	}
	return s
}

func (g shapes) object(depth int) object {
	properties := object{}
	for range 1 + g.IntN(5) {
		properties[pick(g, fieldNames...)] = g.schema(depth)
	}
	return object{"properties": properties, "required": []string{pick(g, fieldNames...)}}
}

func (g shapes) document(resources int) object {
	paths := object{}
	for i := range resources {
		usual := g.object(3)
		answer := func(s object) object { return object{pick(g, "200", "202"): object{"schema": s}} }
		write := func() object {
			return object{"parameters": []any{object{"in": "body", "schema": pick(g, usual, usual, g.object(3))}}, "responses": answer(pick(g, usual, g.object(1)))}
		}
		collection := fmt.Sprint(pick(g, "", "/parents/{parent_id}"), "/things", i)
		item := object{"get": object{"responses": answer(pick(g, usual, usual, g.object(3), object{}))}, "delete": object{}, pick(g, "put", "patch", "x-none"): write()}
		paths[collection] = object{pick(g, "post", "post", "x-none"): write(), "get": object{"responses": answer(object{"items": usual})}}
		paths[collection+pick(g, "/{id}", "/{name}")] = item
	}
	return object{"swagger": "2.0", "paths": paths}
}

func (g shapes) facts(resources int) object {
	values := map[string][]any{
		"type": {"string", "integer"}, "read_as": {"a.b"}, "clear": {"null"}, "default": {"a", "", 1, true, []any{"a"}},
		"spelling": {[]any{"case"}, []any{"seconds", "suffix:/"}}, "additions": {[]any{"a"}}, "only_if": {object{"type": "a"}, object{"set": true}},
	}
	kinds := []string{"type", "read_as", "clear", "default", "spelling", "additions", "only_if",
		"required", "returned", "shown_once", "volatile", "unordered", "chosen", "if_changed", "immutable", "update_only"}
	all := object{}
	for i := range resources {
		attributes := object{}
		for _, name := range fieldNames {
			facts := object{}
			for range g.IntN(4) {
				kind := pick(g, kinds...)
				if facts[kind] = (object{"value": g.IntN(3) > 0}); values[kind] != nil {
					facts[kind] = object{"value": pick(g, values[kind]...)}
				}
			}
			attributes[name] = facts
		}
		all[fmt.Sprint("random_things", i)], all[fmt.Sprint("random_parent_things", i)] = object{"attributes": attributes}, object{"attributes": attributes}
	}
	return object{"version": 1, "resources": all}
}

// Whatever a document and the facts say, the library must accept the declarations that come of them.
func TestRandomDocument(t *testing.T) {
	t.Parallel()
	g, scratch := shapes{rand.New(rand.NewPCG(*seed, 0))}, provider{t, t.TempDir()}
	scratch.write("random.json", must(json.Marshal(g.document(*resources))))
	p := newProvider(t, filepath.Join(scratch.dir, "random.json"), "random")
	p.write("plumb.learned.json", must(json.Marshal(g.facts(*resources))))
	p.generate(command.Succeeded, command.GenerateOptions{AllowBreaking: true}, "rewritten")
	p.buildAndCheck()
}
