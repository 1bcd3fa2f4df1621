package document

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Operation is one method on one path.
type Operation struct {
	Method, Path         string
	Summary, Description string
	Deprecated           bool
	Parameters           []Parameter // but for the body
	Body                 Ref         // zero if the request has no JSON body
	MediaType            string      // of the body, JSON or not; empty if there is none
	Answer               Ref         // zero if the document describes no JSON answer
	Accepted             bool        // it may answer 202, and go on working
	Creates              bool        // it may answer 201
	Err                  error       // why a part of it could not be read
}

// Parameter is an input that is not in the body.
type Parameter struct {
	Name, In, Description string
	Required              bool
	Schema                Ref
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Parameter returns the parameter of this place and name. Many documents do not declare those of a path, so
// of one that is not declared, it returns only the name.
func (o *Operation) Parameter(in, name string) Parameter {
	for _, p := range o.Parameters {
		if p.In == in && p.Name == name {
			return p
		}
	}
	return Parameter{Name: name}
}

// Placeholder finds a parameter in a path, with its name as the first group.
var Placeholder = regexp.MustCompile(`\{([^{}/]+)\}`)

// Placeholders returns the names of the parameters in a path.
func Placeholders(path string) (names []string) {
	for _, match := range Placeholder.FindAllStringSubmatch(path, -1) {
		names = append(names, match[1])
	}
	return names
}

// Shape returns a path without the names of its parameters.
func Shape(path string) string { return Placeholder.ReplaceAllString(path, "{}") }

// IsJSON reports whether a media type is JSON, or allows it.
func IsJSON(mediaType string) bool {
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";")
	return strings.HasSuffix(strings.TrimSpace(mediaType), "json") || mediaType == "*/*"
}

const form = "application/x-www-form-urlencoded"

func (d *Document) readPath(root *node, path string, item *node) {
	item, err := d.files.follow(item)
	if err != nil {
		d.Unread[path] = err
	}
	for _, method := range []string{"get", "post", "put", "patch", "delete"} {
		if !item.get(method).is(mapNode) {
			continue
		}
		o := &Operation{Method: strings.ToUpper(method), Path: path}
		n := d.followFor(o, item.get(method))
		o.Summary, o.Deprecated = n.get("summary").string(), n.get("deprecated").isTrue()
		o.Description = cmp.Or(n.get("description").string(), item.get("description").string())
		for _, parameter := range slices.Concat(n.get("parameters").list(), item.get("parameters").list()) {
			d.readParameter(o, d.followFor(o, parameter), cmp.Or(n.get("consumes"), root.get("consumes")).strings())
		}
		if content := d.followFor(o, n.get("requestBody")).get("content"); content != nil {
			o.MediaType = preferJSON(content.keys)
			if IsJSON(o.MediaType) {
				o.Body = d.ref(content.get(o.MediaType, "schema"))
			}
		}
		o.fixVersion()
		d.readAnswer(o, n.get("responses"))
		if d.byName[o.String()] == nil {
			d.Operations, d.byName[o.String()] = append(d.Operations, o), o
			d.byName[Shape(o.String())] = cmp.Or(d.byName[Shape(o.String())], o)
		}
	}
}

// fixVersion writes the API's version into a path that starts like /{apiVersion}. It is no part of an object's address.
func (o *Operation) fixVersion() {
	for _, p := range o.Parameters {
		if p.In != "path" || !strings.Contains(strings.ToLower(p.Name), "version") || !strings.HasPrefix(strings.TrimPrefix(o.Path, "/api"), "/{"+p.Name+"}/") {
			continue
		}
		schema := p.Schema.Resolve()
		for _, v := range append([]any{schema.Default}, schema.Enum...) {
			if version, isText := v.(string); isText && version != "" && url.PathEscape(version) == version {
				o.Path = strings.Replace(o.Path, "{"+p.Name+"}", version, 1)
				return
			}
		}
	}
}

// followFor follows a $ref that an operation needs, and records a failure there.
func (d *Document) followFor(o *Operation, n *node) *node {
	n, err := d.files.follow(n)
	o.Err = cmp.Or(o.Err, err)
	return n
}

func (d *Document) readParameter(o *Operation, n *node, consumes []string) {
	p := Parameter{
		Name: n.get("name").string(), In: n.get("in").string(), Description: n.get("description").string(),
		Required: n.get("required").isTrue(), Schema: d.ref(cmp.Or(n.get("schema"), n)), // Swagger 2 has the type on the parameter
	}
	switch {
	case p.In == "body" && o.MediaType == "":
		o.MediaType = cmp.Or(preferJSON(consumes), "application/json")
		if IsJSON(o.MediaType) {
			o.Body = p.Schema
		}
	case p.In == "formData":
		o.MediaType = form
	case p.In != "body" && p.Name != "" && p.In != "" && o.Parameter(p.In, p.Name).In == "":
		o.Parameters = append(o.Parameters, p)
	}
}

// readAnswer takes the first answer of success that has a schema.
func (d *Document) readAnswer(o *Operation, responses *node) {
	o.Creates, o.Accepted = responses.get("201") != nil, responses.get("202") != nil
	statuses := []string{"200", "201", "202", "203", "2XX", "2xx"}
	if responses != nil && len(responses.keys) == 1 {
		statuses = append(statuses, "default") // beside others, it describes errors
	}
	for _, status := range statuses {
		response := d.followFor(o, responses.get(status))
		schema := response.get("schema")
		if response.get("properties") != nil {
			schema = response // a $ref to a schema, where one to a response belongs
		}
		if content := response.get("content"); content != nil && IsJSON(preferJSON(content.keys)) {
			schema = content.get(preferJSON(content.keys), "schema")
		}
		if schema != nil {
			o.Answer = d.ref(schema)
			return
		}
	}
}

// preferJSON picks the media type to use. A JSON Patch is a list of edits, and not the object.
func preferJSON(mediaTypes []string) string {
	if len(mediaTypes) == 0 {
		return ""
	}
	rank := func(mediaType string) int {
		switch {
		case mediaType == "application/json":
			return 0
		case IsJSON(mediaType) && !strings.Contains(mediaType, "json-patch"):
			return 1
		}
		return 2
	}
	return slices.MinFunc(mediaTypes, func(a, b string) int { return rank(a) - rank(b) })
}
