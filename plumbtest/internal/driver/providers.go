package driver

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/builtin"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/reattach"
)

// Provider is a provider under test: a server in this process, or an executable.
type Provider struct {
	Start client.Factory

	executable string
	server     *reattach.Provider
	schema     *client.Schema
}

// Server6 returns a provider on protocol 6.
func Server6(name string, newServer func() tfprotov6.ProviderServer) *Provider {
	return &Provider{Start: client.InProcess6(newServer), server: reattach.Protocol6(name, newServer)}
}

// Server5 returns a provider on protocol 5.
func Server5(name string, newServer func() tfprotov5.ProviderServer) *Provider {
	return &Provider{Start: client.InProcess5(newServer), server: reattach.Protocol5(name, newServer)}
}

// Executable returns the provider at an absolute path, which runs in dir as it would under a CLI.
func Executable(name, path, dir string) *Provider {
	return &Provider{Start: client.Binary(path, client.BinaryOptions{Name: name, Dir: dir}), executable: path}
}

// Providers holds providers by their type, the last part of an address. Host and namespace do not
// count, so a configuration may give any source or none.
type Providers map[string]*Provider

func (ps Providers) with(name string, provider *Provider) Providers {
	ps = maps.Clone(ps)
	ps[name] = provider
	return ps
}

func (ps Providers) find(provider addr.Provider) (*Provider, error) {
	if provider == addr.Builtin {
		return &Provider{Start: builtin.Factory("")}, nil
	}
	if found := ps[provider.Type]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("the test has no provider named %q, and downloads none; give it to plumbtest.New", provider.Type)
}

func (ps Providers) factory(_ context.Context, provider addr.Provider) (client.Factory, error) {
	found, err := ps.find(provider)
	if err != nil {
		return nil, err
	}
	return found.Start, nil
}

// Schema returns the schema of a provider.
func (ps Providers) Schema(provider addr.Provider) (*client.Schema, error) {
	found, err := ps.find(provider)
	if err != nil {
		return nil, err
	}
	return found.describe(provider.Type)
}

// Graph returns the graph of a configuration that has been planned.
func (ps Providers) Graph(c *config.Config) (*graph.Graph, hcl.Diagnostics) {
	return graph.Build(c, func(provider addr.Provider) (*client.Schema, hcl.Diagnostics) {
		found, _ := ps.Schema(provider) // the plan has had it
		return found, nil
	}, graph.Options{Planning: true})
}

func (p *Provider) describe(name string) (_ *client.Schema, err error) {
	if p.schema == nil {
		p.schema, err = p.Start.Schema(context.Background())
	}
	if err != nil {
		return nil, fmt.Errorf("provider %q: %w", name, err)
	}
	return p.schema, nil
}
