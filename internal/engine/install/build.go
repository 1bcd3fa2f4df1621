package install

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"

	"github.com/plumb-tf/plumb/internal/client"
)

const buildFailed = "Failed to build provider"

// Open returns the provider at path: an executable, or a Go package by directory or import path.
func (f *Finder) Open(ctx context.Context, path string) (client.Factory, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.open(ctx, path, "")
}

// Executable returns the file of the provider that Open last returned.
func (f *Finder) Executable() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.opened
}

func (f *Finder) open(ctx context.Context, path, name string) (client.Factory, error) {
	dir, target := f.resolve(path), "."
	switch info, err := os.Stat(dir); {
	case err == nil && !info.IsDir():
		return f.binary(dir, name), nil
	case err != nil && (!strings.Contains(path, "/") || strings.HasPrefix(path, ".") || module.CheckImportPath(path) != nil):
		return nil, errorf("Missing required provider", "The provider %s is neither a file nor a Go package: %v.", path, err)
	case err != nil:
		dir, target = f.options.Dir, path
	}
	built, err := f.cached("build", dir, target)
	if err != nil {
		return nil, err
	}
	if f.factories[built] == nil {
		if err := f.build(ctx, dir, target, built); err != nil {
			return nil, err
		}
	}
	return f.binary(built, name), nil
}

// build leaves it to the go command to see that the executable is up to date.
func (f *Finder) build(ctx context.Context, dir, target, built string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", built, target)
	cmd.Dir = dir
	cmd.Env = slices.Concat(f.options.Environ, []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "PWD=" + dir})
	cmd.WaitDelay = time.Second // after an interrupt, its children may hold its output open
	if output, err := cmd.CombinedOutput(); err != nil {
		return errorf(buildFailed, "`go build %s` failed in %s (%v). A provider is given as an executable file or as a Go package.\n\n%s",
			target, dir, err, bytes.TrimSpace(output))
	}
	if _, err := buildinfo.ReadFile(built); err != nil {
		return errorf(buildFailed, "%s is a library. Name the main package that serves the provider.", filepath.Join(dir, target))
	}
	return nil
}
