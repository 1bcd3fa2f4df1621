package document

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
)

// read reads the file api/main.yaml, given its text and, after that, other files as in a txtar archive.
func read(t testing.TB, text string) (*Document, error) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte("-- api/main.yaml --\n"+text)), dir); err != nil {
		t.Skip(err)
	}
	return Read(filepath.Join(dir, "api", "main.yaml"))
}

func mustRead(t *testing.T, text string) *Document {
	t.Helper()
	d, err := read(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// answering returns a document whose one operation answers with the schema. Definitions may follow.
func answering(schema, rest string) string {
	return "openapi: 3.1.0\npaths: {/a: {get: {responses: {200: {content: {application/json: {schema: " + schema + "}}}}}}}\n" + rest
}

// show spells a schema to a depth. A required property has an exclamation mark.
func show(s *Schema, depth int) string {
	if s.Err != nil {
		return s.Err.Error()
	}
	text := string(s.Kind)
	if len(s.Enum) > 0 {
		text += fmt.Sprint(s.Enum)
	}
	if depth == 0 {
		return text
	}
	if s.Kind == Array {
		return "[" + show(s.Items.Resolve(), depth-1) + "]"
	}
	var parts []string
	for _, p := range s.Properties {
		parts = append(parts, p.Name+map[bool]string{true: "!"}[p.Required]+strings.Join(append([]string{""}, p.Variants...), "@")+":"+show(p.Schema.Resolve(), depth-1))
	}
	if parts != nil {
		return "{" + strings.Join(parts, " ") + "}"
	}
	return text
}

const swagger = `{"swagger": "2.0", "basePath": "/v1/", "consumes": ["text/plain", "application/json"],
"securityDefinitions": {"k": {"type": "apiKey", "in": "header", "name": "K"}},
"paths": {"/a/{id}": {"parameters": [{"name": "id", "in": "path", "type": "integer"}], "put": {
  "parameters": [{"in": "body", "name": "b", "schema": {"$ref": "#/definitions/A"}}],
  "responses": {"202": {"$ref": "#/responses/A"}}}}},
"responses": {"A": {"schema": {"$ref": "#/definitions/A"}}},
"definitions": {"A": {"required": ["é"], "properties": {"é": {"type": "string", "x-nullable": true}}}}}`

const openAPI = `openapi: 3.0.3
servers: [{url: "https://{host}/{version}", variables: {host: {default: a.invalid}, version: {default: v1}}}]
paths:
  /a/{id}:
    put:
      parameters: [{name: id, in: path, schema: {type: integer}}]
      requestBody: &a {content: {application/json: {schema: {$ref: "#/components/schemas/A"}}}}
      responses: {202: {<<: *a}}
components:
  securitySchemes: {k: {type: apiKey, in: header, name: K}}
  schemas: {A: {required: [é], properties: {é: {type: string, nullable: true}}}}
`

func TestEachVersionAndEncodingReadsAlike(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swagger)
	for name, text := range map[string]string{
		"2.0": swagger, "3.0": openAPI, "UTF-16": utf16, "BOM": "\ufeff" + swagger, "CRLF": "\ufeff" + strings.ReplaceAll(openAPI, "\n", "\r\n"),
		"3.1":            strings.NewReplacer("3.0.3", "3.1", "type: string, nullable: true", `type: [string, "null"]`).Replace(openAPI),
		"repeated key":   strings.Replace(swagger, `"basePath"`, `"basePath": "/v0", "basePath"`, 1),
		"trailing comma": strings.Replace(swagger, `"K"}`, `"K",}`, 1),
	} {
		file := filepath.Join(t.TempDir(), "my api")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		d, err := Read(file)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		o := d.Operation("PUT", "/a/{any}")
		got := fmt.Sprintf("%s %v %s %s %s %v %v", d.BasePath, d.Schemes, o.Parameter("path", "id").Schema.Resolve().Kind,
			show(o.Body.Resolve(), 1), o.Answer.Resolve().Name, o.Accepted, o.Body.Resolve().At("é").Nullable)
		if want := "/v1 [{k  api_key header K}] integer {é!:string} A true true"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestSchemas(t *testing.T) {
	const definitions = `d:
  Node: {properties: {next: {$ref: "#/d/Node"}}}
  Loop: {$ref: "#/d/Loop"}
  a/b: {type: Int}
  Pet: {discriminator: {propertyName: kind, mapping: {c: "#/d/Cat", d: "#/d/Dog"}}, required: [kind], properties: {kind: {type: string}},
        oneOf: [$ref: "#/d/Cat", $ref: "#/d/Dog"]}
  Cat: {allOf: [$ref: "#/d/Pet", properties: {lives: {type: integer}}]}
  Dog: {allOf: [$ref: "#/d/Pet", properties: {bark: {type: boolean}}]}
-- shared/x y.json --
{"A": {"$ref": "#/B"}, "B": {"type": "boolean"}}
-- .secret/config.json --
{"type": "string"}
`
	for schema, want := range map[string]string{
		`{allOf: [{properties: {a: {type: string}}}, {required: [a], properties: {a: {enum: [x]}, b: {}}}]}`:               "{a!:string[x] b:}",
		`{anyOf: [{required: [a, b], properties: {a: {enum: [x]}, b: {}}}, {required: [a], properties: {a: {const: y}}}]}`: "{a!:string[x y] b@x:}",
		`{oneOf: [{properties: {a: {type: string}}}, {properties: {a: {type: array}}}]}`:                                   "{a:}",
		`{anyOf: [{type: integer}, {type: "null"}]}`:                                                                       "integer",
		`{oneOf: [{type: integer}, {enum: [auto]}]}`:                                                                       "string",
		`{properties: {a: {type: string, required: true}, b: 5}, required: 7, enum: 3}`:                                    "{a!:string b:}",
		`{items: {$ref: "#/d/a~1b"}}`:                                                                                      "[integer]",
		`{anyOf: [{properties: {t: {const: x}, a: {}}}, {properties: {t: {const: y}}}]}`:                                   "{t!:string[x y] a@x:}",
		`{$ref: "#/d/Node"}`:                     "{next:{next:object}}",
		`{$ref: "#/d/Loop"}`:                     "",
		`{$ref: "#/d/Cat"}`:                      "{kind!:string lives:integer}",
		`{$ref: "#/d/Pet"}`:                      "{kind!:string lives@c:integer bark@d:boolean}",
		`{$ref: "../shared/x%20y.json#/A"}`:      "boolean",
		`{$ref: "#/d/Absent"}`:                   `the $ref "#/d/Absent" leads nowhere`,
		`{$ref: "absent.yaml"}`:                  `the $ref "absent.yaml" cannot be read`,
		`{$ref: "https://a.invalid/x.json"}`:     `the $ref "https://a.invalid/x.json" is not followed, as Plumb fetches nothing`,
		`{$ref: "/x.json"}`:                      `the $ref "/x.json" is not followed`,
		`{$ref: "../.secret/config.json#/type"}`: `the $ref "../.secret/config.json#/type" is not followed, as its path is hidden`,
	} {
		got := show(mustRead(t, answering(schema, definitions)).Operations[0].Answer.Resolve(), 2)
		if got != want && (!strings.HasPrefix(want, "the $ref") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s:\n got %s\nwant %s", schema, got, want)
		}
	}
}

func TestFilesAreThoseThatAreReferredTo(t *testing.T) {
	d := mustRead(t, answering(`{properties: {a: {$ref: b.yaml}}}`, "-- api/b.yaml --\nitems: {$ref: ../c.yml}\n-- c.yml --\n{}\n-- api/unused.yaml --\n{}"))
	if got := slices.Sorted(maps.Keys(d.Files())); !slices.Equal(got, []string{"../c.yml", "b.yaml", "main.yaml"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyPartsOfADescriptionAreCopied(t *testing.T) {
	for content, isPart := range map[string]bool{
		`{type: string, x-note: 1}`: true,
		`{components: {schemas: {A: {properties: {a: {type: string}}}, B: {}}}}`: true,
		`[{name: page, in: query}]`:                           true,
		`{get: {responses: {204: {}}}, summary: Things}`:      true,
		`&loop {a: *loop}`:                                    true,
		`{type: service_account, private_key: hunter2}`:       false,
		`{A: {type: string}, auths: {host: {auth: hunter2}}}`: false,
		`{db: {properties: {password: hunter2}}}`:             false,
		`[hunter2]`: false,
	} {
		for _, file := range []string{"beside.yaml", "../above.yaml"} {
			d := mustRead(t, answering("{$ref: "+file+"}", "-- "+path.Join("api", file)+" --\n"+content))
			if err := d.Operations[0].Answer.Resolve().Err; (err == nil) != isPart || (d.Files()[file] != nil) != isPart {
				t.Errorf("%s in %s: the error is %v, and it is copied: %t", content, file, err, d.Files()[file] != nil)
			}
		}
	}
}

func TestAFlawCostsOnlyItsPart(t *testing.T) {
	d := mustRead(t, `swagger: "2.0"
paths:
  /good: {get: {}, post: 7}
  /{apiVersion}/fixed: {get: {parameters: [{name: apiVersion, in: path, enum: [v4, v4beta]}]}}
  /bad: {get: {parameters: [$ref: "#/absent"]}}
  /lost: {$ref: "#/absent"}
  /open{: {get: {}}`)
	if got := fmt.Sprint(d.Operations, d.Operations[0].Err, d.Operations[2].Err != nil, len(d.Unread)); got != "[GET /good GET /v4/fixed GET /bad] <nil> true 2" {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "it is empty",
		"\x1f\x8b\x08\x00":                    "unpack it first",
		"<html>":                              "not an OpenAPI document",
		"swagger: '1.2'":                      `its version is "1.2"`,
		"{\n\"openapi\": \"3.0.0\",\n\"a\": ": "line 4",
		"openapi: 3.0.0\na: b: c":             "line 2",
		strings.Repeat(`{"a":`, 100_000):      "depth",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "main.yaml") {
			t.Errorf("%.40q: got %.200v, want %s", text, err, want)
		}
	}
}

// Written out, each of these would have 2^60 parts.
func TestDoublingEnds(t *testing.T) {
	for _, level := range []string{
		"l%d: &l%[1]d {allOf: [*l%d, *l%[2]d], example: [*l%[2]d, *l%[2]d]}\n",
		`l%d: {oneOf: [$ref: "#/l%d", $ref: "#/l%[2]d"]}` + "\n",
		`l%d: {allOf: [$ref: "#/l%d", $ref: "#/l%[2]d"]}` + "\n",
		`l%d: {anyOf: [$ref: "#/l%d", {allOf: [$ref: "#/l%[2]d", properties: {a: {enum: [x]}}]}]}` + "\n",
	} {
		definitions := "l0: &l0 {properties: {a: {enum: [x]}}}\n"
		for i := range 60 {
			definitions += fmt.Sprintf(level, i+1, i)
		}
		d := mustRead(t, answering(`{$ref: "#/l60"}`, definitions))
		if got := show(d.Operations[0].Answer.Resolve(), 1); !strings.HasPrefix(got, "{a:string") || len(d.Files()) != 1 {
			t.Errorf("%s: got %.80s", level, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(swagger)
	f.Add(openAPI)
	f.Add(answering(`&a {allOf: [*a, {items: *a, <<: *a}], default: *a}`, ""))
	f.Fuzz(func(t *testing.T, text string) {
		d, err := read(t, text)
		if err != nil {
			return
		}
		d.Files()
		for _, o := range d.Operations {
			show(o.Body.Resolve(), 3)
			show(o.Answer.Resolve(), 3)
			if d.Operation(o.Method, o.Path) != o {
				t.Errorf("%s is not found by its name", o)
			}
		}
	})
}

func TestAUnionWithinItselfIsFound(t *testing.T) {
	const definitions = `d:
  Leaf: {properties: {text: {type: string}}}
  All: {properties: {of: {items: {anyOf: [$ref: "#/d/Leaf", $ref: "#/d/All", $ref: "#/d/Any"]}}}}
  Any: {properties: {first: {$ref: "#/d/Leaf"}, of: {items: {anyOf: [$ref: "#/d/Any", $ref: "#/d/All", $ref: "#/d/Leaf"]}}}}
`
	rule := mustRead(t, answering(`{anyOf: [$ref: "#/d/Leaf", $ref: "#/d/All", $ref: "#/d/Any"]}`, definitions)).Operations[0].Answer.Resolve()
	if !rule.At("of").Items.Resolve().Is(rule) {
		t.Error("the same variants are taken for another union")
	}
	if rule.At("first").Is(rule) {
		t.Error("one variant is taken for the union")
	}
}
