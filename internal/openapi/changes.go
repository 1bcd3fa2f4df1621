package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/plumb-tf/plumb/internal/openapi/draft"
	"github.com/plumb-tf/plumb/internal/openapi/generate"
)

// Change is a generated file that is not as it should be.
type Change struct {
	Path    string // slash-separated, from the provider's directory
	Content []byte // nil if the file is left over
	IsNew   bool
}

// Changes are what brings a provider's generated files up to date.
type Changes struct {
	Files  []Change
	Report Report
	// HadSource is whether any Go had been generated before.
	HadSource bool

	dir string
}

// Changes generates the provider, and compares the result with the files in its directory. It writes nothing.
func (p *Project) Changes() (*Changes, error) {
	m, err := p.Model()
	if err != nil {
		return nil, err
	}
	wanted, err := generate.Go(m)
	if err != nil {
		return nil, err
	}
	c := &Changes{dir: p.Dir, Report: p.report(m, draft.New(p.Document, p.Mapping.Provider))}
	wanted[reportFile] = c.Report.markdown()
	if err := errors.Join(c.compareMarked(wanted), c.compareExamples(generate.Examples(m))); err != nil {
		return nil, err
	}
	return c, nil
}

// read returns nil for a file that does not exist.
func (c *Changes) read(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(c.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return withUnixLines(content), err
}

func (c *Changes) compare(name string, found, wanted []byte) {
	if !bytes.Equal(found, wanted) {
		c.Files = append(c.Files, Change{Path: name, Content: wanted, IsNew: found == nil})
	}
}

// compareMarked is for the files whose first line says that they are generated.
func (c *Changes) compareMarked(wanted map[string][]byte) error {
	names, err := fs.Glob(os.DirFS(c.dir), "*_gen.go")
	if err != nil {
		return err
	}
	for _, name := range sortedSet(slices.AppendSeq(names, maps.Keys(wanted))) {
		found, err := c.read(name)
		isSource := bytes.HasPrefix(found, []byte(generate.Header))
		switch {
		case err != nil:
			return err
		case len(found) == 0 && wanted[name] != nil, isSource, bytes.HasPrefix(found, []byte(reportHeader)):
			c.compare(name, found, wanted[name])
		case wanted[name] != nil:
			return fmt.Errorf("%s is to be generated, and the file of that name does not start as a generated one does. Rename or delete it; nothing was written", name)
		}
		c.HadSource = c.HadSource || isSource
	}
	return nil
}

func (c *Changes) compareExamples(wanted map[string][]byte) error {
	oldSums, err := c.read(sumsFile)
	if err != nil {
		return err
	}
	sums := decodeSums(oldSums)
	for _, name := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(sums)), maps.Keys(wanted))) {
		found, err := c.read(name)
		switch {
		case err != nil:
			return err
		case found == nil || sum(found) == sums[name]:
			c.compare(name, found, wanted[name])
		case !bytes.Equal(found, wanted[name]):
			delete(wanted, name)
		}
	}
	// An edit of an example is no reason for a check to fail, so its old line may stay.
	if newSums := encodeSums(wanted); len(c.Files) > 0 || !isSubset(decodeSums(newSums), sums) {
		c.compare(sumsFile, oldSums, newSums)
	}
	return nil
}

func isSubset(part, whole map[string]string) bool {
	for key, value := range part {
		if whole[key] != value {
			return false
		}
	}
	return true
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// ChangeSource reports whether any of the files is Go.
func (c *Changes) ChangeSource() bool {
	return slices.ContainsFunc(c.Files, func(f Change) bool { return strings.HasSuffix(f.Path, ".go") })
}

// Write makes the changes. Each file is replaced whole, and after a failure a second run completes the rest.
func (c *Changes) Write() error {
	for _, f := range c.Files {
		location := filepath.Join(c.dir, f.Path)
		if f.Content != nil {
			if err := cmp.Or(os.MkdirAll(filepath.Dir(location), 0o777), maybe.WriteFile(location, f.Content, 0o666)); err != nil {
				return err
			}
			continue
		}
		if err := os.Remove(location); err != nil {
			return err
		}
		if path.Dir(f.Path) != "." {
			_ = os.Remove(filepath.Dir(location)) // it fails, as it should, while the example has other files
		}
	}
	return nil
}
