package trial

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// session is the provider as trials see it: configured already, alive from one command to the next, and
// started again after a crash. It reaches the process only through the ledger's guard.
type session struct {
	client.Handler // is handle

	ledger    *ledger.Ledger
	job       job.Job
	kind      finding.Kind
	interrupt context.Context
	options   client.StartOptions
	config    cty.Value
	fresh     bool // a new process for each command, as under Terraform

	guard     *ledger.Guard                 // nil while there is no process
	validated map[string]client.Diagnostics // by the encoded configuration
	lease     client.Lease                  // of the last open
	hold      time.Duration                 // until Terraform would renew it; if it is not zero, a renewal comes before each close
	trouble   string                        // why no more trials can be made
	unusable  bool                          // nor any other call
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
func (s *session) end() {
	if s.guard != nil {
		_ = s.guard.Close()
		s.guard = nil
	}
}

// ensure starts and configures a process, if there is none.
func (s *session) ensure(ctx context.Context) client.Diagnostics {
	if s.guard != nil {
		return nil
	}
	started, err := s.ledger.Start(s.interrupt, s.options)
	if err != nil {
		s.trouble, s.unusable = err.Error(), true
		return client.Diagnostics{{Summary: s.trouble}}
	}
	s.guard = started
	diags := started.Configure(ctx, s.config)
	if diags.HasErrors() {
		s.trouble, s.unusable = "the provider refused the configuration that it had accepted before", true
		s.end()
	}
	return diags
}

func (s *session) handle(ctx context.Context, c *client.Call) {
	switch c.Method {
	case client.ValidateConfig, client.Configure:
		return // ensure has the real configuration
	case client.ValidateResource, client.ValidateEphemeral:
		s.validate(ctx, c)
	default:
		s.send(ctx, c)
		s.note(c)
	}
}

func (s *session) call(ctx context.Context, c client.Call) rules.Call {
	return rules.Call{Call: *s.Do(ctx, c)}
}

func (s *session) send(ctx context.Context, c *client.Call) {
	c.Result.Value = cty.NullVal(s.typeOf(c.TypeName))
	c.Diagnostics = s.ensure(ctx)
	if !c.Diagnostics.HasErrors() {
		c.Send(ctx, s.guard)
	}
	if d, timedOut := c.Diagnostics.Find(client.TimedOut); timedOut {
		s.trouble, s.unusable = "the provider did not answer. "+d.Detail, true
	}
	if (rules.Call{Call: *c}).CutShort() {
		s.end()
	}
}

// validate serves a type of either kind, and asks about each configuration once.
func (s *session) validate(ctx context.Context, c *client.Call) {
	if s.kind == finding.Ephemeral {
		c.Method = client.ValidateEphemeral
	}
	key, err := msgpack.Marshal(c.Config, s.typeOf(c.TypeName))
	if diags, asked := s.validated[string(key)]; asked {
		c.Diagnostics = diags
		return
	}
	s.send(ctx, c)
	if err == nil && s.guard != nil {
		s.validated[string(key)] = c.Diagnostics
	}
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

func (s *session) typeOf(typeName string) cty.Type {
	return s.job.Object(finding.Subject{Kind: s.kind, Type: typeName}).Type
}
