// Package install finds the providers that a configuration needs. It downloads nothing.
package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/client/schemacache"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Options says where to look. Relative paths start at Dir.
type Options struct {
	Dir       string   // the root module's directory, where providers run
	StartDir  string   // where the program started, before any -chdir; Dir if empty
	DataDir   string   // TF_DATA_DIR or .terraform if empty
	CacheDir  string   // for what is built, unpacked or hashed; in the user's cache if empty
	Environ   []string // this process's if nil
	Overrides []string // NAME=PATH, as given to -provider
	// ReuseSchemas takes a large provider's schema from the cache. It is for work that changes nothing,
	// and that is done again without it before a failure is reported.
	ReuseSchemas bool
}

// Finder finds providers. It is safe for concurrent use, and reads no file until it has to.
type Finder struct {
	options   Options
	overrides []*override
	running   map[addr.Provider]client.Running
	schemas   *schemacache.Cache

	mu        sync.Mutex
	settings  func() (*settings, error)
	factories map[string]client.Factory // by path, so that instances share their schema
	scratch   string                    // the cache, where there is no lasting one
	opened    string                    // the executable that was last asked for
	searched  bool
	warnings  hcl.Diagnostics
}

func errorf(summary, format string, args ...any) error {
	return &problem.Failure{Summary: summary, Detail: fmt.Sprintf(format, args...)}
}

func diagnostic(err error) *hcl.Diagnostic {
	return problem.Diagnose("Failed to install provider", err)[0]
}

// New returns a Finder, or an error if the overrides or TF_REATTACH_PROVIDERS are malformed.
func New(options Options) (*Finder, error) {
	f := &Finder{options: options, factories: map[string]client.Factory{}}
	var err error
	if f.options.Dir, err = filepath.Abs(f.options.Dir); err != nil {
		return nil, err
	}
	if f.options.Environ == nil {
		f.options.Environ = os.Environ()
	}
	f.options.DataDir = f.resolve(cmp.Or(f.options.DataDir, f.getenv("TF_DATA_DIR"), ".terraform"))
	f.schemas = &schemacache.Cache{Reuse: options.ReuseSchemas}
	if dir := f.cacheDir(); dir != "" {
		f.schemas.Dir = filepath.Join(dir, "schemas")
	}
	f.settings = sync.OnceValues(f.loadSettings)
	if f.overrides, err = parseOverrides(options.Overrides); err != nil {
		return nil, err
	}
	if f.running, err = parseRunning(f.getenv("TF_REATTACH_PROVIDERS")); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Finder) getenv(name string) string { return client.Getenv(f.options.Environ, name) }

func (f *Finder) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.options.Dir, path)
}

// Find returns a provider from the first of these that has it: -provider, TF_REATTACH_PROVIDERS,
// dev_overrides, the data directory, and the filesystem mirrors. The last two must meet the
// constraints, and match the lock file if it lists the provider.
func (f *Finder) Find(ctx context.Context, p addr.Provider, versions version.Constraints) (client.Factory, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	given, err := f.unmanaged(p)
	if err != nil {
		return nil, err
	}
	if given != nil {
		return given.open(ctx)
	}
	found, err := f.choose(p, newConstraints(versions))
	if err != nil {
		return nil, err
	}
	dir, err := f.unpacked(found)
	if err != nil {
		return nil, err
	}
	return f.openDir(dir, p)
}

func (f *Finder) choose(p addr.Provider, wanted constraints) (*pkg, error) {
	locks, err := f.readLocks()
	if err != nil {
		return nil, err
	}
	s, err := f.settings()
	if err != nil {
		return nil, err
	}
	held := locks.holders(p)
	if len(held) == 0 {
		if found := cmp.Or(newest(search(p, f.installed()), wanted), newest(search(p, s.mirrors...), wanted)); found != nil {
			return found, nil
		}
		return nil, s.notFound("Missing required provider", p, wanted.String(), f.installed())
	}
	locked := locks.entries[held[0]]
	if !wanted.allow(locked.version) {
		return nil, errorf("Inconsistent dependency lock file", "%s", conflict(p, locked, wanted))
	}
	found, err := f.matching(search(held[0], append([]mirror{f.installed()}, s.mirrors...)...), locked, "Required plugins are not installed")
	if found == nil && err == nil {
		err = s.notFound("Required plugins are not installed", p, locked.describe(), f.installed())
	}
	return found, err
}

// installed is the mirror that init fills.
func (f *Finder) installed() mirror {
	return mirror{dir: filepath.Join(f.options.DataDir, "providers")}
}

func (f *Finder) openDir(dir string, p addr.Provider) (client.Factory, error) {
	path, err := executable(dir, p)
	if err != nil {
		return nil, err
	}
	return f.binary(path, p.Type), nil
}

func (f *Finder) binary(path, name string) client.Factory {
	f.opened = path
	if f.factories[path] == nil {
		f.factories[path] = client.Binary(path, client.BinaryOptions{Dir: f.options.Dir, Environ: f.options.Environ, Name: name, Schemas: f.schemas})
	}
	return f.factories[path]
}

func (f *Finder) warn(summary, format string, args ...any) {
	detail := fmt.Sprintf(format, args...)
	if !slices.ContainsFunc(f.warnings, func(d *hcl.Diagnostic) bool { return d.Detail == detail }) {
		f.warnings = append(f.warnings, &hcl.Diagnostic{Severity: hcl.DiagWarning, Summary: summary, Detail: detail})
	}
}

// Warnings returns what the user should know about the providers. Call it once all are found.
func (f *Finder) Warnings() hcl.Diagnostics {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, o := range f.overrides {
		if f.searched && !o.used {
			f.warn("Unused provider override", "-provider %s=%s names no provider that was needed. NAME is the last part of a source address, or all of it.", o.name, o.path)
		}
	}
	return slices.Clone(f.warnings)
}

// Close removes the Finder's temporary files. Close the providers first.
func (f *Finder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = os.RemoveAll(f.scratch)
}
