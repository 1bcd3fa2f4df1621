package plumbtest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

const (
	stepFile         = "step.tf"
	requirementsFile = "step_override.tf"
)

// load makes text the step's configuration. The diagnostics are the loader's errors, which a test may expect.
func (s *step) load(text string) (*config.Config, hcl.Diagnostics, error) {
	w, options := s.Workspace, config.Options{Inputs: s.inputs}
	override := filepath.Join(w.dir, requirementsFile)
	if err := os.Remove(override); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if err := os.WriteFile(filepath.Join(w.dir, stepFile), []byte(text), 0o600); err != nil {
		return nil, nil, err
	}
	loaded, diags := config.LoadWith(w.dir, options)
	if diags.HasErrors() {
		return loaded, diags, nil
	}
	var texts []byte
	for _, file := range loaded.Files {
		texts = append(texts, file.Bytes...)
	}
	if requirements := w.functionRequirements(texts, loaded.Root.Requirements); requirements != "" {
		if err := os.WriteFile(override, []byte(requirements), 0o600); err != nil {
			return nil, nil, err
		}
		loaded, diags = config.LoadWith(w.dir, options)
	}
	return loaded, diags, nil
}

// inputs returns the variables from which the sources of modules may be computed.
func (s *step) inputs(root *config.Module) (map[string]config.Input, hcl.Diagnostics) {
	return driver.Inputs(s.dir, root, s.variables)
}

// functionRequirements returns a terraform block for the providers whose functions a text calls, or "".
// Terraform implies a provider for a resource, but not for a function.
func (w *Workspace) functionRequirements(text []byte, existing map[string]*config.Requirement) string {
	lines := ""
	for _, name := range append(slices.Sorted(maps.Keys(w.providers)), addr.Builtin.Type) {
		declared := existing[name] != nil && existing[name].Declared
		if !declared && bytes.Contains(text, []byte("provider::"+name+"::")) {
			lines += fmt.Sprintf("    %s = { source = %q }\n", name, addr.ImpliedProvider(name).ForDisplay())
		}
	}
	if lines == "" {
		return ""
	}
	return "terraform {\n  required_providers {\n" + lines + "  }\n}\n"
}

// stateWithSourcesOf returns the state with each provider under the source that the configuration gives its
// name. Terraform would take another source for another provider.
func (w *Workspace) stateWithSourcesOf(c *config.Config) *state.State {
	required := c.Requirements()
	sources := map[string]addr.Provider{}
	for _, provider := range slices.SortedFunc(maps.Keys(required), func(a, b addr.Provider) int { return strings.Compare(a.String(), b.String()) }) {
		sources[provider.Type] = provider
	}
	stored := w.state.Clone()
	for at, object := range stored.Objects {
		_, current := required[addr.Canonical(object.Provider.Provider)]
		if source, found := sources[object.Provider.Provider.Type]; found && !current && !w.keepsSource[object] {
			moved := *object
			moved.Provider.Provider = source
			stored.Objects[at] = &moved
		}
	}
	return stored
}

// checkTestMistakes refuses a job for what is the test's mistake, and so is no error to expect.
func (w *Workspace) checkTestMistakes(job driver.Job) error {
	for provider := range job.Config.Requirements() {
		if _, err := w.providers.Schema(provider); err != nil {
			return err
		}
	}
	if _, embedded := w.driver.(driver.Engine); embedded {
		if err := checkDestroyable(job.Config); err != nil {
			return err
		}
	}
	declared := slices.Collect(maps.Keys(job.Config.Root.Variables))
	for name := range job.Variables {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("the configuration declares no variable %q.%s", name, suggest.Closest(name, declared))
		}
	}
	return nil
}

// checkDestroyable refuses a resource that the engine could create, but not destroy when the test ends.
func checkDestroyable(c *config.Config) error {
	for _, module := range c.Modules {
		for _, resource := range module.Resources {
			for _, p := range resource.Provisioners {
				if p.AtDestroy && p.Type != "local-exec" {
					return fmt.Errorf("%s has a %s provisioner for destroy time, which only a real CLI can run. Set PLUMBTEST_CLI, or remove it", resource.Addr, p.Type)
				}
			}
		}
	}
	return nil
}
