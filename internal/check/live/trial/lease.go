package trial

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// lease is the lifecycle of an ephemeral resource: it is opened and closed and, if it asks to be
// renewed, opened again, renewed at once, and closed.
func (r *run) lease(ctx context.Context) {
	if !r.open(ctx, 0) {
		return
	}
	if due := r.provider.lease.RenewAt; !due.IsZero() && ctx.Err() == nil {
		r.provider.renews = true
		defer func() { r.provider.renews = false }()
		r.open(ctx, max(time.Until(due), 0)+time.Second)
	}
	if len(r.Faults) == 0 {
		r.Settled, r.Refusal = 1, "" // an API may refuse a renewal that comes early
	}
}

// open has a plan open and close the resource. hold is how long Terraform would take to make the same calls.
func (r *run) open(ctx context.Context, hold time.Duration) bool {
	stage := r.Stages[0]
	_, calls, diags := planFiles(ctx, r.workspace, r.files(stage))
	opened, sent := last(calls, client.OpenEphemeral)
	r.Created = r.Created || sent && !opened.Diagnostics.HasErrors()
	if closed, sent := last(calls, client.CloseEphemeral); sent && closed.Diagnostics.HasErrors() {
		r.leave(finding.Leftover{Type: fmt.Sprint(r.Subject), ID: nameIn(stage.Config), Reason: "it may still be open, as Close failed: " + workspace.Describe(diags)})
		r.provider.trouble = "an ephemeral resource could not be closed"
	}
	faults := r.judge(calls, diags, stage)
	for i := range faults {
		faults[i].hold = hold
	}
	return r.judged(whileOpen, diags, faults)
}

// judgeOpened shows no value of the result, all of which is as secret as it is ephemeral.
func (l *Lab) judgeOpened(c call) (faults []Fault) {
	o, result := l.root.Object, c.Result.Value
	if result.IsNull() {
		return []Fault{{Rule: finding.InvalidEphemeral, Summary: "Open returns neither a result nor an error"}}
	}
	for _, b := range slices.Concat(contract.JudgeKnown(o, result), contract.JudgePlan(o, cty.NullVal(o.Type), c.Config, result)) {
		f := Fault{Rule: finding.InvalidEphemeral, Path: ctyvalue.Pattern(b.Path), Summary: "In the result of Open, " + place + " is not as it was configured"}
		if v, err := b.Path.Apply(result); err == nil && !v.IsWhollyKnown() {
			f.Summary, f.tolerated = "In the result of Open, "+place+" is unknown", true
			f.Detail = "Terraform lets that pass, and what uses the value fails during apply."
		}
		faults = append(faults, f)
	}
	return faults
}

// leaseSteps tells how to see the fault of an ephemeral resource with Terraform.
func (l *Lab) leaseSteps(stage Stage, f Fault) []finding.Step {
	address := fmt.Sprintf("%s.%s", l.Subject, l.Label())
	config, see := l.Standalone(stage.Config, nil), finding.Step{Note: "See the fault. " + f.Summary + ".", Commands: []string{planCommand}}
	if f.tolerated {
		see.Commands[0] = applyCommand
		config += fmt.Sprintf(`
# This is null if all of it is known, and otherwise unknown.
resource "terraform_data" "use" {
  input = ephemeralasnull(jsonencode(%s))
}
`, address)
	} else if f.hold > 0 {
		see.Commands[0] = applyCommand
		config += fmt.Sprintf(`
# This keeps it open until it is renewed.
resource "terraform_data" "hold" {
  provisioner "local-exec" {
    command     = "sleep %.0f"
    environment = { HELD = length(%s) }
  }
}
`, math.Ceil(f.hold.Seconds()), address)
	}
	if len(l.Dependencies()) == 0 {
		see.Config = config
		return []finding.Step{see}
	}
	create := applyCommand
	for _, dependency := range l.Dependencies() {
		create += " -target=" + dependency
	}
	return []finding.Step{{Note: "Create what it depends on.", Config: config, Commands: []string{create}}, see}
}

// interceptLeases makes the trial, and not the clock, decide when a lease is renewed. The engine does not
// learn the time of renewal, and the renewal comes right before the close.
func (s *session) interceptLeases(ctx context.Context, c *client.Call, next client.Provider) {
	switch {
	case c.Method == client.OpenEphemeral:
		c.Send(ctx, next)
		s.lease, c.NewLease.RenewAt = c.NewLease, time.Time{}
		if c.Diagnostics.Has(client.InvalidObject) {
			// The provider takes it to be open, and the engine does not.
			closing := client.Call{Method: client.CloseEphemeral, TypeName: c.TypeName, Lease: s.lease}
			s.interceptLeases(ctx, &closing, next)
			c.Diagnostics = slices.Concat(c.Diagnostics, closing.Diagnostics)
		}
	case c.Method == client.CloseEphemeral && s.renews:
		renewed, diags := next.RenewEphemeral(ctx, c.TypeName, c.Lease)
		if !diags.HasErrors() && len(renewed.Private) > 0 {
			c.Lease = renewed
		}
		c.Send(ctx, next)
		c.Diagnostics = slices.Concat(diags, c.Diagnostics)
	default:
		c.Send(ctx, next)
	}
}
