package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// CLI runs Terraform or OpenTofu. [NewCLI] makes one.
type CLI struct {
	Engine         // for what a CLI cannot do
	Program string // an absolute path

	release string // such as "OpenTofu v1.11.5"
	version *version.Version
}

const stateFile = "terraform.tfstate"

func (c CLI) with(name string, provider *Provider) Driver {
	c.Providers = c.Providers.with(name, provider)
	return c
}

// Plan implements [Driver].
func (c CLI) Plan(ctx context.Context, job Job) (*Plan, workspace.Trace) {
	if c.hasAliases(job) {
		return c.Engine.Plan(ctx, job)
	}
	p, arguments := &Plan{Job: job}, c.executablesArguments(ctx, job)
	trace := c.withJobOnDisk(ctx, job, func(s *session) error {
		refresh, destroy := fmt.Sprint("-refresh=", !job.SkipRefresh), fmt.Sprint("-destroy=", job.Mode == plan.Destroy)
		_, err := s.run(ctx, "plan", "-json", "-out="+s.planFile(), s.variablesFlag(), refresh, destroy)
		if err != nil || s.diags.HasErrors() {
			return err
		}
		p.saved, err = os.ReadFile(s.planFile())
		if err == nil {
			p.Plan, err = readPlan(p.saved, job.Mode, c.Providers.Schema)
		}
		if err != nil {
			return fmt.Errorf("its plan file cannot be read: %w", err)
		}
		return nil
	})
	trace.Calls = append(trace.Calls, arguments...)
	return p, trace
}

// Apply implements [Driver].
func (c CLI) Apply(ctx context.Context, p *Plan) (*state.State, workspace.Trace) {
	if c.hasAliases(p.Job) {
		return c.Engine.Apply(ctx, p)
	}
	return c.changeState(ctx, p.Job, func(s *session) error {
		if err := os.WriteFile(s.planFile(), p.saved, 0o600); err != nil {
			return err
		}
		args := []string{"apply", "-json", s.planFile()}
		for _, variable := range p.Job.Config.Root.Variables {
			if variable.Ephemeral { // a plan does not hold it
				args = []string{"apply", "-json", s.variablesFlag(), s.planFile()}
			}
		}
		_, err := s.run(ctx, args...)
		return err
	})
}

// Import implements [Driver].
func (c CLI) Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, workspace.Trace) {
	if c.hasAliases(job) {
		return c.Engine.Import(ctx, job, to, id)
	}
	return c.changeState(ctx, job, func(s *session) error {
		s.Activity.note(to.String(), "import", true) // this command has no -json
		printed, err := s.run(ctx, "import", "-no-color", s.variablesFlag(), "--", to.String(), id)
		s.diags = append(s.diags, printedWarnings(printed)...)
		return err
	})
}

// changeState returns the state that a command leaves, or the job's own if that cannot be read.
func (c CLI) changeState(ctx context.Context, job Job, command func(*session) error) (*state.State, workspace.Trace) {
	after := job.State
	trace := c.withJobOnDisk(ctx, job, func(s *session) error {
		notRun := command(s)
		written, err := state.Read(filepath.Join(c.Dir, stateFile))
		if err == nil {
			after = written
		}
		return errors.Join(notRun, err)
	})
	return after, trace
}

// session is a directory that has been made ready for the commands of one job.
type session struct {
	CLI
	job       Job
	scratch   string
	originals map[string][]byte // of the configuration files that the job has in another form; nil for a new one
	diags     hcl.Diagnostics

	mu    sync.Mutex
	calls []*workspace.Call // those that were overheard
}

func (s *session) planFile() string      { return filepath.Join(s.scratch, "plan") }
func (s *session) variablesFile() string { return filepath.Join(s.scratch, "test.tfvars.json") }
func (s *session) variablesFlag() string { return "-var-file=" + s.variablesFile() }

// withJobOnDisk puts the job on the disk for use, and then restores the configuration files.
func (c CLI) withJobOnDisk(ctx context.Context, job Job, use func(*session) error) workspace.Trace {
	scratch, err := os.MkdirTemp("", "plumbtest")
	s := &session{CLI: c, job: job, scratch: scratch, originals: map[string][]byte{}}
	if err == nil {
		err = errors.Join(s.writeConfig(), s.writeInputs(), s.writeSettings())
	}
	if err == nil && len(job.Config.Modules) > 1 {
		_, err = s.run(ctx, s.getArguments()...)
	}
	if err == nil && !s.diags.HasErrors() {
		err = use(s)
	}
	err = errors.Join(err, s.restoreConfig(), os.RemoveAll(scratch))
	if err != nil {
		s.diags = append(s.diags, problem.Error("Failed to run "+filepath.Base(c.Program), nil, "%s", err)...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return workspace.Trace{Calls: s.calls, Diagnostics: s.diags}
}

// getArguments is the command that lists the local modules for a CLI. The loader has found the others installed.
func (s *session) getArguments() []string {
	needsVariables := false // older releases lack the flag
	for _, module := range s.job.Config.Modules {
		needsVariables = needsVariables || module.Call != nil && module.Call.Computed
	}
	for _, variable := range s.job.Config.Root.Variables {
		needsVariables = needsVariables || variable.Const
	}
	if needsVariables {
		return []string{"get", "-no-color", s.variablesFlag()}
	}
	return []string{"get", "-no-color"}
}

func (s *session) writeInputs() error {
	variables, err := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(s.job.Variables)}.MarshalJSON()
	if err != nil {
		return err
	}
	stored := s.job.State.Clone()
	stored.Lineage = "plumbtest" // a saved plan applies only to the lineage that it was made from
	encoded, err := state.Encode(stored)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(s.variablesFile(), variables, 0o600), os.WriteFile(filepath.Join(s.Dir, stateFile), encoded, 0o600))
}
