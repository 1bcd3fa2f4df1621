package install

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const executablePrefix = "terraform-provider-"

// pkg is one version of a provider for this platform: a directory, or a zip file.
type pkg struct {
	provider addr.Provider // with the host that it is filed under
	version  *version.Version
	path     string
	packed   bool
}

// executable returns the provider's program in a directory.
func executable(dir string, p addr.Provider) (string, error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		rest, found := strings.CutPrefix(entry.Name(), executablePrefix+p.Type)
		if found && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Join(dir, entry.Name()), nil
		}
	}
	return "", errorf("Failed to load plugin schemas", "%s holds no executable for %s. Its name must be %s%s, with or without a suffix such as _v1.0.0.",
		dir, p.ForDisplay(), executablePrefix, p.Type)
}

// unpacked returns the real directory that holds a package's files.
func (f *Finder) unpacked(p *pkg) (string, error) {
	path, err := filepath.EvalSymlinks(p.path)
	if err != nil || !p.packed {
		return path, err
	}
	dir, err := f.cachedFor("zip", path)
	if err != nil || isDir(dir) {
		return dir, err
	}
	archive, err := zip.OpenReader(path)
	if err == nil {
		defer archive.Close()
		err = copyPackage(dir, archive, p.provider)
	}
	if err != nil && !isDir(dir) { // else another process was first
		return "", fmt.Errorf("cannot unpack %s: %w", p.path, err)
	}
	return dir, nil
}

// copyPackage makes dir appear whole or not at all.
func copyPackage(dir string, files fs.FS, p addr.Provider) error {
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".partial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	copied := filepath.Join(staging, "package")
	if err := os.CopyFS(copied, files); err != nil {
		return err
	}
	// An archive made on Windows marks nothing as executable.
	if program, err := executable(copied, p); err == nil {
		if err := os.Chmod(program, 0o755); err != nil {
			return err
		}
	}
	return os.Rename(copied, dir)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// matching returns the first package that has the locked version and one of its checksums. It is
// nil if none has that version, and an error if those that have it are different.
func (f *Finder) matching(candidates []*pkg, locked *lock, summary string) (*pkg, error) {
	var mismatch error
	for _, p := range candidates {
		if !p.version.Equal(locked.version) {
			continue
		}
		ok, err := f.hasChecksum(p, locked.hashes)
		if ok || err != nil {
			return p, err
		}
		if mismatch == nil {
			mismatch = errorf(summary, "%s matches none of the checksums that %s has for %s %s. It has changed, or they are for other platforms. "+
				"If you trust it, remove the provider's block from that file and run `plumb init`. A provider that you keep rebuilding is easier to give as -provider %s=PATH.",
				p.path, lockFile, p.provider.ForDisplay(), p.version, p.provider.Type)
		}
	}
	return nil, mismatch
}

func (f *Finder) hasChecksum(p *pkg, sums []string) (bool, error) {
	if len(sums) == 0 {
		return true, nil
	}
	sum, err := f.hash(p)
	if found := slices.Contains(sums, sum); found || err != nil || !p.packed {
		return found, err
	}
	archive, err := os.Open(p.path)
	if err != nil {
		return false, err
	}
	defer archive.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, archive)
	return slices.Contains(sums, fmt.Sprintf("zh:%x", digest.Sum(nil))), err
}
