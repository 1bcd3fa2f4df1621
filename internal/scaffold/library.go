package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/plumb-tf/plumb/internal/client/process"
)

const (
	modulePath = "github.com/plumb-tf/plumb"
	goVersion  = "1.26.0"
	useClone   = "give -plumb=DIR, where DIR is a clone of Plumb"
)

// Library is the Plumb that a provider requires: a version, or else a clone.
type Library struct{ Version, Dir string }

// Clone returns the Plumb in a directory, whose path is absolute.
func Clone(dir string) (Library, error) {
	content, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || modfile.ModulePath(content) != modulePath {
		return Library{}, fmt.Errorf("%s does not hold the go.mod of %s; %s", dir, modulePath, useClone)
	}
	return Library{Dir: dir}, nil
}

// Own returns the Plumb that this program was built from.
func Own() (Library, error) {
	var main debug.Module
	if info, ok := debug.ReadBuildInfo(); ok {
		main = info.Main
	}
	_, source, _, _ := runtime.Caller(0)
	return builtFrom(main, filepath.Join(source, "..", "..", ".."))
}

// builtFrom tells a clone from the module cache, whose modules have a checksum. With -trimpath, root is not absolute.
func builtFrom(main debug.Module, root string) (Library, error) {
	if clone, err := Clone(root); err == nil && main.Sum == "" && filepath.IsAbs(root) {
		return clone, nil
	}
	if version := semver.Canonical(main.Version); version != "" && main.Path == modulePath {
		return Library{Version: version}, nil
	}
	return Library{}, errors.New("this plumb was built without a version, and the source that it was built from cannot be found; " + useClone)
}

func (p Project) moduleFiles() (map[string][]byte, error) {
	module := fmt.Appendf(nil, "module %s\n\ngo %s\n\ntool %s/cmd/plumb\n\nrequire %[3]s %s\n", p.Module(), goVersion, modulePath, cmp.Or(p.Plumb.Version, "v0.0.0"))
	if p.Plumb.Dir == "" {
		return map[string][]byte{"go.mod": module}, nil
	}
	// The clone's requirements and checksums spare the go command the network: without them, it
	// asks for modules that no build of the clone has downloaded.
	required, err := requirementsOf(filepath.Join(p.Plumb.Dir, "go.mod"))
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(p.Plumb.Dir, "go.sum"))
	if err != nil {
		return nil, err
	}
	module = fmt.Appendf(module, "\nrequire (\n%s)\n\nreplace %s => %s\n", required, modulePath, modfile.AutoQuote(filepath.ToSlash(p.Plumb.Dir)))
	return map[string][]byte{"go.mod": module, "go.sum": sums}, nil
}

// requirementsOf returns the requirements of a go.mod, as the lines of a module that depends on it.
func requirementsOf(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseLax(path, content, nil)
	if err != nil {
		return nil, err
	}
	var lines []byte
	for _, required := range file.Require {
		lines = fmt.Appendf(lines, "\t%s %s // indirect\n", required.Mod.Path, required.Mod.Version)
	}
	return lines, nil
}

// resolveModules completes go.mod and go.sum. Offline, tidy misses modules that only other modules'
// tests use; so it is told to go on, and list judges whether the provider has what it needs.
func (p Project) resolveModules(ctx context.Context, dir string) error {
	for _, args := range [][]string{{"mod", "tidy", "-e"}, {"list", "-deps", "-test", "-buildvcs=false", "-f={{/**/}}", "."}} {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir, cmd.Env = dir, slices.Concat(p.Environ, []string{"GOWORK=off", "PWD=" + dir})
		group := process.InGroup(cmd) // git, under go, may ask for a password, and would outlive an interrupt
		cmd.Cancel = group.Kill
		output, err := cmd.CombinedOutput()
		interrupted := group.Close()
		switch {
		case err == nil:
			continue
		case ctx.Err() != nil || interrupted:
			return errors.New("it was interrupted, and nothing was written")
		case errors.Is(err, exec.ErrNotFound):
			return fmt.Errorf("the go command is not on PATH; install Go %s or later", goVersion)
		}
		advice := "Check the network and GOPROXY"
		if p.Plumb.Dir == "" {
			advice += fmt.Sprintf("; if Plumb %s is not published, %s", p.Plumb.Version, useClone)
		}
		return fmt.Errorf("the provider's modules cannot be resolved, and nothing was written. `go %s` said:\n\n%s\n\n%s",
			strings.Join(args[:2], " "), bytes.TrimSpace(output), advice)
	}
	return nil
}
