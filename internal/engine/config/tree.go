package config

import (
	"errors"
	"os"
	"path"
	"path/filepath"
)

// tree is where files come from. Its paths have slashes, and start at the root module unless they are absolute.
type tree interface {
	// resolve follows the symbolic links in a directory's path.
	resolve(dir string) (string, error)
	// list returns the names of a directory's files, in order.
	list(dir string) ([]string, error)
	read(name string) ([]byte, error)
}

// linkFile is the entry of Config.Files that records where a linked directory leads, so that a
// snapshot can follow the link too.
func linkFile(dir string) string { return path.Join(dir, ".link") }

// disk is the absolute path of the root module, free of links.
type disk string

func openDisk(dir string) (disk, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return disk(dir), err
}

func (d disk) path(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(string(d), name)
}

func (d disk) resolve(dir string) (string, error) {
	target, err := filepath.EvalSymlinks(d.path(dir))
	if err != nil || target == d.path(dir) {
		return dir, err
	}
	target, err = filepath.Rel(string(d), target)
	return filepath.ToSlash(target), err
}

func (d disk) list(dir string) ([]string, error) {
	entries, err := os.ReadDir(d.path(dir))
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, entry.Name())
		}
	}
	return files, err
}

func (d disk) read(name string) ([]byte, error) {
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(d.path(name)); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return ReadFile(d.path(name))
}

// snapshot is a copy of Config.Files. A directory that it lacks had no configuration files.
type snapshot struct {
	files map[string][]byte
	dirs  map[string][]string
}

func openSnapshot(files map[string][]byte) snapshot {
	dirs := map[string][]string{}
	for _, name := range names(files) {
		dirs[path.Dir(name)] = append(dirs[path.Dir(name)], path.Base(name))
	}
	return snapshot{files, dirs}
}

func (s snapshot) resolve(dir string) (string, error) {
	if target, linked := s.files[linkFile(dir)]; linked {
		return string(target), nil
	}
	return dir, nil
}

func (s snapshot) list(dir string) ([]string, error) { return s.dirs[dir], nil }

func (s snapshot) read(name string) ([]byte, error) { return s.files[name], nil }

// cause returns an error without the absolute path that the file system puts in it.
func cause(err error) error {
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}
