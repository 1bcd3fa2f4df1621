package document

import (
	"encoding/json"
	"iter"
	"math"
	"strconv"
	"strings"
)

type nodeKind uint8

const (
	nullNode nodeKind = iota
	stringNode
	numberNode
	boolNode
	listNode
	mapNode
)

// node is a value in a JSON or YAML file. Its methods accept nil and any kind, and answer with zero
// where the value is not what they ask for. That is how most flaws of a document are passed over.
type node struct {
	kind   nodeKind
	text   string
	items  []*node
	keys   []string // in the file's order
	fields map[string]*node
	file   string // against which a $ref here is resolved
}

// set adds a key to a map. Of two with one name, the later counts.
func (n *node) set(key string, value *node) {
	if n.fields == nil {
		n.fields = map[string]*node{}
	}
	if n.fields[key] == nil {
		n.keys = append(n.keys, key)
	}
	n.fields[key] = value
}

func (n *node) is(kind nodeKind) bool { return n != nil && n.kind == kind }

func (n *node) get(path ...string) *node {
	for _, key := range path {
		if n == nil {
			return nil
		}
		n = n.fields[key]
	}
	return n
}

func (n *node) entries() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		if n == nil {
			return
		}
		for _, key := range n.keys {
			if !yield(key, n.fields[key]) {
				return
			}
		}
	}
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) string() string {
	if n == nil {
		return ""
	}
	return n.text
}

// strings reads a list of texts, or one text as a list of one.
func (n *node) strings() (texts []string) {
	if n.is(stringNode) {
		return []string{n.text}
	}
	for _, item := range n.list() {
		texts = append(texts, item.text)
	}
	return texts
}

func (n *node) isTrue() bool { return strings.EqualFold(n.string(), "true") }

func (n *node) number() *float64 {
	f, err := strconv.ParseFloat(n.string(), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return &f
}

// count reads a length. Zero stands for none, and for one too large to be meant as a limit.
func (n *node) count() int {
	if f := n.number(); f != nil && *f > 0 && *f < math.MaxInt32 {
		return int(*f)
	}
	return 0
}

// maxValueNodes bounds a default or an example, which YAML's aliases can make endless.
const maxValueNodes = 200

// value returns what encoding/json would decode, with json.Number. It is nil for one that is too large.
func (n *node) value() any {
	budget := maxValueNodes
	v := n.valueWithin(&budget)
	if budget < 0 {
		return nil
	}
	return v
}

func (n *node) valueWithin(budget *int) any {
	*budget--
	if n == nil || *budget < 0 {
		return nil
	}
	switch n.kind {
	case stringNode:
		return n.text
	case numberNode:
		return json.Number(n.text)
	case boolNode:
		return n.isTrue()
	case listNode:
		list := []any{}
		for _, item := range n.items[:min(len(n.items), maxValueNodes)] {
			list = append(list, item.valueWithin(budget))
		}
		return list
	case mapNode:
		object := map[string]any{}
		for _, key := range n.keys[:min(len(n.keys), maxValueNodes)] {
			object[key] = n.fields[key].valueWithin(budget)
		}
		return object
	}
	return nil
}
