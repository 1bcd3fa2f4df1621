package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// CLI runs Terraform or OpenTofu. [NewCLI] makes one.
type CLI struct {
	Program   string // an absolute path
	Dir       string
	Providers Providers

	release string // such as "OpenTofu v1.11.5"
	version *version.Version
}

const stateFile = "terraform.tfstate"

func (c CLI) engine() Engine { return Engine{Dir: c.Dir, Providers: c.Providers} }

func (c CLI) with(name string, provider *Provider) Driver {
	c.Providers = c.Providers.with(name, provider)
	return c
}

// Plan implements [Driver].
func (c CLI) Plan(ctx context.Context, job Job) (*Plan, Diagnostics) {
	if c.hasAliases(job) {
		return c.engine().Plan(ctx, job)
	}
	c.listenOnEngine(ctx, job)
	p := &Plan{Job: job}
	diags := c.withJobOnDisk(ctx, job, func(s *session) (diags Diagnostics, err error) {
		refresh, destroy := fmt.Sprint("-refresh=", !job.SkipRefresh), fmt.Sprint("-destroy=", job.Mode == plan.Destroy)
		_, diags = s.run(ctx, "plan", "-json", "-out="+s.planFile(), s.variablesFlag(), refresh, destroy)
		if diags.Failed() {
			return diags, nil
		}
		p.saved, err = os.ReadFile(s.planFile())
		if err == nil {
			p.Plan, err = readPlan(p.saved, job.Mode, func(provider addr.Provider) (*client.Schema, error) { return c.Providers.Schema(ctx, provider) })
		}
		if err != nil {
			err = fmt.Errorf("its plan file cannot be read: %w", err)
		}
		return diags, err
	})
	if diags.Failed() {
		return nil, diags
	}
	return p, diags
}

// Apply implements [Driver].
func (c CLI) Apply(ctx context.Context, p *Plan) (*state.State, Diagnostics) {
	if c.hasAliases(p.Job) {
		return c.engine().Apply(ctx, p)
	}
	applied := p.Job.State
	diags := c.withJobOnDisk(ctx, p.Job, func(s *session) (Diagnostics, error) {
		if err := os.WriteFile(s.planFile(), p.saved, 0o600); err != nil {
			return nil, err
		}
		args := []string{"apply", "-json", s.planFile()}
		for _, variable := range p.Job.Config.Root.Variables {
			if variable.Ephemeral { // a plan does not hold it
				args = []string{"apply", "-json", s.variablesFlag(), s.planFile()}
			}
		}
		_, diags := s.run(ctx, args...)
		written, err := state.Read(filepath.Join(c.Dir, stateFile))
		if err == nil {
			applied = written
		}
		return diags, err
	})
	return applied, diags
}

// Import implements [Driver].
func (c CLI) Import(ctx context.Context, job Job, to addr.Instance, id string) (imported *state.State, diags Diagnostics) {
	if c.hasAliases(job) {
		return c.engine().Import(ctx, job, to, id)
	}
	diags = c.withJobOnDisk(ctx, job, func(s *session) (diags Diagnostics, err error) {
		activityOf(ctx).note(to.String(), "import", true) // this command has no -json
		printed, diags := s.run(ctx, "import", "-no-color", s.variablesFlag(), "--", to.String(), id)
		diags = append(diags, printedWarnings(printed)...)
		if !diags.Failed() {
			imported, err = state.Read(filepath.Join(c.Dir, stateFile))
		}
		return diags, err
	})
	return imported, diags
}

// session is a directory that has been made ready for the commands of one job.
type session struct {
	CLI
	job       Job
	scratch   string
	originals map[string][]byte // of the configuration files that the job has in another form; nil for a new one
}

func (s *session) planFile() string      { return filepath.Join(s.scratch, "plan") }
func (s *session) variablesFile() string { return filepath.Join(s.scratch, "test.tfvars.json") }
func (s *session) variablesFlag() string { return "-var-file=" + s.variablesFile() }

// withJobOnDisk puts the job on the disk for use, and then restores the configuration files.
func (c CLI) withJobOnDisk(ctx context.Context, job Job, use func(*session) (Diagnostics, error)) (diags Diagnostics) {
	scratch, err := os.MkdirTemp("", "plumbtest")
	s := &session{CLI: c, job: job, scratch: scratch, originals: map[string][]byte{}}
	if err == nil {
		err = errors.Join(s.writeConfig(), s.writeInputs(), s.writeSettings())
	}
	if err == nil && len(job.Config.Modules) > 1 {
		_, diags = s.run(ctx, s.getArguments()...)
	}
	if err == nil && !diags.Failed() {
		diags, err = use(s)
	}
	err = errors.Join(err, s.restoreConfig(), os.RemoveAll(scratch))
	if err != nil {
		diags = append(diags, failure("Failed to run "+filepath.Base(c.Program), err)...)
	}
	return diags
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
