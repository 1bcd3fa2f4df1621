package install

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/mod/sumdb/dirhash"
)

// cached returns the path in the cache of what the key names. Its directory exists.
func (f *Finder) cached(kind string, key ...string) (string, error) {
	name := fmt.Sprintf("%s-%.16x", kind, sha256.Sum256(fmt.Appendf(nil, "%q", key)))
	dir := f.options.CacheDir
	if user, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(user, "plumb")
	}
	if dir != "" && os.MkdirAll(f.resolve(dir), 0o700) == nil {
		return filepath.Join(f.resolve(dir), name), nil
	}
	var err error
	if f.scratch == "" {
		f.scratch, err = os.MkdirTemp("", "plumb")
	}
	return filepath.Join(f.scratch, name), err
}

// cachedFor is cached for something derived from a file or tree, and changes when that does.
func (f *Finder) cachedFor(kind, root string) (string, error) {
	var key []string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := os.Stat(path)
		if err == nil {
			key = append(key, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return f.cached(kind, key...)
}

// hash returns a package's h1 checksum. It is remembered, since a provider can be near a gigabyte
// and is checked by every command.
func (f *Finder) hash(p *pkg) (string, error) {
	dir, err := f.unpacked(p)
	if err != nil {
		return "", err
	}
	memo, err := f.cachedFor("h1", dir)
	if err != nil {
		return "", err
	}
	if sum, _ := os.ReadFile(memo); len(sum) > 0 {
		return string(sum), nil
	}
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err == nil {
		_ = maybe.WriteFile(memo, []byte(sum), 0o600)
	}
	return sum, err
}
