// Package clitest runs a provider, served from the test's own process, under Terraform, OpenTofu and Plumb's engine.
// It uses only the commands, flags and JSON formats that they all share.
package clitest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/reattach"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// CLI is a program with Terraform's commands that honours TF_REATTACH_PROVIDERS.
type CLI struct {
	Name string
	// Find returns the program's path, or skips or fails the test.
	Find func(testing.TB) string
}

// CLIs lists the programs that every test runs under.
var CLIs = []CLI{onPath("terraform"), onPath("tofu"), {"plumb", testenv.Engine}}

func onPath(name string) CLI {
	return CLI{name, func(t testing.TB) string { return testenv.Program(t, name) }}
}

// commandLimit turns a hang into a failure that shows the command's output.
const commandLimit = 3 * time.Minute

// Workspace is a directory with one configuration and its state, under one CLI.
type Workspace struct {
	CLI string
	Dir string
	// Env is added to the environment of each command.
	Env []string

	t       *testing.T
	program string
	address string
	servers map[string]*reattach.Provider
}

// Each runs test once for each CLI, as parallel subtests, and makes t parallel too.
func Each(t *testing.T, test func(t *testing.T, w *Workspace)) {
	run(t, CLIs, test)
}

// Only is Each for a feature that only the CLIs of these names have.
func Only(t *testing.T, names []string, test func(t *testing.T, w *Workspace)) {
	chosen := slices.DeleteFunc(slices.Clone(CLIs), func(cli CLI) bool { return !slices.Contains(names, cli.Name) })
	if len(chosen) != len(names) {
		t.Fatalf("%q are not all names of CLIs", names)
	}
	run(t, chosen, test)
}

func run(t *testing.T, clis []CLI, test func(t *testing.T, w *Workspace)) {
	// Every test gets this far before any goes on, so one build serves them all.
	testenv.Engine(t)
	t.Parallel()
	for _, cli := range clis {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, &Workspace{CLI: cli.Name, Dir: t.TempDir(), t: t, program: cli.Find(t)})
		})
	}
}

// Serve sets the provider of the commands that follow. Each command gets a new server, as it would a
// new process. With a nil newServer, Env must say where the provider is.
func (w *Workspace) Serve(address string, newServer func() tfprotov6.ProviderServer) {
	w.address, w.servers = address, map[string]*reattach.Provider{}
	if newServer != nil {
		w.Beside(address, newServer)
	}
}

// Beside serves one more provider, until the next Serve.
func (w *Workspace) Beside(address string, newServer func() tfprotov6.ProviderServer) {
	w.servers[address] = reattach.Protocol6(address, newServer)
}

// Write sets the configuration. Unless it has required_providers, it is given one for the served provider.
func (w *Workspace) Write(config string) *Workspace {
	w.t.Helper()
	if !strings.Contains(config, "required_providers") {
		config += fmt.Sprintf("\nterraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", path.Base(w.address), w.address)
	}
	return w.WriteFile("main.tf", config)
}

// WriteFile writes another file of the workspace, such as a module's or a query.
func (w *Workspace) WriteFile(name, text string) *Workspace {
	w.t.Helper()
	name = filepath.Join(w.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		w.t.Fatal(err)
	}
	return w
}

// ReadFile returns a file of the workspace, which must be there.
func (w *Workspace) ReadFile(name string) string {
	w.t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(text)
}

// Run runs a command such as "plan", "-json", whether or not it succeeds.
func (w *Workspace) Run(args ...string) *Result {
	w.t.Helper()
	return w.Interrupt(nil, args...)
}

// Interrupt is Run, with an interrupt sent to the CLI once when is closed.
func (w *Workspace) Interrupt(when <-chan struct{}, args ...string) *Result {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, w.program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.Dir, &stdout, &stderr
	// Without garbage collection these short commands take much less time.
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull, "TF_INPUT=0", "GOGC=off", "GOMEMLIMIT=1GiB")
	if len(w.servers) > 0 {
		served, stop, err := reattach.Serve(w.servers)
		defer stop()
		if err != nil {
			w.t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, served)
	}
	cmd.Env = append(cmd.Env, w.Env...)
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		select {
		case <-when:
			_ = cmd.Process.Signal(os.Interrupt) // it may have ended by itself
		case <-ctx.Done():
		}
	}()
	err := cmd.Wait()
	r := &Result{Stdout: stdout.String(), Stderr: stderr.String(), Failed: err != nil, t: w.t, command: w.CLI + " " + strings.Join(args, " ")}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || ctx.Err() != nil) {
		r.fatalf("did not end by itself: %v", err)
	}
	return r
}

// Validate runs validate.
func (w *Workspace) Validate() *Result {
	w.t.Helper()
	return w.Run("validate", "-no-color")
}

// TryPlan runs plan.
func (w *Workspace) TryPlan(args ...string) *Result {
	w.t.Helper()
	return w.Run(append([]string{"plan", "-no-color"}, args...)...)
}

// TryApply runs apply.
func (w *Workspace) TryApply(args ...string) *Result {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-no-color", "-auto-approve"}, args...)...)
}

// Apply runs apply, which must succeed.
func (w *Workspace) Apply(args ...string) *Result {
	w.t.Helper()
	return w.TryApply(args...).OK()
}

// Settled requires that a plan succeed and be empty.
func (w *Workspace) Settled() *Result {
	w.t.Helper()
	return w.TryPlan("-detailed-exitcode").OK()
}

// Converge applies a configuration, after which a plan must be empty. It returns the apply's result.
func (w *Workspace) Converge(config string) *Result {
	w.t.Helper()
	r := w.Write(config).Apply()
	w.Settled()
	return r
}

// Destroy runs destroy, which must succeed.
func (w *Workspace) Destroy() *Result {
	w.t.Helper()
	return w.Run("destroy", "-no-color", "-auto-approve").OK()
}

// Import runs import.
func (w *Workspace) Import(address, id string) *Result {
	w.t.Helper()
	return w.Run("import", "-no-color", address, id)
}
