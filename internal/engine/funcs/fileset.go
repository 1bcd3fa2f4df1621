package funcs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
)

func (dir directory) glob(args []cty.Value) (cty.Value, error) {
	start := filepath.Clean(args[0].AsString())
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Join(start, args[1].AsString())))
	tree := &rationedTree{FS: os.DirFS(dir.join(base))}
	// Only ^ negates a class in Terraform.
	matches, err := doublestar.Glob(tree, strings.ReplaceAll(pattern, "[!", `[\!`))
	if err != nil {
		return cty.NilVal, fmt.Errorf("cannot search for %q: %w", args[1].AsString(), err)
	}
	if tree.listed > maxDirectories {
		return cty.NilVal, refuse(wholeCall, "the search passed the limit of %d directories; narrow the pattern, or look for a loop of symbolic links", maxDirectories)
	}
	var files []cty.Value
	for _, match := range matches {
		path := filepath.Join(base, match)
		info, err := os.Stat(dir.join(path))
		if err != nil {
			return cty.NilVal, err
		}
		if !info.Mode().IsRegular() {
			continue
		}
		if path, err = filepath.Rel(start, path); err != nil {
			return cty.NilVal, err
		}
		files = append(files, cty.StringVal(filepath.ToSlash(path)))
	}
	if len(files) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(files), nil
}

// A rationedTree has only empty directories once too many have been listed.
type rationedTree struct {
	fs.FS
	listed int
}

func (t *rationedTree) ReadDir(name string) ([]fs.DirEntry, error) {
	if t.listed++; t.listed > maxDirectories {
		return nil, nil
	}
	return fs.ReadDir(t.FS, name)
}

// Stat keeps fs.Stat from opening the file, which blocks on a pipe.
func (t *rationedTree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(t.FS, name) }
