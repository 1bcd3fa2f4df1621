package trial

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/offline"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

const (
	applyCommand   = "terraform apply -auto-approve"
	planCommand    = "terraform plan"
	destroyCommand = "terraform destroy -auto-approve"
)

// steps tells how to see a fault with Terraform: the scenario's stages, the fault's event, and the rule's own steps.
func (r *Runner) steps(ctx context.Context, s Scenario, f Fault) []finding.Step {
	if r.Kind == finding.Ephemeral {
		return r.ephemeralSteps(s.Stages[0], f)
	}
	var steps []finding.Step
	for i, stage := range s.Stages {
		step := finding.Step{Note: "Create the object.", Config: r.Standalone(stage.Config, stage.Late), Commands: []string{applyCommand}}
		if i > 0 {
			step.Note = "Change the configuration, and apply it."
		}
		steps = append(steps, step)
	}
	if f.Dependent != "" {
		// It comes with the last stage, as Terraform plans again at apply only what has a change.
		steps[len(steps)-1].Config += fmt.Sprintf("\nresource \"terraform_data\" \"dependent\" {\n  input = %s.%s\n}\n", r.address, f.Dependent)
	}
	steps = append(steps[:len(steps)-1], r.eventSteps(ctx, steps, f)...)
	steps[len(steps)-1].Note += " See the fault. " + f.Summary + "."
	if f.Environment != "" {
		for _, step := range steps {
			for i, command := range step.Commands {
				step.Commands[i] = f.Environment + " " + command
			}
		}
	}
	return append(steps, f.Steps...)
}

// eventSteps returns the step of the last stage, and those that lead from it to the fault's event.
func (r *Runner) eventSteps(ctx context.Context, stages []finding.Step, f Fault) []finding.Step {
	address, last := r.address.String(), stages[len(stages)-1]
	step := func(note string, commands ...string) finding.Step {
		return finding.Step{Note: note, Commands: commands}
	}
	planWith := func(config string) finding.Step {
		return finding.Step{Note: "Plan.", Config: config, Commands: []string{planCommand}}
	}
	const keepState = "cp terraform.tfstate kept.tfstate"
	switch f.Event {
	case rules.Planned:
		return []finding.Step{planWith(last.Config)}
	case rules.Replanned:
		return []finding.Step{last, planWith("")}
	case rules.Imported:
		last.Config += r.importOutput()
		return []finding.Step{last, step("Forget the object, import it, and plan.", "terraform output -raw import_id > id.txt",
			"terraform state rm "+address, `terraform import `+address+` "$(cat id.txt)"`, "terraform state show "+address, planCommand)}
	case rules.ImportedByIdentity:
		const identity = `one([for r in jsondecode(file("kept.tfstate")).resources : r.instances[0].identity if r.mode == "managed" && r.type == %q && r.name == %q])`
		forget := step("Forget the object, and keep the state that has its identity.", keepState, "terraform state rm "+address)
		return []finding.Step{last, forget, planWith(last.Config + "\n" + importBlock(address, fmt.Sprintf(identity, r.Type, r.Label())))}
	case rules.Moved:
		target := finding.Subject{Kind: finding.Resource, Type: f.target}
		block := repro.HCL(r.job.Source.Type, repro.Block{Subject: target, Name: r.Label(), Schema: r.job.Object(target), Value: offline.Valid(ctx, r.job, target)})
		return []finding.Step{last, planWith(r.Surrounded(block + "\n" + r.movedBlock(f.target)))}
	case rules.Drifted:
		back := planWith(stages[len(stages)-2].Config)
		back.Note = "Go back to the configuration and the state from before, and plan. The plan should undo the change."
		back.Commands = []string{"cp kept.tfstate terraform.tfstate", planCommand}
		return []finding.Step{step("Keep a copy of the state.", keepState), last, back}
	case rules.Vanished, rules.Deleted:
		return []finding.Step{last, step("Destroy the object, put back the state that still has it, and plan. The plan should create it again.",
			keepState, destroyCommand+" -target="+address, "cp kept.tfstate terraform.tfstate", planCommand)}
	case rules.Destroyed:
		return []finding.Step{last, step("Read the object, and destroy it.", planCommand, destroyCommand)}
	default:
		return []finding.Step{last}
	}
}

func (r *Runner) importOutput() string {
	var parts []string
	for _, name := range r.importFormat.Attributes {
		parts = append(parts, "${"+r.address.String()+"."+name+"}")
	}
	value := cmp.Or(strings.Join(parts, r.importFormat.Separator), "any")
	return fmt.Sprintf("\noutput \"import_id\" {\n  value     = \"%s\"\n  sensitive = true\n}\n", value)
}
