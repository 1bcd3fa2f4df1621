package plumb

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/server"
)

// Provider is a declared provider, ready to be served.
type Provider struct {
	declared *server.Provider
}

// NewProvider declares a provider. Its address has the form host/namespace/name.
//
// Config is the model of the provider block; use struct{} for none. configure turns it into the
// client that every handler is made from. It is not called while an argument is unknown, unless that
// is tagged nowait. Its context lasts until the provider is stopped.
func NewProvider[Config, Client any](address string, configure func(context.Context, Config) (Client, error), types ...Type[Client]) *Provider {
	declared := &server.Provider{Address: address, Language: language, Config: reflect.TypeFor[Config]()}
	if configure != nil {
		declared.Configure = func(ctx context.Context, config any) (any, error) { return configure(ctx, typed[Config](config)) }
	}
	for _, t := range types {
		if t.definition != nil {
			declared.Add(t.definition)
		}
	}
	return &Provider{declared}
}

// ProviderOption adds to a provider what needs no client: a [Function], [ProviderMeta] or [ProviderBlockOf].
type ProviderOption interface {
	addTo(*server.Provider)
}

type providerOption func(*server.Provider)

func (o providerOption) addTo(p *server.Provider) { o(p) }

// With adds the options to p, and returns p. Call it before the provider is served.
func (p *Provider) With(options ...ProviderOption) *Provider {
	for _, option := range options {
		if option != nil {
			option.addTo(p.declared)
		}
	}
	return p
}

// ProviderMeta declares the model of the provider_meta block, in which a module tells the provider
// about itself. Handlers get it from [Meta].
func ProviderMeta[Model any]() ProviderOption {
	return providerOption(func(p *server.Provider) { p.Meta = reflect.TypeFor[Model]() })
}

// ProviderBlockOf serves another server's provider and provider_meta blocks, descriptions included,
// as terraform-plugin-mux demands of the servers that it joins. The provider's Config then names only
// the arguments that its configure function wants, if any. The mux configures its servers in order,
// so with this one last, that function can return the client that the other has made.
func ProviderBlockOf(other tfprotov6.ProviderServer) ProviderOption {
	return providerOption(func(p *server.Provider) {
		p.SharedConfigServer = other
		if other == nil {
			p.Faults = append(p.Faults, errors.New("provider: plumb.ProviderBlockOf was given nil; pass the other server"))
		}
	})
}

// Main serves the provider to Terraform or OpenTofu, and is all that a main function needs to call.
// It parses the command line, to which it adds -debug: the provider then prints how to attach the
// CLI to it, and runs until it is interrupted. If it cannot serve, Main exits with status 1.
func (p *Provider) Main() {
	debug := flag.Bool("debug", false, "run on its own, for a debugger, and print how to attach Terraform")
	flag.Parse()
	if err := server.Serve(p.declared, *debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Server returns a new, unconfigured instance of the provider, for terraform-plugin-mux or a test harness.
func (p *Provider) Server() tfprotov6.ProviderServer { return server.New(p.declared) }

// Validate returns every wrong declaration, each with its Go field and the fix. Terraform shows the
// same errors when it starts the provider; call Validate in a test to see them sooner.
// Only Validate reports a type whose name has lost the provider's prefix.
func (p *Provider) Validate() error {
	s := server.New(p.declared)
	return errors.Join(s.Check(), errors.Join(s.CheckNames()...))
}

// typed restores the type of a value that was erased on its way through the server. A nil interface is T's zero.
func typed[T any](erased any) T {
	restored, _ := erased.(T)
	return restored
}
