package document

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxBytes is for a document and all the files that it refers to.
	maxBytes = 128 << 20
	maxHops  = 100
)

// files reads a document's files, each once. They are named by slash-separated paths from dir.
type files struct {
	dir     string
	content map[string][]byte
	parsed  map[string]parsedFile
	size    int64
}

// errNoFile has the same words on each system, as they go into a generated file.
var errNoFile = errors.New("there is no such file")

type parsedFile struct {
	root *node
	err  error
}

func (f *files) open(name string) (*node, error) {
	file, known := f.parsed[name]
	if !known {
		file.root, file.err = f.read(name)
		if pathErr, ok := errors.AsType[*fs.PathError](file.err); ok {
			file.err = pathErr.Err // the caller names the file, and without this machine's directories
		}
		f.parsed[name] = file
	}
	return file.root, file.err
}

func (f *files) read(name string) (*node, error) {
	location := filepath.Join(f.dir, filepath.FromSlash(name))
	info, err := os.Stat(location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errNoFile
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case f.size+info.Size() > maxBytes:
		return nil, fmt.Errorf("a document and its files may have at most %d MiB", maxBytes>>20)
	}
	content, err := os.ReadFile(location)
	if err != nil {
		return nil, err
	}
	f.size += info.Size()
	root, err := parse(name, content)
	if err != nil {
		return nil, err
	}
	// The first file is the one that the user has named.
	if len(f.content) > 0 && !describesAPI(root) {
		return nil, errors.New("the file has more than schemas and other parts of an API's description, so it is neither used nor copied")
	}
	f.content[name] = content
	return root, nil
}

// follow returns what a node stands for: itself, unless it has a $ref.
func (f *files) follow(n *node) (*node, error) {
	for range maxHops {
		if !n.get("$ref").is(stringNode) {
			return n, nil
		}
		target, err := f.target(n)
		if err != nil {
			return nil, err
		}
		n = target
	}
	return nil, fmt.Errorf("the $ref %q leads back to itself", n.get("$ref").string())
}

// target returns the node that the $ref in n names.
func (f *files) target(n *node) (*node, error) {
	ref := n.get("$ref").string()
	name, pointer, _ := strings.Cut(ref, "#")
	file := n.file
	if name != "" {
		if err := checkLocal(unescape(name)); err != nil {
			return nil, fmt.Errorf("the $ref %q is not followed, as %w", ref, err)
		}
		file = path.Join(path.Dir(n.file), unescape(name))
	}
	root, err := f.open(file)
	if err != nil {
		return nil, fmt.Errorf("the $ref %q cannot be read: %w", ref, err)
	}
	// Some documents leave a % in a name as it is.
	for _, spelling := range []string{unescape(pointer), pointer} {
		if found := point(root, spelling); found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("the $ref %q leads nowhere", ref)
}

// checkLocal keeps a document from fetching anything, and from opening files that no description is kept in.
func checkLocal(name string) error {
	isHidden := func(part string) bool { return part != "." && part != ".." && strings.HasPrefix(part, ".") }
	switch {
	case strings.ContainsAny(name, `:\`) || path.IsAbs(name):
		return errors.New("Plumb fetches nothing; save the file beside the document, and refer to it by a relative path") //nolint:staticcheck // a name
	case slices.ContainsFunc(strings.Split(name, "/"), isHidden):
		return errors.New("its path is hidden")
	case !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name))):
		return errors.New("the file's name does not end in .json, .yaml or .yml")
	}
	return nil
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// point follows a JSON pointer.
func point(n *node, pointer string) *node {
	if pointer == "" || pointer == "/" {
		return n
	}
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.list()) {
			n = n.items[index]
		} else {
			n = n.get(pointerEscapes.Replace(step))
		}
	}
	return n
}
