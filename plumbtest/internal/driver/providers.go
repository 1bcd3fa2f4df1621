package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	testing "github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/builtin"
)

// Provider is a provider under test: a server in this process, or an executable.
type Provider struct {
	Start client.Factory

	executable string
	protocol   int
	register   func(*grpc.Server) error
	schema     client.Schema
}

// Server6 returns a provider on protocol 6.
func Server6(name string, newServer func() tfprotov6.ProviderServer) *Provider {
	plugin := tf6server.GRPCProviderPlugin{Name: name, GRPCProvider: newServer, Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(&testing.RuntimeT{})}}
	return &Provider{Start: client.InProcess6(newServer), protocol: 6, register: func(s *grpc.Server) error { return plugin.GRPCServer(nil, s) }}
}

// Server5 returns a provider on protocol 5.
func Server5(name string, newServer func() tfprotov5.ProviderServer) *Provider {
	plugin := tf5server.GRPCProviderPlugin{Name: name, GRPCProvider: newServer, Opts: []tf5server.ServeOpt{tf5server.WithLoggingSink(&testing.RuntimeT{})}}
	return &Provider{Start: client.InProcess5(newServer), protocol: 5, register: func(s *grpc.Server) error { return plugin.GRPCServer(nil, s) }}
}

// Executable returns the provider at an absolute path, which runs in dir as it would under a CLI.
func Executable(name, path, dir string) *Provider {
	return &Provider{Start: client.Binary(path, client.BinaryOptions{Name: name, Dir: dir}), executable: path}
}

// Providers holds providers by their type, the last part of an address. Host and namespace do not
// count, so a configuration may give any source or none.
type Providers map[string]*Provider

func (ps Providers) find(provider addr.Provider) (*Provider, error) {
	if provider == addr.Builtin {
		return &Provider{Start: builtin.Factory("")}, nil
	}
	if found := ps[provider.Type]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("the test has no provider named %q, and downloads none; give it to plumbtest.New", provider.Type)
}

// Schema returns the schema of a provider.
func (ps Providers) Schema(ctx context.Context, provider addr.Provider) (client.Schema, error) {
	found, err := ps.find(provider)
	if err != nil {
		return nil, err
	}
	if found.schema != nil {
		return found.schema, nil
	}
	instance, err := found.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer instance.Close()
	schema, diags := instance.Schema(ctx)
	var errs []error
	for _, d := range diags {
		if !d.Warning {
			errs = append(errs, fmt.Errorf("provider %q: %s: %s", provider.Type, d.Summary, d.Detail))
		}
	}
	found.schema = schema
	return schema, errors.Join(errs...)
}
