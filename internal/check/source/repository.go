package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

// Origin is the kind of place in which a block was found. An earlier one is likelier to work as it is written.
type Origin int

// The origins.
const (
	UserFile     Origin = iota // the file that the user named with -config
	MainExample                // examples/resources/TYPE/resource.tf, or its like for an ephemeral resource
	OtherExample               // any other .tf file
	Docs
	Test
	Generated // from the schema alone
)

// Found is a declaration with those that it may refer to.
type Found struct {
	Declaration // only its Address and File are set if there is an error
	Err         error
	Origin      Origin
	Scope       []Declaration // the nearest first: of its own text, and then of its directory, page or test file
}

// Repository is the files of a provider that hold HCL. Each is parsed when it is first needed. The zero
// value has none. It is safe for concurrent use.
type Repository struct {
	Examples string // the directory that is laid out as for terraform-plugin-docs; it may not exist
	IsRoot   bool   // the whole repository was given, and not just that directory
	// Warnings tell of the links that lead out of the repository, and are not followed.
	Warnings []string

	followed []string // the links to directories, each of which is followed once
	readable []string // the directories whose files examples may read
	files    []*file
	mentions map[finding.Subject][]*file
}

type file struct {
	path   string
	origin Origin
	parse  func() [][]Found // by text: a page or a test file has several
}

// IsRoot reports whether a directory is the top of a repository, and not a directory of examples.
func IsRoot(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	// A provider's Go packages may be called resources and provider too, but hold no configuration.
	mainExamples, _ := fs.Glob(os.DirFS(dir), "*resources/*/*resource.t*f*")
	if len(mainExamples) > 0 || has("provider/provider.tf") {
		return false
	}
	return slices.ContainsFunc([]string{"examples", "docs", "website", "go.mod", "main.go"}, has)
}

// Open lists the files of a repository, or of a directory of examples.
func Open(dir string) (*Repository, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("cannot read the examples: %w", err)
	}
	r := &Repository{Examples: dir, IsRoot: IsRoot(dir), readable: []string{dir, enclosingModule(dir)}, mentions: map[finding.Subject][]*file{}}
	if r.IsRoot {
		r.Examples = filepath.Join(dir, "examples")
	}
	if err := r.walk(dir, "."); err != nil {
		return nil, fmt.Errorf("cannot read the examples in %s: %w", dir, err)
	}
	return r, nil
}

// walk adds the files in a directory of the repository at root.
func (r *Repository) walk(root, dir string) error {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if r.IsRoot && errors.Is(err, fs.ErrPermission) && !strings.HasPrefix(dir, "example") {
		return nil // such as the data of a test server, which a container has written
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, broken := os.Stat(filepath.Join(root, name))
		switch {
		case broken != nil || !info.IsDir():
			err = cmp.Or(err, r.add(root, name))
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(skipped, entry.Name()):
		case entry.IsDir() || r.follows(root, name):
			err = cmp.Or(err, r.walk(root, name))
		}
	}
	return err
}

// follows reports whether to walk the directory that a link leads to.
func (r *Repository) follows(root, name string) bool {
	link := filepath.Join(resolved(filepath.Join(root, path.Dir(name))), path.Base(name))
	if !r.isInside(link) {
		if !r.IsRoot || strings.HasPrefix(name, "example") || strings.HasPrefix(name, "docs") || strings.HasPrefix(name, "website") {
			r.warnOfLink(filepath.Join(root, name))
		}
		return false
	}
	isLoop := slices.Contains(r.followed, link) || strings.HasPrefix(link, resolved(link)+string(filepath.Separator))
	r.followed = append(r.followed, link)
	return !isLoop
}

func (r *Repository) warnOfLink(link string) {
	r.Warnings = append(r.Warnings, link+" is not read, as it is a link to nothing, to a hidden place, or out of the repository. Copy what it leads to.")
}

// skipped are the directories that hold the code of others, or earlier reproducers.
var skipped = []string{"vendor", "node_modules", "cdktf", "plumb-findings"}

// enclosingModule returns the nearest directory with a go.mod at or above dir, or else dir.
func enclosingModule(dir string) string {
	dir, _ = filepath.Abs(dir)
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			return above
		}
	}
	return dir
}

// headers find the types in a file without parsing it, also where the HCL is in a Go string.
var headers = map[finding.Kind]*regexp.Regexp{
	finding.Resource:   regexp.MustCompile(`resource[ \t]+\\?"?(\w+_\w+)`),
	finding.DataSource: regexp.MustCompile(`data[ \t]+\\?"?(\w+_\w+)`),
	finding.Ephemeral:  regexp.MustCompile(`ephemeral[ \t]+\\?"?(\w+_\w+)`),
}

func (r *Repository) add(dir, name string) error {
	f := &file{path: filepath.Join(dir, filepath.FromSlash(name))}
	top, _, _ := strings.Cut(name, "/")
	switch extension := path.Ext(name); {
	case config.IsFile(name) && extension != ".json" && (!r.IsRoot || strings.HasPrefix(top, "example")):
		f.origin = OtherExample
	case slices.Contains([]string{".md", ".markdown", ".mdx"}, extension) && (top == "docs" || top == "website" || top == "README.md" && r.IsRoot):
		f.origin = Docs
	case strings.HasSuffix(name, "_test.go") && r.IsRoot:
		f.origin = Test
	default:
		return nil
	}
	if !r.isInside(f.path) && !strings.HasPrefix(path.Base(name), ".") {
		r.warnOfLink(f.path)
	}
	if _, err := os.Stat(strings.TrimSuffix(f.path, ".tf") + ".tofu"); err == nil || !r.holds(f.path) {
		return nil // as in OpenTofu, x.tofu is read in place of x.tf
	}
	text, err := config.ReadFile(f.path)
	if err != nil {
		return err
	}
	for kind, header := range headers {
		for _, match := range header.FindAllSubmatch(text, -1) {
			subject := finding.Subject{Kind: kind, Type: string(match[1])}
			if files := r.mentions[subject]; len(files) == 0 || files[len(files)-1] != f {
				r.mentions[subject] = append(files, f)
			}
		}
	}
	f.parse = sync.OnceValue(func() [][]Found { return r.read(f) })
	r.files = append(r.files, f)
	return nil
}

// holds reports whether a path leads to a plain file of the repository.
func (r *Repository) holds(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && r.isInside(name)
}

// isInside reports whether a path is in the repository, after any links. Hidden files do not count, as .git
// and .env may hold the credentials of whoever runs the check.
func (r *Repository) isInside(name string) bool {
	name = resolved(name)
	return slices.ContainsFunc(r.readable, func(dir string) bool {
		relative, err := filepath.Rel(resolved(dir), name)
		return err == nil && (relative == "." || !strings.Contains("/"+filepath.ToSlash(relative), "/."))
	})
}

// resolved returns an absolute path without links, or "" if there is no such file.
func resolved(name string) string {
	name, _ = filepath.Abs(name)
	name, _ = filepath.EvalSymlinks(name)
	return name
}

// read parses a file. It reads it again, so that the text of a large repository is not kept in memory.
func (r *Repository) read(f *file) (all [][]Found) {
	content, err := config.ReadFile(f.path)
	if err != nil {
		return [][]Found{{{Declaration: Declaration{File: f.path}, Err: err}}}
	}
	texts := []snippet{{1, string(content)}}
	switch f.origin {
	case Docs:
		texts = fenced(string(content))
	case Test:
		texts = goStrings(content)
	}
	for _, text := range texts {
		all = append(all, r.withoutOutsideFiles(parseEach(f.path, text)))
	}
	return all
}

// found returns the declarations of a file, each with its scope.
func (r *Repository) found(f *file) (all []Found) {
	var around []Declaration
	for _, other := range r.files {
		if other == f || f.origin == OtherExample && other.origin == f.origin && filepath.Dir(other.path) == filepath.Dir(f.path) {
			around = append(around, sound(slices.Concat(other.parse()...))...)
		}
	}
	for _, text := range f.parse() {
		scope := slices.Concat(sound(text), around)
		for _, d := range text {
			d.Origin, d.Scope = f.origin, scope
			all = append(all, d)
		}
	}
	return all
}

func sound(found []Found) (all []Declaration) {
	for _, d := range found {
		if d.Err == nil {
			all = append(all, d.Declaration)
		}
	}
	return all
}

// folder returns the directory of a subject's examples in the layout of terraform-plugin-docs.
func (r *Repository) folder(subject finding.Subject) string {
	return filepath.Join(r.Examples, subject.Kind.Folder(), subject.Type)
}

// InFolder returns all the declarations in the directory of a subject's examples, such as functions/NAME.
func (r *Repository) InFolder(subject finding.Subject) (all []Found) {
	for _, f := range r.files {
		if filepath.Dir(f.path) == r.folder(subject) {
			all = append(all, r.found(f)...)
		}
	}
	return all
}

// Blocks yields the blocks of a type: those of its main example, those of files that are named after it, the
// others, and last those of tests. A main example without such a block is an error.
func (r *Repository) Blocks(subject finding.Subject) iter.Seq[Found] {
	mainStem := filepath.Join(r.folder(subject), strings.TrimSuffix(subject.Kind.Folder(), "s"))
	_, noun, _ := strings.Cut(subject.Type, "_")
	rank := func(f *file) int {
		stem, _, _ := strings.Cut(filepath.Base(f.path), ".")
		own := filepath.Base(filepath.Dir(f.path)) == subject.Type || strings.HasSuffix("_"+strings.TrimSuffix(stem, "_test"), "_"+noun)
		switch {
		case f.origin == OtherExample && strings.TrimSuffix(f.path, filepath.Ext(f.path)) == mainStem:
			return 0
		case own && f.origin != Test:
			return 1
		case f.origin != Test:
			return 2
		case own:
			return 3
		}
		return 4
	}
	return func(yield func(Found) bool) {
		files := slices.Clone(r.mentions[subject])
		for _, f := range r.files {
			if strings.HasPrefix(f.path, mainStem+".t") && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
		slices.SortStableFunc(files, func(a, b *file) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.origin, b.origin)) })
		for _, f := range files {
			isMain := rank(f) == 0
			blocks := slices.DeleteFunc(r.found(f), func(d Found) bool {
				return !strings.HasPrefix(d.Address, subject.String()+".") && (d.Err == nil || !isMain)
			})
			if isMain && len(blocks) == 0 {
				blocks = []Found{{Declaration: Declaration{File: f.path}, Err: fmt.Errorf("%s has no block that begins: %s %q \"NAME\"", f.path, subject.Kind, subject.Type)}}
			}
			for _, d := range blocks {
				if isMain {
					d.Origin = MainExample
				}
				if !yield(d) {
					return
				}
			}
		}
	}
}

// All yields the sound declarations of some origins. Main examples count as OtherExample.
func (r *Repository) All(origins ...Origin) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		for _, f := range r.files {
			if !slices.Contains(origins, f.origin) {
				continue
			}
			for _, d := range sound(slices.Concat(f.parse()...)) {
				if !yield(d) {
					return
				}
			}
		}
	}
}
