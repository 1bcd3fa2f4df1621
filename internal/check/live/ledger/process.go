package ledger

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
)

// How long a call may take, in multiples of the limit for a validation.
const (
	applyLimit = 60
	otherLimit = 6
)

// process is a provider that starts when it is first called, and again after a crash or a Close.
type process struct {
	client.Handler // is send

	run       *Run
	interrupt context.Context
	options   client.StartOptions
	config    cty.Value       // for each start; cty.NilVal until it is known
	started   client.Provider // nil while none runs
}

func (p *process) Schema(context.Context) (*client.Schema, client.Diagnostics) {
	return p.run.job.Schema, nil
}

func (p *process) Function(ctx context.Context, name string) (function.Function, bool) {
	if p.start(ctx).HasErrors() {
		return function.Function{}, false
	}
	return p.started.Function(ctx, name)
}

// Stop does nothing: the timeouts decide when to ask.
func (*process) Stop(context.Context) error { return nil }

func (p *process) Close() error {
	if p.started != nil {
		_ = p.started.Close() // it may have crashed
		p.started = nil
	}
	return nil
}

func (p *process) start(ctx context.Context) client.Diagnostics {
	if p.started != nil {
		return nil
	}
	started, err := p.run.job.Start(context.WithoutCancel(p.interrupt), p.options)
	if err != nil {
		p.run.Trouble = err.Error()
		return client.Diagnostics{{Summary: p.run.Trouble}}
	}
	p.started = client.Intercept(started, p.sendInTime)
	if p.config == cty.NilVal {
		return nil
	}
	diags := p.started.Configure(ctx, p.config)
	if diags.HasErrors() {
		p.run.Trouble = cmp.Or(p.run.Trouble, "the provider refused the configuration that it had accepted before")
		_ = p.Close()
	}
	return diags
}

func (p *process) send(ctx context.Context, c *client.Call) {
	if resource := p.run.job.Schema.Resource(c.TypeName); resource != nil {
		c.Result.Value = cty.NullVal(resource.Type)
	}
	c.Diagnostics = p.start(ctx)
	if !c.Diagnostics.HasErrors() {
		c.Send(ctx, p.started)
	}
	if c.Method == client.Configure {
		p.config = c.Config
	}
	if (rules.Call{Call: *c}).CutShort() {
		_ = p.Close()
	}
}

func (p *process) call(ctx context.Context, c client.Call) rules.Call {
	return rules.Call{Call: *p.Do(ctx, c)}
}

// sendInTime makes every call end in bounded time. One that is late is asked to stop, which lets it return
// what it has made, and is given up one unit later. After an interrupt, a call that is under way still
// has one unit to finish, because a create that is cut short can lose its object.
func (p *process) sendInTime(_ context.Context, call *client.Call, next client.Provider) {
	unit := p.run.job.Timeout
	limit := otherLimit * unit
	if call.Method == client.Apply {
		limit = applyLimit * unit
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(p.interrupt))
	defer cancel()
	var late atomic.Bool
	timer := time.AfterFunc(limit, func() {
		late.Store(true)
		time.AfterFunc(unit, cancel)
		_ = next.Stop(ctx)
	})
	defer timer.Stop()
	if p.interrupt.Err() == nil { // otherwise this call cleans up, and gets its full time
		defer context.AfterFunc(p.interrupt, func() { timer.Reset(unit) })()
	}
	call.Send(ctx, next)
	// A Read that was asked to stop may call its object gone. An apply that succeeds has made one.
	if !late.Load() || call.Method == client.Apply && !call.Diagnostics.HasErrors() {
		return
	}
	name := rules.Call{Call: *call}.Name()
	p.run.Trouble = fmt.Sprintf("the provider did not answer in %s within %v. If it needs longer, raise -timeout.", name, limit)
	if p.interrupt.Err() != nil {
		p.run.Trouble = "the interrupt cut " + name + " short."
	}
	call.Diagnostics = client.Diagnostics{{Summary: "A call was given up", Detail: p.run.Trouble, Cause: client.TimedOut}}
}
