package addr

import (
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Provider is a provider's source address: host, namespace and type.
type Provider = tfaddr.Provider

// Builtin is the provider of terraform_data and terraform_remote_state.
var Builtin = Provider{Hostname: tfaddr.BuiltInProviderHost, Namespace: tfaddr.BuiltInProviderNamespace, Type: "terraform"}

// OpenTofu gives a source without a host this one, where Terraform gives it its own.
const openTofuHost = "registry.opentofu.org"

// ImpliedProvider returns the provider that a local name stands for when nothing requires it.
func ImpliedProvider(name string) Provider {
	if name == Builtin.Type {
		return Builtin
	}
	return Provider{Hostname: tfaddr.DefaultProviderRegistryHost, Namespace: "hashicorp", Type: name}
}

// Canonical returns the address under which p is the same provider to Terraform and to OpenTofu.
func Canonical(p Provider) Provider {
	if p.Hostname == openTofuHost {
		p.Hostname = tfaddr.DefaultProviderRegistryHost
	}
	return p
}

// LocalProvider is a provider configuration as one module names it, such as aws.west.
type LocalProvider struct {
	Name, Alias string
}

func (p LocalProvider) String() string { return p.Name + suffix(p.Alias) }

// ProviderConfig is a provider block, or the empty one that the root module implies.
type ProviderConfig struct {
	Module   Module
	Provider Provider
	Alias    string
}

// Canonical is [Canonical] for a configuration.
func (p ProviderConfig) Canonical() ProviderConfig {
	p.Provider = Canonical(p.Provider)
	return p
}

// String returns the address as state spells it.
func (p ProviderConfig) String() string {
	return p.Module.Prefix() + "provider[" + Quote(p.Provider.String()) + "]" + suffix(p.Alias)
}

func suffix(name string) string {
	if name == "" {
		return ""
	}
	return "." + name
}
