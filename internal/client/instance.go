package client

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/semaphore"

	"github.com/plumb-tf/plumb/internal/client/schemacache"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
)

// sharedSchema is what the instances of one Factory have in common.
type sharedSchema struct {
	fetching *semaphore.Weighted
	schema   atomic.Pointer[Schema]
}

// instance is the Provider of every protocol and transport.
type instance struct {
	transport transport
	protocol  protocol
	shared    *sharedSchema
	cached    *schemacache.Entry // nil unless it is a binary with a cache
	priming   *semaphore.Weighted
	primed    atomic.Bool // this instance has been asked for its schema
	closed    atomic.Bool
	close     func() error
}

// newFactory returns a Factory of the transports that connect makes, with their protocol versions.
func newFactory(connect func(context.Context, StartOptions) (transport, int, error)) Factory {
	shared := &sharedSchema{fetching: semaphore.NewWeighted(1)}
	return func(ctx context.Context, options StartOptions) (Provider, error) {
		t, version, err := connect(ctx, options)
		if err != nil {
			return nil, err
		}
		var cached *schemacache.Entry
		if b, isBinary := t.(*binary); isBinary {
			cached = b.cached
		}
		return &instance{
			cached:    cached,
			transport: t,
			protocol:  protocols[version](),
			shared:    shared,
			priming:   semaphore.NewWeighted(1),
			close:     sync.OnceValue(t.close),
		}, nil
	}
}

func (p *instance) invoke(ctx context.Context, call rpc, values fields) (message, error) {
	return p.send(ctx, p.protocol[call], values)
}

func (p *instance) send(ctx context.Context, m method, values fields) (message, error) {
	none := message{m.response.Zero()}
	if p.closed.Load() {
		return none, errors.New("the provider is closed")
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	request := message{m.request.New()}
	request.fill(values)
	response, err := p.transport.invoke(ctx, m, request.Interface())
	if err != nil {
		// The provider has the deadline too, and its timer may fire just before ours.
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 {
			<-ctx.Done()
		}
		return none, err
	}
	return message{response.ProtoReflect()}, nil
}

// prime makes the schema call that some providers need before any other.
func (p *instance) prime(ctx context.Context) Diagnostics {
	if err := p.priming.Acquire(ctx, 1); err != nil {
		return Diagnostics{failure(ctx, getSchema, err)}
	}
	defer p.priming.Release(1)
	if !p.primed.Load() {
		x := &exchange{ctx: ctx, instance: p}
		if x.call(getSchema, nil); x.failed() {
			return x.diags
		}
		p.primed.Store(true)
	}
	return nil
}

// begin starts an exchange about the provider itself.
func (p *instance) begin(ctx context.Context) *exchange {
	x := &exchange{ctx: ctx, instance: p, typeName: "the provider", ty: cty.DynamicPseudoType}
	if x.schema, x.diags = p.fetch(ctx); x.failed() {
		x.schema = &Schema{}
		return x
	}
	x.ty = x.schema.Config().Type
	if !x.schema.schemaOptional && !p.primed.Load() {
		x.diags = p.prime(ctx)
	}
	return x
}

func (p *instance) beginResource(ctx context.Context, typeName string) *exchange {
	x := p.begin(ctx)
	x.about("resource type", typeName, x.schema.Resource(typeName))
	return x
}

func (p *instance) beginDataSource(ctx context.Context, typeName string) *exchange {
	x := p.begin(ctx)
	x.about("data source", typeName, x.schema.DataSource(typeName))
	return x
}

// about turns the exchange to one type of the schema.
func (x *exchange) about(kind, typeName string, found *schema.Resource) {
	x.typeName, x.ty = typeName, cty.DynamicPseudoType
	if found != nil {
		x.ty = found.Type
	} else if !x.failed() {
		x.errorf("Invalid "+kind, "The provider has no %s %q.", kind, typeName)
	}
}

func (p *instance) Schema(ctx context.Context) (*Schema, Diagnostics) {
	c, diags := p.fetch(ctx)
	if c == nil {
		return nil, diags
	}
	return c, append(diags, c.warnings...)
}

func (p *instance) ValidateConfig(ctx context.Context, config cty.Value) Diagnostics {
	x := p.begin(ctx)
	x.call(validateConfig, fields{"config": x.encode(config)})
	return x.diags
}

func (p *instance) Configure(ctx context.Context, config cty.Value) Diagnostics {
	x := p.begin(ctx)
	x.call(configure, fields{"terraform_version": contract.TerraformVersion, "config": x.encode(config), "client_capabilities": clientCapabilities})
	return x.diags
}

func (p *instance) Stop(ctx context.Context) error {
	response, err := p.invoke(ctx, stopProvider, nil)
	if err != nil {
		return errors.New(failure(ctx, stopProvider, err).Detail)
	}
	if refusal := response.text("Error"); refusal != "" {
		return errors.New(refusal)
	}
	return nil
}

func (p *instance) Close() error {
	p.closed.Store(true)
	return p.close()
}
