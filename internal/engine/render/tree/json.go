package tree

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// AppendJSON appends the known part of n: an unknown is left out of an object, and null elsewhere.
func (n *Node) AppendJSON(b []byte) []byte {
	switch n.Kind {
	case Null, Unknown:
		return append(b, "null"...)
	case String:
		return appendString(b, n.Text)
	case Array, Object:
		return n.appendItems(b, (*Node).AppendJSON, func(item *Node) bool { return item.Kind == Unknown })
	}
	if strings.HasSuffix(n.Text, "Inf") { // JSON has no such number
		return appendString(b, n.Text)
	}
	return append(b, n.Text...)
}

// AppendUnknown appends the mask that is true where n is unknown.
func (n *Node) AppendUnknown(b []byte) []byte {
	if n.Kind < Array {
		return strconv.AppendBool(b, n.Kind == Unknown)
	}
	return n.appendItems(b, (*Node).AppendUnknown, func(item *Node) bool { return item.Kind < Array && item.Kind != Unknown })
}

// AppendSensitive appends the mask that is true where n is sensitive.
func (n *Node) AppendSensitive(b []byte) []byte {
	switch {
	case n.Sensitive || n.isPlain():
		return strconv.AppendBool(b, n.Sensitive)
	case n.Becomes == Array:
		return append(b, "[]"...)
	case n.Becomes == Object:
		return append(b, "{}"...)
	}
	return n.appendItems(b, (*Node).AppendSensitive, (*Node).isPlain)
}

func (n *Node) isPlain() bool { return !n.Sensitive && n.Kind < Array && n.Becomes == Null }

// appendItems appends an array, or an object without the members to omit.
func (n *Node) appendItems(b []byte, appendItem func(*Node, []byte) []byte, omit func(*Node) bool) []byte {
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	start := len(b)
	for i := range n.Items {
		if n.Kind == Object && omit(&n.Items[i]) {
			continue
		}
		if len(b) > start {
			b = append(b, ',')
		}
		if n.Kind == Object {
			b = append(appendString(b, n.Keys[i]), ':')
		}
		b = appendItem(&n.Items[i], b)
	}
	return append(b, brackets[1])
}

func appendString(b []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(text) // a string cannot fail
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}

// maxParsedDepth bounds the indentation of a document in a string, which grows with the square of its depth.
const maxParsedDepth = 100

// Parse returns the object or array that a string holds as JSON, or nil if it holds neither.
func Parse(text string) *Node {
	if text == "" || text[0] != '{' && text[0] != '[' || !json.Valid([]byte(text)) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var document any
	n := new(Node)
	if decoder.Decode(&document) != nil || !n.adopt(document, maxParsedDepth) {
		return nil
	}
	return n
}

func (n *Node) adopt(document any, depth int) bool {
	var items []any
	switch document := document.(type) {
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(document)
	case json.Number:
		n.Kind, n.Text = Number, document.String()
	case string:
		n.Kind, n.Text = String, document
	case []any:
		n.Kind, items = Array, document
	case map[string]any:
		n.Kind, n.Keys = Object, slices.Sorted(maps.Keys(document))
		for _, key := range n.Keys {
			items = append(items, document[key])
		}
	}
	n.Items = make([]Node, len(items))
	for i, item := range items {
		if depth == 0 || !n.Items[i].adopt(item, depth-1) {
			return false
		}
	}
	return true
}
