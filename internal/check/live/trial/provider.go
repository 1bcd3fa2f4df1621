package trial

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/workspace"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

type method uint8

const (
	validating method = iota
	upgrading
	reading
	planning
	applying
	importing
	moving
	opening
	renewing
	closing
)

// call is one request about the object under trial, and its answer.
type call struct {
	method
	typeName               string
	priorIdentity          client.Identity // of a read
	prior, config, planned cty.Value       // planned is what an apply was given
	result                 client.Object
	replace                []cty.Path
	legacy                 bool
	diags                  client.Diagnostics
}

// recorder is the provider as trials see it: configured already, alive from one command to the
// next, started again after a crash, and keeping its calls to be judged.
type recorder struct {
	*ledger.Guard // the process; nil between a crash and the next call

	ledger    *ledger.Ledger
	job       job.Job
	kind      finding.Kind
	interrupt context.Context
	config    cty.Value
	fresh     bool // a new process for each command, as under Terraform
	calls     []call
	validated map[string]client.Diagnostics
	watch     func(call)   // sees each call; may be nil
	lease     client.Lease // of the last open
	renews    bool         // renew before a close
	trouble   string       // why no more trials can be made
	unusable  bool         // nor any other call
	lastRead  cty.Value    // the last object that a Read found
	deletions []deletion
}

// take returns the calls since the last time.
func (r *recorder) take() []call {
	calls := r.calls
	r.calls = nil
	return calls
}

// takeDeletions returns the successful deletes since the last time.
func (r *recorder) takeDeletions() []deletion {
	deletions := r.deletions
	r.deletions = nil
	return deletions
}

func (r *recorder) end() {
	if r.Guard != nil {
		_ = r.Guard.Close()
		r.Guard = nil
	}
}

func (r *recorder) ensure(ctx context.Context) client.Diagnostics {
	if r.Guard != nil {
		return nil
	}
	started, err := r.ledger.Start(r.interrupt)
	if err != nil {
		r.trouble, r.unusable = err.Error(), true
		return client.Diagnostics{{Summary: r.trouble}}
	}
	r.Guard = started
	diags := started.Configure(ctx, r.config)
	if diags.HasErrors() {
		r.trouble, r.unusable = "the provider refused the configuration that it had accepted before", true
		r.end()
	}
	return diags
}

// record makes a call, which fills in its answer.
func (r *recorder) record(ctx context.Context, typeName string, c call, send func(*call) client.Diagnostics) call {
	c.typeName, c.result.Value = typeName, cty.NullVal(r.typeOf(typeName))
	if c.diags = r.ensure(ctx); !c.diags.HasErrors() {
		c.diags = send(&c)
	}
	for _, d := range c.diags {
		if d.Summary == workspace.Unanswered {
			r.trouble, r.unusable = "the provider did not answer. "+d.Detail, true
		}
	}
	if c.cutShort() {
		r.end()
	}
	return r.keep(c)
}

func (r *recorder) keep(c call) call {
	if r.calls = append(r.calls, c); r.watch != nil {
		r.watch(c)
	}
	return c
}

func (r *recorder) typeOf(typeName string) cty.Type {
	return r.job.Object(finding.Subject{Kind: r.kind, Type: typeName}).Type
}

// cutShort reports whether the provider did not finish the call, so that nobody knows what it did.
func (c call) cutShort() bool {
	return slices.ContainsFunc(c.diags, func(d client.Diagnostic) bool { return isCrash(d) || d.Summary == workspace.Unanswered })
}

// refused reports whether the provider chose to answer with an error.
func (c call) refused() bool {
	return !c.cutShort() && slices.ContainsFunc(c.diags, func(d client.Diagnostic) bool {
		return !d.Warning && d.Summary != invalidResult && d.Summary != differentValue
	})
}

// withheld reports whether the error is the ledger's, and not the provider's.
func (c call) withheld() bool {
	_, said := c.said(ledger.Refused)
	return said
}

// said returns the first error that begins with one of the summaries. SDKv2 puts a whole text in a summary.
func (c call) said(summaries ...string) (client.Diagnostic, bool) {
	for _, d := range c.diags {
		if !d.Warning && slices.ContainsFunc(summaries, func(summary string) bool { return strings.HasPrefix(d.Summary, summary) }) {
			return d, true
		}
	}
	return client.Diagnostic{}, false
}

// unconfigurable spares trials a provider block.
type unconfigurable struct{ client.Details }

func (unconfigurable) Config() *schema.Object  { return schema.NewObject() }
func (unconfigurable) FunctionNames() []string { return nil }

func (r *recorder) Schema(context.Context) (client.Schema, client.Diagnostics) {
	return unconfigurable{r.job.Schema}, nil
}

func (*recorder) ValidateConfig(context.Context, cty.Value) client.Diagnostics { return nil }
func (*recorder) Configure(context.Context, cty.Value) client.Diagnostics      { return nil }
func (*recorder) Stop(context.Context) error                                   { return nil }

func (*recorder) Function(context.Context, string) (function.Function, bool) {
	return function.Function{}, false
}

func (r *recorder) Close() error {
	if r.fresh {
		r.end()
	}
	return nil
}

// ValidateResource serves a type of either kind.
func (r *recorder) ValidateResource(ctx context.Context, typeName string, config cty.Value) client.Diagnostics {
	key, err := msgpack.Marshal(config, r.typeOf(typeName))
	if diags, asked := r.validated[string(key)]; asked {
		return r.keep(call{method: validating, typeName: typeName, config: config, diags: diags}).diags
	}
	c := r.record(ctx, typeName, call{method: validating, config: config}, func(*call) client.Diagnostics {
		if r.kind == finding.Ephemeral {
			return r.Guard.ValidateEphemeral(ctx, typeName, config)
		}
		return r.Guard.ValidateResource(ctx, typeName, config)
	})
	if err == nil && r.Guard != nil {
		r.validated[string(key)] = c.diags
	}
	return c.diags
}

func (r *recorder) Upgrade(ctx context.Context, typeName string, stored client.Stored) (client.Object, client.Diagnostics) {
	c := r.record(ctx, typeName, call{method: upgrading}, func(c *call) (diags client.Diagnostics) {
		c.result, diags = r.Guard.Upgrade(ctx, typeName, stored)
		return diags
	})
	return c.result, c.diags
}

func (r *recorder) Read(ctx context.Context, typeName string, current client.Object) (client.Object, client.Diagnostics) {
	c := r.record(ctx, typeName, call{method: reading, prior: current.Value, priorIdentity: current.Identity}, func(c *call) (diags client.Diagnostics) {
		c.result, diags = r.Guard.Read(ctx, typeName, current)
		return diags
	})
	if !c.result.Value.IsNull() {
		r.lastRead = c.result.Value
	}
	return c.result, c.diags
}

func (r *recorder) Plan(ctx context.Context, typeName string, request client.PlanRequest) (client.Planned, client.Diagnostics) {
	c := r.record(ctx, typeName, call{method: planning, prior: request.Prior.Value, config: request.Config}, func(c *call) client.Diagnostics {
		planned, diags := r.Guard.Plan(ctx, typeName, request)
		c.result, c.replace, c.legacy = planned.Object, planned.RequiresReplace, planned.Legacy
		return diags
	})
	return client.Planned{Object: c.result, RequiresReplace: c.replace, Legacy: c.legacy}, c.diags
}

func (r *recorder) Apply(ctx context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	sent := call{method: applying, prior: request.Prior, config: request.Config, planned: request.Planned.Value}
	c := r.record(ctx, typeName, sent, func(c *call) client.Diagnostics {
		applied, diags := r.Guard.Apply(ctx, typeName, request)
		c.result, c.legacy = applied.Object, applied.Legacy
		return diags
	})
	if request.Config.IsNull() && !c.diags.HasErrors() {
		object := client.Object{Value: request.Prior, Private: request.Planned.Private, Identity: request.Planned.Identity}
		r.deletions = append(r.deletions, deletion{object, r.lastRead, len(c.diags) > 0})
	}
	return client.Applied{Object: c.result, Legacy: c.legacy}, c.diags
}

func (r *recorder) Import(ctx context.Context, typeName, id string) ([]client.Imported, client.Diagnostics) {
	return r.recordImport(ctx, typeName, func() ([]client.Imported, client.Diagnostics) { return r.Guard.Import(ctx, typeName, id) })
}

func (r *recorder) ImportByIdentity(ctx context.Context, typeName string, identity cty.Value) ([]client.Imported, client.Diagnostics) {
	return r.recordImport(ctx, typeName, func() ([]client.Imported, client.Diagnostics) {
		return r.Guard.ImportByIdentity(ctx, typeName, identity)
	})
}

func (r *recorder) recordImport(ctx context.Context, typeName string, send func() ([]client.Imported, client.Diagnostics)) (stubs []client.Imported, _ client.Diagnostics) {
	c := r.record(ctx, typeName, call{method: importing}, func(c *call) (diags client.Diagnostics) {
		if stubs, diags = send(); len(stubs) > 0 && stubs[0].TypeName == typeName {
			c.result = stubs[0].Object
		}
		return diags
	})
	return stubs, c.diags
}

func (r *recorder) Move(ctx context.Context, typeName string, from client.MoveSource) (client.Object, client.Diagnostics) {
	c := r.record(ctx, typeName, call{method: moving}, func(c *call) (diags client.Diagnostics) {
		c.result, diags = r.Guard.Move(ctx, typeName, from)
		return diags
	})
	return c.result, c.diags
}

// last returns the last call of a method that was not about a delete.
func last(calls []call, m method) (call, bool) {
	for _, c := range slices.Backward(calls) {
		if c.method == m && (m != planning && m != applying || !c.config.IsNull()) {
			return c, true
		}
	}
	return call{}, false
}
