// Package providers starts, configures and stops the provider instances of one command.
package providers

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Finder returns the factory of a provider.
type Finder func(context.Context, addr.Provider) (client.Factory, error)

// Pool holds the running instances. It is safe for concurrent use.
type Pool struct {
	find Finder

	mu         sync.Mutex
	sources    map[addr.Provider]*source
	configured map[addr.ProviderConfig]configured
	running    []client.Provider
}

// source is one provider. Its first instance gives the schema, validates and runs functions, and
// then serves the first configuration too, which saves starting a process.
type source struct {
	mu      sync.Mutex
	factory client.Factory
	schema  *client.Schema
	first   client.Provider
	taken   bool
}

// configured is the instance of one provider configuration.
type configured struct {
	instance client.Provider
	first    bool // it is its source's first instance
	config   cty.Value
	accepted bool
}

// NewPool returns a pool in which nothing runs yet.
func NewPool(find Finder) *Pool {
	return &Pool{find: find, sources: map[addr.Provider]*source{}, configured: map[addr.ProviderConfig]configured{}}
}

// with runs use on the provider's source, whose schema is loaded.
func (p *Pool) with(ctx context.Context, provider addr.Provider, use func(*source) hcl.Diagnostics) hcl.Diagnostics {
	p.mu.Lock()
	s := p.sources[addr.Canonical(provider)]
	if s == nil {
		s = &source{}
		p.sources[addr.Canonical(provider)] = s
	}
	p.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.schema == nil {
		if diags := p.load(ctx, provider, s); diags.HasErrors() {
			return diags
		}
	}
	return use(s)
}

func (p *Pool) load(ctx context.Context, provider addr.Provider, s *source) hcl.Diagnostics {
	var err error
	if s.factory, err = p.find(ctx, provider); err != nil {
		return problem.Diagnose("Failed to install provider", err)
	}
	if diags := p.ensureFirst(ctx, provider, s); diags.HasErrors() {
		return diags
	}
	schema, reported := s.first.Schema(ctx)
	if reported.HasErrors() {
		return Place(reported, nil, nil)
	}
	s.schema = schema
	return nil
}

func (p *Pool) ensureFirst(ctx context.Context, provider addr.Provider, s *source) (diags hcl.Diagnostics) {
	if s.first == nil {
		s.first, diags = p.start(ctx, provider, s)
	}
	return diags
}

func (p *Pool) start(ctx context.Context, provider addr.Provider, s *source) (client.Provider, hcl.Diagnostics) {
	instance, err := s.factory(ctx, client.StartOptions{})
	if err != nil {
		return nil, problem.Error("Failed to load plugin schemas", nil, "The provider %s did not start: %s", provider.ForDisplay(), err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = append(p.running, instance)
	return instance, nil
}

// Schema returns the provider's schema.
func (p *Pool) Schema(ctx context.Context, provider addr.Provider) (schema *client.Schema, diags hcl.Diagnostics) {
	diags = p.with(ctx, provider, func(s *source) hcl.Diagnostics {
		schema = s.schema
		return nil
	})
	return schema, diags
}

// Any returns an instance for the calls that need no configuration.
func (p *Pool) Any(ctx context.Context, provider addr.Provider) (instance client.Provider, diags hcl.Diagnostics) {
	diags = p.with(ctx, provider, func(s *source) hcl.Diagnostics {
		diags := p.ensureFirst(ctx, provider, s)
		instance = s.first
		return diags
	})
	return instance, diags
}

// Validate returns what the provider says of a configuration, or else why it could not be asked.
func (p *Pool) Validate(ctx context.Context, at addr.ProviderConfig, config cty.Value) (client.Diagnostics, hcl.Diagnostics) {
	instance, diags := p.Any(ctx, at.Provider)
	if diags.HasErrors() {
		return nil, diags
	}
	return instance.ValidateConfig(ctx, config), nil
}

// Configure is Validate, and then configures an instance. One that an earlier command has left running
// serves again if it has accepted the same values. Otherwise it is ended, as none is configured twice.
func (p *Pool) Configure(ctx context.Context, at addr.ProviderConfig, config cty.Value) (client.Diagnostics, hcl.Diagnostics) {
	earlier := p.lookUp(at)
	if earlier.accepted && earlier.config.RawEquals(config) {
		return nil, nil
	}
	c := configured{config: config}
	diags := p.with(ctx, at.Provider, func(s *source) (diags hcl.Diagnostics) {
		if earlier.instance != nil {
			_ = earlier.instance.Close()
		}
		if earlier.first {
			s.first, s.taken = nil, false
		}
		if s.taken {
			c.instance, diags = p.start(ctx, at.Provider, s)
			return diags
		}
		diags = p.ensureFirst(ctx, at.Provider, s)
		c.instance, c.first, s.taken = s.first, true, true
		return diags
	})
	var reported client.Diagnostics
	if !diags.HasErrors() {
		reported = c.instance.ValidateConfig(ctx, config)
		if !reported.HasErrors() {
			reported = append(reported, c.instance.Configure(ctx, config)...)
		}
		c.accepted = !reported.HasErrors()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.configured[at.Canonical()] = c
	return reported, diags
}

func (p *Pool) lookUp(at addr.ProviderConfig) configured {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.configured[at.Canonical()]
}

// Configured returns the instance of a provider configuration.
func (p *Pool) Configured(at addr.ProviderConfig) client.Provider { return p.lookUp(at).instance }

// Configuration returns the values that Configure was given, and whether the provider accepted them.
func (p *Pool) Configuration(at addr.ProviderConfig) (config cty.Value, accepted bool) {
	c := p.lookUp(at)
	return c.config, c.accepted
}

// Stop asks every running instance to end its calls early.
func (p *Pool) Stop(ctx context.Context) {
	p.mu.Lock()
	running := p.running
	p.mu.Unlock()
	for _, instance := range running {
		_ = instance.Stop(ctx) // one that cannot stop early finishes its calls
	}
}

// Close ends every instance. The pool keeps the schemas, and starts new instances on demand.
// Nothing else may use the pool meanwhile.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, instance := range p.running {
		closing.Go(func() { _ = instance.Close() })
	}
	closing.Wait()
	p.running = nil
	clear(p.configured)
	for _, s := range p.sources {
		s.first, s.taken = nil, false
	}
}

// WithCause gives new diagnostics their cause.
func WithCause(cause client.Cause, diags hcl.Diagnostics) hcl.Diagnostics {
	for _, d := range diags {
		d.Extra = cause
	}
	return diags
}

// CauseOf returns the cause of one of the engine's diagnostics.
func CauseOf(d *hcl.Diagnostic) client.Cause {
	cause, _ := hcl.DiagnosticExtra[client.Cause](d)
	return cause
}

// Place turns a provider's diagnostics into the engine's. locate finds the argument at a path, and
// fallback is the place of the rest; either may be nil.
func Place(reported client.Diagnostics, locate func(cty.Path) (hcl.Range, bool), fallback *hcl.Range) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, d := range reported {
		placed := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: d.Summary, Detail: d.Detail, Subject: fallback}
		if d.Cause != client.Unclassified {
			placed.Extra = d.Cause
		}
		if d.Warning {
			placed.Severity = hcl.DiagWarning
		}
		if locate != nil && len(d.Path) > 0 {
			if at, found := locate(d.Path); found {
				placed.Subject = &at
			}
		}
		diags = append(diags, placed)
	}
	return diags
}
