package driver

import (
	"context"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
)

// Repeating returns a driver for several plans of what is nearly one configuration, and the function
// that ends it. On the engine, the plans share their providers' instances.
func Repeating(d Driver) (Driver, func()) {
	e, embedded := d.(Engine)
	if !embedded {
		return d, func() {}
	}
	var keepers []*keeper
	providers := Providers{}
	for name, p := range e.Providers {
		k := &keeper{start: p.Start}
		keepers, providers[name] = append(keepers, k), &Provider{Start: k.take}
	}
	e.Providers = providers
	return e, func() {
		for _, k := range keepers {
			k.end()
		}
	}
}

// keeper holds one instance between plans. A plan that needs more, for aliases, starts them as usual.
type keeper struct {
	start client.Factory

	mu   sync.Mutex
	idle *kept

	upgraded sync.Map // client.Object by upgrade
}

type kept struct {
	client.Provider
	keeper *keeper
	config *cty.Value // nil until it is configured
}

func (k *keeper) take(ctx context.Context) (client.Provider, error) {
	if idle := k.swap(nil); idle != nil {
		return idle, nil
	}
	instance, err := k.start(ctx)
	if err != nil {
		return nil, err
	}
	return &kept{Provider: instance, keeper: k}, nil
}

func (k *keeper) swap(next *kept) (previous *kept) {
	k.mu.Lock()
	defer k.mu.Unlock()
	previous, k.idle = k.idle, next
	return previous
}

func (k *keeper) end() {
	if idle := k.swap(nil); idle != nil {
		_ = idle.Provider.Close()
	}
}

func (p *kept) has(config cty.Value) bool { return p.config != nil && p.config.RawEquals(config) }

func (p *kept) ValidateConfig(ctx context.Context, config cty.Value) client.Diagnostics {
	if p.has(config) {
		return nil
	}
	return p.Provider.ValidateConfig(ctx, config)
}

// Configure never configures one instance twice.
func (p *kept) Configure(ctx context.Context, config cty.Value) client.Diagnostics {
	if p.has(config) {
		return nil
	}
	if p.config != nil {
		fresh, err := p.keeper.start(ctx)
		if err != nil {
			return client.Diagnostics{{Summary: "Failed to start the provider", Detail: err.Error()}}
		}
		_ = p.Provider.Close()
		p.Provider = fresh
	}
	p.config = &config
	return p.Provider.Configure(ctx, config)
}

// upgrade is an object of the one state that all the plans start from.
type upgrade struct {
	typeName string
	json     *byte
}

// Upgrade opens each object once.
func (p *kept) Upgrade(ctx context.Context, typeName string, stored client.Stored) (client.Object, client.Diagnostics) {
	if len(stored.JSON) == 0 {
		return p.Provider.Upgrade(ctx, typeName, stored)
	}
	key := upgrade{typeName, &stored.JSON[0]}
	if object, found := p.keeper.upgraded.Load(key); found {
		return object.(client.Object), nil
	}
	object, diags := p.Provider.Upgrade(ctx, typeName, stored)
	if len(diags) == 0 {
		p.keeper.upgraded.Store(key, object)
	}
	return object, diags
}

func (p *kept) Close() error {
	if other := p.keeper.swap(p); other != nil {
		return other.Provider.Close()
	}
	return nil
}
