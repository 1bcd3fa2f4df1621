package trial

import (
	"context"
	"fmt"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/offline"
	"github.com/plumb-tf/plumb/internal/check/repro"
)

const (
	applyCommand   = "terraform apply -auto-approve"
	planCommand    = "terraform plan"
	destroyCommand = "terraform destroy -auto-approve"
)

// steps tells how to see a fault with Terraform.
func (l *Lab) steps(ctx context.Context, s Scenario, f Fault) []finding.Step {
	if f.moment == whileOpen {
		return l.leaseSteps(s.Stages[0], f)
	}
	var steps []finding.Step
	for i, stage := range s.Stages {
		step := finding.Step{Note: "Create the object.", Config: l.Standalone(stage.Config, stage.Late), Commands: []string{applyCommand}}
		if i > 0 {
			step.Note = "Change the configuration, and apply it."
		}
		steps = append(steps, step)
	}
	final, address := &steps[len(steps)-1], l.address.String()
	see := "See the fault. " + f.Summary + "."
	then := func(note string, commands ...string) {
		steps = append(steps, finding.Step{Note: note, Commands: commands})
	}
	switch f.moment {
	case atPlan:
		final.Note, final.Commands = see, []string{planCommand}
	case atApply:
		final.Note = see
	case atNextPlan:
		if f.refreshed {
			then("Refresh the state.", "cp terraform.tfstate kept.tfstate", "terraform apply -refresh-only -auto-approve")
		} else {
			then(see, planCommand)
		}
	case atIdentityImport:
		config := final.Config + "\n" + importBlock(address, fmt.Sprintf(
			`one([for r in jsondecode(file("kept.tfstate")).resources : r.instances[0].identity if r.mode == "managed" && r.type == %q && r.name == %q])`, l.Type, l.Label()))
		then("Forget the object, and keep the state that has its identity.", "cp terraform.tfstate kept.tfstate", "terraform state rm "+address)
		steps = append(steps, finding.Step{Note: see, Config: config, Commands: []string{planCommand}})
	case atMove:
		target := finding.Subject{Kind: finding.Resource, Type: f.target}
		block := repro.HCL(l.job.Source.Type, repro.Block{Subject: target, Name: l.Label(), Schema: l.job.Object(target), Value: offline.Valid(ctx, l.job, target)})
		steps = append(steps, finding.Step{Note: see, Config: l.Surrounded(block + "\n" + l.movedBlock(f.target)), Commands: []string{planCommand}})
	case atImport:
		final.Config += l.importOutput()
		then("Forget the object, and import it.", "terraform output -raw import_id > id.txt", "terraform state rm "+address, `terraform import `+address+` "$(cat id.txt)"`)
		then(see, "terraform state show "+address, planCommand)
	case afterDeletion:
		then("Delete the object, and put back the state that still has it.",
			"cp terraform.tfstate kept.tfstate", destroyCommand+" -target="+address, "cp kept.tfstate terraform.tfstate")
		if f.Rule == finding.NotDeleted {
			steps[len(steps)-1].Note = "Destroy the object, and put back the state that still has it."
			see += " Read finds it, so the plan is empty."
		} else {
			see += " The plan should create it again."
		}
		then(see, planCommand)
	case atDestroy:
		then(see, destroyCommand)
	}
	switch {
	case f.logged:
		steps[len(steps)-1].Note, steps[len(steps)-1].Commands = "Read the object, and destroy it.", []string{planCommand, destroyCommand}
		for _, step := range steps {
			for i, command := range step.Commands {
				step.Commands[i] = "TF_LOG_PROVIDER=trace TF_LOG_PATH=log.txt " + command
			}
		}
	case f.tolerated && f.moment <= atApply && f.look == nil:
		final.Commands[0] = "TF_LOG=warn " + final.Commands[0]
	}
	if f.look != nil {
		then("Terraform reports nothing. See for yourself: "+f.Summary+".", f.look...)
	}
	if f.Rule == finding.LostOnFailure {
		then("See that the state has nothing by which to find "+address+", although the API has it.", "terraform show")
	}
	if f.retry != nil {
		steps = append(steps, finding.Step{Note: "Try again, and see it collide with the lost object.", Config: l.Standalone(f.retry, nil), Commands: []string{applyCommand}})
	}
	return steps
}

func (l *Lab) importOutput() string {
	var parts []string
	for _, name := range l.importID.attributes {
		parts = append(parts, l.address.String()+"."+name)
	}
	value := parts[0]
	if len(parts) > 1 {
		value = `"${` + strings.Join(parts, "}"+l.importID.separator+"${") + `}"`
	}
	return fmt.Sprintf("\noutput \"import_id\" {\n  value     = %s\n  sensitive = true\n}\n", value)
}
