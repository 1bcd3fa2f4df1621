// Package providers starts, configures and stops the provider instances of one command.
package providers

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/install"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Finder returns the factory of a provider.
type Finder func(context.Context, addr.Provider) (client.Factory, error)

// Pool holds the running instances. It is safe for concurrent use.
type Pool struct {
	find Finder

	mu         sync.Mutex
	sources    map[addr.Provider]*source
	configured map[addr.ProviderConfig]client.Provider
	running    []client.Provider
}

// source is one provider. Its first instance gives the schema, validates and runs functions, and
// then serves the first configuration too, which saves starting a process.
type source struct {
	mu      sync.Mutex
	factory client.Factory
	schema  client.Schema
	first   client.Provider
	taken   bool
}

// NewPool returns a pool in which nothing runs yet.
func NewPool(find Finder) *Pool {
	return &Pool{find: find, sources: map[addr.Provider]*source{}, configured: map[addr.ProviderConfig]client.Provider{}}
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
		return hcl.Diagnostics{install.Diagnostic(err)}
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
	instance, err := s.factory(ctx)
	if err != nil {
		return nil, problem.Error("Failed to load plugin schemas", nil, "The provider %s did not start: %s", provider.ForDisplay(), err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = append(p.running, instance)
	return instance, nil
}

// Schema returns the provider's schema.
func (p *Pool) Schema(ctx context.Context, provider addr.Provider) (schema client.Schema, diags hcl.Diagnostics) {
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

// Reserve starts the instance of a provider configuration, for the caller to configure.
func (p *Pool) Reserve(ctx context.Context, at addr.ProviderConfig) (instance client.Provider, diags hcl.Diagnostics) {
	diags = p.with(ctx, at.Provider, func(s *source) (diags hcl.Diagnostics) {
		if s.taken {
			instance, diags = p.start(ctx, at.Provider, s)
			return diags
		}
		diags = p.ensureFirst(ctx, at.Provider, s)
		instance, s.taken = s.first, true
		return diags
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.configured[at.Canonical()] = instance
	return instance, diags
}

// Configured returns the instance that was reserved for a configuration.
func (p *Pool) Configured(at addr.ProviderConfig) client.Provider {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.configured[at.Canonical()]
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

// Place turns a provider's diagnostics into the engine's. locate finds the argument at a path, and
// fallback is the place of the rest; either may be nil.
func Place(reported client.Diagnostics, locate func(cty.Path) (hcl.Range, bool), fallback *hcl.Range) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, d := range reported {
		placed := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: d.Summary, Detail: d.Detail, Subject: fallback}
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
