package funcs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A directory is where relative paths start.
type directory string

func fileFunctions(dir directory) library {
	functions := library{
		"abspath":  transform("path", dir.absolute),
		"basename": transform("path", infallible(filepath.Base)),
		"dirname":  transform("path", infallible(filepath.Dir)),
		"file":     transform("path", dir.readText),
		"filebase64": transform("path", func(path string) (string, error) {
			content, err := dir.read(path)
			return toBase64(content), err
		}),
		"fileexists": define(cty.Bool, dir.exists, text("path")),
		"fileset":    define(cty.Set(cty.String), dir.glob, text("path"), text("pattern")),
		"pathexpand": transform("path", expandHome),
	}
	for name, d := range digests {
		functions["file"+name] = transform("path", func(path string) (string, error) {
			file, _, err := dir.open(path)
			if err != nil {
				return "", err
			}
			defer file.Close()
			return d.of(file)
		})
	}
	return functions
}

func expandHome(path string) (string, error) {
	rest, found := strings.CutPrefix(path, "~")
	if !found {
		return path, nil
	}
	if rest != "" && rest[0] != '/' && rest[0] != '\\' {
		return "", refuse(wholeCall, "only your own home directory can be expanded: write ~/ or a full path")
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

func (dir directory) join(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Clean(filepath.Join(string(dir), path))
}

func (dir directory) absolute(path string) (string, error) {
	path, err := filepath.Abs(dir.join(path))
	return filepath.ToSlash(path), err
}

// stat finds a regular file. Reading a device or a pipe might never end.
func (dir directory) stat(path string) (full string, size int64, err error) {
	if full, err = expandHome(path); err != nil {
		return "", 0, err
	}
	full = dir.join(full)
	info, err := os.Stat(full)
	switch {
	case err != nil:
		return "", 0, err
	case info.IsDir():
		return "", 0, fmt.Errorf("%q is a directory, not a file", path)
	case !info.Mode().IsRegular():
		return full, 0, fmt.Errorf("%q is a device, a pipe or a socket, not a file", path)
	}
	return full, info.Size(), nil
}

func (dir directory) exists(args []cty.Value) (cty.Value, error) {
	_, _, err := dir.stat(args[0].AsString())
	if errors.Is(err, fs.ErrNotExist) {
		return cty.False, nil
	}
	return cty.True, err
}

func (dir directory) open(path string) (*os.File, int64, error) {
	full, size, err := dir.stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, fmt.Errorf("there is no file at %q; functions read files before anything is applied, so take a file that a resource writes from that resource's attributes", path)
	}
	if err != nil && full != os.DevNull {
		return nil, 0, err
	}
	file, err := os.Open(full)
	return file, size, err
}

// read blames the path, the first argument of every function that reads a whole file.
func (dir directory) read(path string) ([]byte, error) {
	file, size, err := dir.open(path)
	if err != nil {
		return nil, function.NewArgError(0, err)
	}
	defer file.Close()
	if size > maxText {
		return nil, refuse(0, "the file is larger than the limit of %d MiB", maxText>>20)
	}
	return io.ReadAll(io.LimitReader(file, maxText))
}

func (dir directory) readText(path string) (string, error) {
	content, err := dir.read(path)
	if err == nil && !utf8.Valid(content) {
		err = fmt.Errorf("%q is not UTF-8 text; save it as UTF-8, or read it with filebase64", path)
	}
	return string(content), err
}
