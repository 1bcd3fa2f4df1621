package install

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/plumb-tf/plumb/internal/filestamp"
)

// cacheDir returns the directory of the lasting cache, or "" if there is none.
func (f *Finder) cacheDir() string {
	if f.options.CacheDir != "" {
		return f.resolve(f.options.CacheDir)
	}
	user, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(user, "plumb")
}

// ReusedSchema reports whether a provider's schema has come from the cache. See [Options.ReuseSchemas].
func (f *Finder) ReusedSchema() bool { return f.schemas.Reused() }

// cached returns the path in the cache of what the key names. Its directory exists.
func (f *Finder) cached(kind string, key ...string) (string, error) {
	name := fmt.Sprintf("%s-%.16x", kind, sha256.Sum256(fmt.Appendf(nil, "%q", key)))
	if kind == "build" && runtime.GOOS == "windows" {
		name += ".exe"
	}
	if dir := f.cacheDir(); dir != "" && os.MkdirAll(dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(dir, name+usedSuffix), nil, 0o600)
		dropUnused(dir)
		return filepath.Join(dir, name), nil
	}
	var err error
	if f.scratch == "" {
		f.scratch, err = os.MkdirTemp("", "plumb")
	}
	return filepath.Join(f.scratch, name), err
}

// An empty file beside each entry tells when it was last used. The entry's own times must stay, as they are part of other keys.
const usedSuffix, longestUnused = ".used", 5 * 24 * time.Hour

// dropUnused keeps the cache from growing with every project and release that a user has tried.
func dropUnused(dir string) {
	markers, _ := fs.Glob(os.DirFS(dir), "*"+usedSuffix)
	for _, name := range markers {
		marker := filepath.Join(dir, name)
		if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) > longestUnused {
			// The entry takes its marker's name first, so that no package is ever found half removed.
			_ = os.Remove(marker)
			_ = os.Rename(strings.TrimSuffix(marker, usedSuffix), marker)
			_ = os.RemoveAll(marker)
		}
	}
}

// cachedFor is cached for something derived from a file or tree, and changes when that does.
func (f *Finder) cachedFor(kind, root string) (string, error) {
	var key []string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		stamp, err := filestamp.Of(path)
		key = append(key, fmt.Sprint(path, stamp))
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
