package install

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const queryFailed = "Failed to query available provider packages"

// Installed is a provider that Init made ready.
type Installed struct {
	Provider addr.Provider
	Version  string // empty for an override
	Source   string // the package's path, or the override
	Reused   bool   // it was installed already
}

// Init links providers into the data directory and records them in the lock file, so that
// Terraform and OpenTofu can run there too. pluginDirs, if any, take the place of the mirrors.
// Locked versions stay, unless upgrade is set. After an error the lock file is as it was.
func (f *Finder) Init(needs map[addr.Provider]version.Constraints, pluginDirs []string, upgrade bool) ([]Installed, hcl.Diagnostics) {
	merged := map[addr.Provider]version.Constraints{}
	for p, versions := range needs {
		if p != addr.Builtin {
			merged[addr.Canonical(p)] = append(merged[addr.Canonical(p)], versions...)
		}
	}
	if len(merged) == 0 {
		return nil, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	in, err := f.newInstaller(pluginDirs, upgrade)
	if err != nil {
		return nil, hcl.Diagnostics{diagnostic(err)}
	}
	before := in.locks.render()

	var installed []Installed
	var diags hcl.Diagnostics
	for _, p := range sortedProviders(merged) {
		wanted := newConstraints(merged[p])
		if _, asked := needs[p]; !asked {
			p = aliases(p)[1]
		}
		if result, err := in.provide(p, wanted); err != nil {
			diags = append(diags, diagnostic(err))
		} else {
			installed = append(installed, result)
		}
	}
	if diags.HasErrors() {
		return installed, diags
	}
	// The CLIs refuse to run while any locked provider is absent, even one that nothing needs.
	for p, entry := range in.locks.entries {
		if _, needed := merged[addr.Canonical(p)]; !needed && !isDir(f.installed().place(p, entry.version)) {
			delete(in.locks.entries, p)
		}
	}
	if after := in.locks.render(); !bytes.Equal(before, after) {
		if err := f.writeLocks(after); err != nil {
			diags = append(diags, diagnostic(err))
		}
	}
	return installed, diags
}

// installer is one run of Init.
type installer struct {
	*Finder
	sources settings
	locks   *locks
	upgrade bool
	// Whether the lock file is new, and whether it has anything at OpenTofu's host.
	fresh, forOpenTofu bool
}

func (f *Finder) newInstaller(pluginDirs []string, upgrade bool) (*installer, error) {
	s, err := f.settings()
	if err != nil {
		return nil, err
	}
	in := &installer{Finder: f, sources: *s, upgrade: upgrade}
	if len(pluginDirs) > 0 {
		in.sources = settings{}
	}
	for _, dir := range pluginDirs {
		if !isDir(f.resolve(dir)) {
			return nil, errorf(queryFailed, "-plugin-dir names %s, which is not a directory.", dir)
		}
		in.sources.mirrors = append(in.sources.mirrors, mirror{dir: f.resolve(dir)})
	}
	if in.locks, err = f.readLocks(); err != nil {
		return nil, err
	}
	in.fresh = len(in.locks.entries) == 0
	in.forOpenTofu = slices.ContainsFunc(sortedProviders(in.locks.entries), func(p addr.Provider) bool { return p.Hostname == openTofuHost })
	return in, nil
}

func (in *installer) provide(p addr.Provider, wanted constraints) (Installed, error) {
	switch given, err := in.unmanaged(p); {
	case err != nil:
		return Installed{}, err
	case given != nil:
		return Installed{Provider: p, Source: given.source}, nil
	}
	var results []Installed
	for _, address := range in.addresses(p, wanted) {
		result, err := in.install(address, wanted)
		if err != nil {
			return Installed{}, err
		}
		results = append(results, result)
	}
	results[0].Provider = p
	return results[0], nil
}

// addresses says under which hosts to install. Each CLI looks only under its own, so a new lock
// file serves both where the mirrors do; one that exists keeps to the hosts that it has.
func (in *installer) addresses(p addr.Provider, wanted constraints) []addr.Provider {
	if held := in.locks.holders(p); len(held) > 0 {
		return held
	}
	return slices.DeleteFunc(aliases(p), func(alias addr.Provider) bool {
		if alias == p || alias.Hostname != openTofuHost || in.forOpenTofu {
			return false
		}
		own := newest(search(alias, in.sources.mirrors...), wanted)
		return !in.fresh || own == nil || own.provider != alias
	})
}

func (in *installer) install(p addr.Provider, wanted constraints) (Installed, error) {
	found, err := in.pick(p, wanted)
	if err != nil {
		return Installed{}, err
	}
	dir, err := in.unpacked(found)
	if err != nil {
		return Installed{}, err
	}
	if _, err := executable(dir, p); err != nil {
		return Installed{}, errorf("Failed to install provider", "%s", diagnostic(err).Detail)
	}
	sum, err := in.hash(found)
	if err != nil {
		return Installed{}, err
	}
	place := in.installed().place(p, found.version)
	current, _ := filepath.EvalSymlinks(place)
	if current != dir {
		if err := put(place, dir, found); err != nil {
			return Installed{}, err
		}
	}
	entry := &lock{version: found.version, constraints: wanted.String(), hashes: []string{sum}}
	if old := in.locks.entries[p]; old != nil && old.version.Equal(found.version) {
		entry.hashes = append(entry.hashes, old.hashes...)
	}
	in.locks.entries[p] = entry
	return Installed{Version: found.version.String(), Source: found.path, Reused: current == dir}, nil
}

// pick chooses the package for one address.
func (in *installer) pick(p addr.Provider, wanted constraints) (*pkg, error) {
	offered, present := search(p, in.sources.mirrors...), search(p, in.installed())
	locked := in.locks.entries[p]
	if locked == nil || in.upgrade {
		found := cmp.Or(newest(offered, wanted), newest(present, wanted))
		if found == nil {
			return nil, in.sources.notFound(queryFailed, p, wanted.String())
		}
		if locked == nil || !found.version.Equal(locked.version) {
			return found, nil
		}
	} else if !wanted.allow(locked.version) {
		return nil, errorf(queryFailed, "%s", conflict(p, locked, wanted))
	}
	// A package under the other CLI's host is the last resort: the two may be different builds.
	candidates := slices.Concat(present, offered)
	own := slices.DeleteFunc(slices.Clone(candidates), func(c *pkg) bool { return c.provider != p })
	found, err := in.matching(append(own, candidates...), locked, "Failed to install provider")
	if found == nil && err == nil {
		err = in.sources.notFound(queryFailed, p, locked.describe())
	}
	return found, err
}

// put links a directory into place. It copies what came from an archive, since the cache may be
// emptied, and where links are not allowed.
func put(place, dir string, from *pkg) error {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(place), 0o755), os.RemoveAll(place)); err != nil {
		return err
	}
	if !from.packed && os.Symlink(dir, place) == nil {
		return nil
	}
	return copyPackage(place, os.DirFS(dir), from.provider)
}
