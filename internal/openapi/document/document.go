// Package document reads Swagger 2, OpenAPI 3.0 and OpenAPI 3.1 into one small model.
//
// It validates nothing. What has the wrong shape is taken as not said, and a $ref is followed only
// when its schema is asked for, so a flaw costs only what needs the flawed part.
package document

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// Document is an API as its publisher describes it.
type Document struct {
	Title string
	// BasePath is the path of the first server, such as /api/v1. Its host is not kept: only users say where the API is.
	BasePath   string
	Operations []*Operation
	Schemes    []Scheme
	// Unread has the paths whose operations could not be read, with the reason.
	Unread map[string]error

	file    string
	files   *files
	byName  map[string]*Operation
	schemas map[*node]*Schema
}

var validPath = regexp.MustCompile(`^/([^{}?#\pC]|\{[^{}/?#\pC]+\})*$`)

// Read reads the document in a file.
func Read(file string) (*Document, error) {
	return readFrom(&files{dir: filepath.Dir(file), content: map[string][]byte{}, parsed: map[string]parsedFile{}}, file)
}

// AsCopied returns the document as it reads from a copy of its [Document.Files], which lacks those that cannot be used.
func (d *Document) AsCopied() *Document {
	d.Files()
	copied := &files{parsed: maps.Clone(d.files.parsed)}
	for name, file := range copied.parsed {
		if file.err != nil {
			copied.parsed[name] = parsedFile{err: errNoFile}
		}
	}
	if len(copied.parsed) == len(d.files.content) {
		return d
	}
	same, _ := readFrom(copied, d.file) // it has been read without an error before
	return same
}

func readFrom(files *files, file string) (*Document, error) {
	d := &Document{file: file, files: files, Unread: map[string]error{}, byName: map[string]*Operation{}, schemas: map[*node]*Schema{}}
	root, err := d.files.open(filepath.Base(file))
	if err == nil {
		err = checkVersion(root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	d.Title, d.BasePath = root.get("info", "title").string(), basePath(root)
	d.readSchemes(root)
	paths, err := d.files.follow(root.get("paths"))
	if err != nil {
		return nil, fmt.Errorf("%s: paths: %w", file, err)
	}
	for path, item := range paths.entries() {
		if validPath.MatchString(path) {
			d.readPath(root, path, item)
		} else if !strings.HasPrefix(path, "x-") {
			d.Unread[path] = errors.New("a path must start with a slash, close each brace, and have no query, fragment or control character")
		}
	}
	return d, nil
}

// Operation returns the operation of this method and path, or nil. The path's parameters may have any names.
func (d *Document) Operation(method, path string) *Operation {
	return cmp.Or(d.byName[method+" "+path], d.byName[method+" "+Shape(path)])
}

// Files returns the document's file and all that it refers to, by slash-separated paths from its directory.
func (d *Document) Files() map[string][]byte {
	seen := map[*node]bool{}
	var queue []*node
	for _, file := range d.files.parsed {
		queue = append(queue, file.root)
	}
	for len(queue) > 0 {
		n := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if n == nil || n.kind < listNode || seen[n] {
			continue
		}
		seen[n] = true
		if n.get("$ref").is(stringNode) {
			target, _ := d.files.target(n) // a flaw is reported by what needs the part
			queue = append(queue, target)
		}
		queue = append(queue, n.items...)
		for _, value := range n.entries() {
			queue = append(queue, value)
		}
	}
	return d.files.content
}

func checkVersion(root *node) error {
	switch version := cmp.Or(root.get("openapi").string(), root.get("swagger").string()); {
	case version == "":
		return errors.New(`it is not an OpenAPI document, which has the key "openapi" or "swagger" at its top`)
	case !strings.HasPrefix(version, "2") && !strings.HasPrefix(version, "3"):
		return fmt.Errorf("its version is %q, and Plumb reads Swagger 2 and OpenAPI 3", version)
	}
	return nil
}

func basePath(root *node) string {
	path := root.get("basePath").string()
	if servers := root.get("servers").list(); len(servers) > 0 {
		address := servers[0].get("url").string()
		for name, variable := range servers[0].get("variables").entries() {
			address = strings.ReplaceAll(address, "{"+name+"}", variable.get("default").string())
		}
		if parsed, err := url.Parse(address); err == nil {
			path = parsed.Path
		}
	}
	if !strings.HasPrefix(path, "/") || strings.ContainsAny(path, "{}") {
		return ""
	}
	return strings.TrimRight(path, "/")
}
