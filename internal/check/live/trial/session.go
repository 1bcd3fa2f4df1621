package trial

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// session is the provider as trials see it: configured already, and alive from one command to the next.
type session struct {
	client.Handler // is handle

	guard *ledger.Guard
	job   job.Job
	kind  finding.Kind
	fresh bool // a new process for each command, as under Terraform

	validated map[string]client.Diagnostics // by the configuration
	lease     client.Lease                  // of the last open
	hold      time.Duration                 // until Terraform would renew it; if it is not zero, a renewal comes before each close
	lastRead  cty.Value                     // the last object that a Read found
	deletions []deletion
}

// Schema has no provider arguments and no functions, which spares trials a provider block.
func (s *session) Schema(context.Context) (*client.Schema, client.Diagnostics) {
	bare := *s.job.Schema
	bare.Provider, bare.Functions = &schema.Resource{Object: schema.NewObject()}, nil
	return &bare, nil
}

func (*session) Function(context.Context, string) (function.Function, bool) {
	return function.Function{}, false
}

func (*session) Stop(context.Context) error { return nil }

// Close is the end of a command.
func (s *session) Close() error {
	if s.fresh {
		s.end()
	}
	return nil
}

// end ends the process. The next call starts another.
func (s *session) end() { _ = s.guard.Close() }

func (s *session) handle(ctx context.Context, c *client.Call) {
	switch c.Method {
	case client.ValidateConfig, client.Configure:
		return // the guard has the real configuration
	case client.ValidateResource, client.ValidateEphemeral:
		s.validate(ctx, c)
	default:
		c.Send(ctx, s.guard)
		s.note(c)
	}
}

func (s *session) call(ctx context.Context, c client.Call) rules.Call {
	return rules.Call{Call: *s.Do(ctx, c)}
}

// validate serves a type of either kind, and asks about each configuration once.
func (s *session) validate(ctx context.Context, c *client.Call) {
	if s.kind == finding.Ephemeral {
		c.Method = client.ValidateEphemeral
	}
	key := c.Config.GoString()
	if _, asked := s.validated[key]; !asked {
		c.Send(ctx, s.guard)
		s.validated[key] = c.Diagnostics
	}
	c.Diagnostics = s.validated[key]
}

// note keeps what later trials need of an answer.
func (s *session) note(c *client.Call) {
	switch {
	case c.Method == client.Read && !c.Result.Value.IsNull():
		s.lastRead = c.Result.Value
	case c.Method == client.Apply && c.Config.IsNull() && !c.Diagnostics.HasErrors():
		object := client.Object{Value: c.Prior.Value, Private: c.Planned.Private, Identity: c.Planned.Identity}
		if o := s.job.Schema.Resource(c.TypeName).Object; s.lastRead.Type().Equals(object.Value.Type()) && identifier.Of(o, s.lastRead) == identifier.Of(o, object.Value) {
			object.Value = s.lastRead // what a later Read is compared with
		}
		s.deletions = append(s.deletions, deletion{object, len(c.Diagnostics) > 0})
	}
}

// takeDeletions returns the successful deletes since the last time.
func (s *session) takeDeletions() []deletion {
	deletions := s.deletions
	s.deletions = nil
	return deletions
}
