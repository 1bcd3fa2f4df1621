package draft

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

var (
	// holders are what APIs call the field that has the object or the list.
	holders = []string{"data", "result", "results", "items", "item", "value", "values", "records", "entries", "response", "payload"}
	// besides are the fields of an envelope that are about the request.
	besides = []string{"meta", "links", "included", "errors", "messages", "message", "success", "ok", "status", "code", "request_id", "warnings", "action", "actions", "next_actions"}
)

// overlap counts the properties that two objects share by name.
func overlap(a, b *document.Schema) (shared int) {
	names := map[string]bool{}
	for _, p := range a.Properties {
		names[model.Snake(p.Name)] = true
	}
	for _, p := range b.Properties {
		if names[model.Snake(p.Name)] {
			shared++
		}
	}
	return shared
}

// findUnwrap returns the field of an answer that holds the object, if the answer is an envelope.
func findUnwrap(answer *document.Schema, noun string) string {
	if answer.At("id") != nil || answer.At("name") != nil {
		return ""
	}
	content := slices.DeleteFunc(slices.Clone(answer.Properties), func(p document.Property) bool {
		return slices.Contains(besides, model.Snake(p.Name)) && model.Snake(p.Name) != noun
	})
	// Among many other objects, one that is called like a holder is just one more.
	objects := slices.DeleteFunc(slices.Clone(content), func(p document.Property) bool { return !isObject(p.Schema.Resolve()) })
	for _, p := range objects {
		if name := model.Snake(p.Name); len(content) == 1 || name == noun || slices.Contains(holders, name) && len(objects) <= 3 {
			return p.Name
		}
	}
	return ""
}

// object returns the schema of the object in an operation's answer.
func object(o *document.Operation) *document.Schema {
	return within(o.Answer.Resolve(), findUnwrap(o.Answer.Resolve(), ""))
}

func isObject(s *document.Schema) bool { return s != nil && len(s.Properties) > 0 }

func within(s *document.Schema, envelope string) *document.Schema {
	if envelope == "" {
		return s
	}
	return s.At(envelope)
}

// findWrap returns the field of a request's body that holds the object, if the body is an envelope.
func findWrap(o *document.Operation, noun, unwrap string) string {
	body := o.Body.Resolve()
	if len(body.Properties) != 1 {
		return ""
	}
	only := body.Properties[0]
	if name := model.Snake(only.Name); len(only.Schema.Resolve().Properties) > 0 && (name == noun || only.Name == unwrap || slices.Contains(holders, name)) {
		return only.Name
	}
	return ""
}

// list is where an answer has its items.
type list struct {
	unwrap string
	items  *document.Schema
}

// findList returns the list that an operation answers with, or nil.
func (dr *drafter) findList(o *document.Operation, noun string) *list {
	if dr.describedAsItem[o] {
		return &list{items: o.Answer.Resolve()}
	}
	return findListIn(o.Answer.Resolve(), noun, nil)
}

func findListIn(answer *document.Schema, noun string, at []string) *list {
	if answer.Kind == document.Array {
		return &list{model.Path(at...), answer.Items.Resolve()}
	}
	if answer.At("id") != nil {
		return nil
	}
	var arrays []document.Property
	others := 0
	for _, p := range answer.Properties {
		name, inner := model.Snake(p.Name), p.Schema.Resolve()
		isNamed := gosource.Singular(name) == noun || slices.Contains(holders, name)
		switch {
		case inner.Kind == document.Array && isNamed:
			return findListIn(inner, noun, append(at, p.Name))
		case inner.Kind == document.Object && isNamed && len(at) == 0:
			return findListIn(inner, noun, append(at, p.Name))
		case slices.Contains(besides, name) || aboutPaging.MatchString(name):
		case inner.Kind == document.Array:
			arrays = append(arrays, p)
		default:
			others++
		}
	}
	if len(arrays) != 1 || others > 1 {
		return nil
	}
	return findListIn(arrays[0].Schema.Resolve(), noun, append(at, arrays[0].Name))
}

// isJSONAPI reports whether an object has the form of JSON:API, with its own fields in attributes.
func isJSONAPI(object *document.Schema) bool {
	attributes := object.At("attributes")
	return attributes != nil && len(attributes.Properties) > 0 && object.At("type") != nil && len(object.Properties) <= 6
}
