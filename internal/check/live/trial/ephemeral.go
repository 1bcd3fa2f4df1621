package trial

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// openAndRenew is the lifecycle of an ephemeral resource: it is opened and closed and, if it asks to be
// renewed, opened again, renewed at once, and closed.
func (l *lifecycle) openAndRenew(ctx context.Context) {
	if !l.open(ctx) {
		return
	}
	if due := l.provider.lease.RenewAt; !due.IsZero() && ctx.Err() == nil {
		l.provider.hold = max(time.Until(due), 0) + time.Second
		l.open(ctx)
		l.provider.hold = 0
	}
	if len(l.Faults) == 0 {
		l.Settled, l.Refusal = 1, "" // an API may refuse a renewal that comes early
	}
}

// open has a plan open and close the resource.
func (l *lifecycle) open(ctx context.Context) bool {
	pass := l.planFiles(ctx, rules.Planned, l.workspace, l.files(l.Stages[0]))
	opened, sent := pass.Last(client.OpenEphemeral)
	l.Created = l.Created || sent && !opened.Diagnostics.HasErrors()
	if closed, _ := pass.Last(client.CloseEphemeral); closed.Diagnostics.HasErrors() {
		reason := "it may still be open, as Close failed: " + workspace.Describe(pass.Diagnostics)
		l.leave(finding.Leftover{Type: l.String(), ID: l.nameIn(l.Stages[0].Config), Reason: reason})
		l.stopped = "an ephemeral resource could not be closed"
	}
	return l.judgeCommand(pass)
}

// ephemeralSteps tells how to see the fault of an ephemeral resource with Terraform.
func (r *Runner) ephemeralSteps(stage Stage, f Fault) []finding.Step {
	address := fmt.Sprintf("%s.%s", r.Subject, r.Label())
	config, see := r.Standalone(stage.Config, nil), finding.Step{Note: "See the fault. " + f.Summary + ".", Commands: []string{planCommand}}
	if f.Severity == rules.Tolerated {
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
	if len(r.Dependencies()) == 0 {
		see.Config = config
		return []finding.Step{see}
	}
	create := applyCommand
	for _, dependency := range r.Dependencies() {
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
	case c.Method == client.CloseEphemeral && s.hold > 0:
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
