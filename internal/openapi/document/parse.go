package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxMergedKeys bounds what YAML's << copies in one file.
const maxMergedKeys = 2_000_000

// parse reads JSON or YAML, whatever the file is called.
func parse(file string, content []byte) (*node, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("it is not text; if it is compressed, unpack it first")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		return parseYAML(file, content)
	}
	root, err := parseJSON(file, content)
	if err == nil {
		return root, nil
	}
	// YAML's flow style starts with a brace too, and allows a comma at the end.
	if root, yamlErr := parseYAML(file, content); yamlErr == nil {
		return root, nil
	}
	return nil, err
}

func parseJSON(file string, content []byte) (*node, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(content), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, err := readJSON(file, decoder)
	if err == nil {
		if _, end := decoder.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more text after the document's closing brace")
		}
	}
	if err != nil {
		offset := decoder.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset, err = syntax.ByteOffset, syntax.Err
		}
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(content[:min(int(offset), len(content))], []byte("\n")), err)
	}
	return root, nil
}

func readJSON(file string, decoder *jsontext.Decoder) (*node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return &node{kind: stringNode, text: token.String()}, nil
	case '0':
		return &node{kind: numberNode, text: token.String()}, nil
	case 't', 'f':
		return &node{kind: boolNode, text: token.String()}, nil
	case '[':
		list := &node{kind: listNode}
		for decoder.PeekKind() != ']' {
			item, err := readJSON(file, decoder)
			if err != nil {
				return nil, err
			}
			list.items = append(list.items, item)
		}
		_, err := decoder.ReadToken()
		return list, err
	case '{':
		object := &node{kind: mapNode, file: file}
		for decoder.PeekKind() != '}' {
			key, err := readJSON(file, decoder)
			if err != nil {
				return nil, err
			}
			value, err := readJSON(file, decoder)
			if err != nil {
				return nil, err
			}
			object.set(key.text, value)
		}
		_, err := decoder.ReadToken()
		return object, err
	}
	return &node{}, nil
}

func parseYAML(file string, content []byte) (*node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return nil, errors.New("it is empty")
	}
	c := yamlConverter{file: file, anchors: map[*yaml.Node]*node{}}
	converted := c.convert(root.Content[0])
	if c.merged > maxMergedKeys {
		return nil, fmt.Errorf("its << keys copy more than %d entries", maxMergedKeys)
	}
	return converted, nil
}

// yamlConverter gives an alias the node of its anchor and no copy, so that aliases cannot multiply the work.
type yamlConverter struct {
	file    string
	anchors map[*yaml.Node]*node
	merged  int
}

func (c *yamlConverter) convert(from *yaml.Node) *node {
	if from.Kind == yaml.AliasNode {
		from = from.Alias
	}
	if known := c.anchors[from]; known != nil {
		return known
	}
	n := &node{file: c.file}
	if from.Anchor != "" {
		c.anchors[from] = n
	}
	switch from.Kind {
	case yaml.SequenceNode:
		n.kind = listNode
		for _, item := range from.Content {
			n.items = append(n.items, c.convert(item))
		}
	case yaml.MappingNode:
		n.kind = mapNode
		for i := 0; i+1 < len(from.Content); i += 2 {
			if key, value := from.Content[i], c.convert(from.Content[i+1]); key.ShortTag() == "!!merge" {
				c.merge(n, value)
			} else {
				n.set(c.convert(key).text, value)
			}
		}
	default:
		n.kind, n.text = scalar(from)
	}
	return n
}

func (c *yamlConverter) merge(into, from *node) {
	for _, source := range append([]*node{from}, from.items...) {
		c.merged += 1 + len(source.keys)
		if c.merged > maxMergedKeys {
			return
		}
		for key, value := range source.entries() {
			if into.get(key) == nil {
				into.set(key, value)
			}
		}
	}
}

// scalar keeps as text what JSON has no spelling for, such as a date or 0x1F.
func scalar(from *yaml.Node) (nodeKind, string) {
	switch tag := from.ShortTag(); {
	case tag == "!!null":
		return nullNode, ""
	case tag == "!!bool":
		return boolNode, from.Value
	case (tag == "!!int" || tag == "!!float") && isJSONNumber(from.Value):
		return numberNode, from.Value
	}
	return stringNode, from.Value
}

func isJSONNumber(text string) bool {
	return json.Valid([]byte(text)) && jsontext.Value(text).Kind() == '0'
}
