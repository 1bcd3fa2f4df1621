package driver

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/config"
)

// writeConfig puts the job's files on the disk, and takes any other out of the root module.
func (s *session) writeConfig() error {
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		name := entry.Name()
		wanted := s.job.Config.Files[name] != nil || slices.Contains(s.job.Config.Shadowed, name)
		if !wanted && !entry.IsDir() && config.IsFile(name) {
			err = errors.Join(err, s.swap(filepath.Join(s.Dir, name), nil))
		}
	}
	for name, file := range s.job.Config.Files {
		if path := filepath.Join(s.Dir, name); s.owns(filepath.Dir(path)) {
			err = errors.Join(err, s.swap(path, append([]byte{}, file.Bytes...)))
		}
	}
	return err
}

// owns reports whether a directory is the workspace's own. A module elsewhere may be the author's source.
func (c CLI) owns(dir string) bool {
	root, badRoot := filepath.EvalSymlinks(c.Dir)
	dir, badDir := filepath.EvalSymlinks(dir)
	relative, apart := filepath.Rel(root, dir)
	return errors.Join(badRoot, badDir, apart) == nil && filepath.IsLocal(relative)
}

// swap gives a file other content, or none, until restoreConfig.
func (s *session) swap(path string, content []byte) error {
	original, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case (content == nil) == (original == nil) && bytes.Equal(original, content):
		return nil
	}
	s.originals[path] = original
	return replace(path, content)
}

func (s *session) restoreConfig() (err error) {
	for path, content := range s.originals {
		err = errors.Join(err, replace(path, content))
	}
	return err
}

// replace removes the file first, so as not to write through a symbolic link.
func replace(path string, content []byte) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if content == nil {
		return nil
	}
	return os.WriteFile(path, content, 0o600)
}
