package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// providerKey identifies a configuration within a module. Local names do not count: a module
// inherits by source, whatever its caller calls the provider.
type providerKey struct {
	provider addr.Provider
	alias    string
}

// address returns the address that a configuration has if n declares it.
func (n *node) address(local addr.LocalProvider) addr.ProviderConfig {
	return addr.ProviderConfig{Module: n.Path, Provider: n.declared.providerFor(local.Name), Alias: local.Alias}
}

func (n *node) key(local addr.LocalProvider) providerKey {
	return providerKey{addr.Canonical(n.declared.providerFor(local.Name)), local.Alias}
}

// resolveProviders gives each resource of n its configuration. Its parent is already resolved.
func (l *loader) resolveProviders(n *node) {
	n.available = map[providerKey]addr.ProviderConfig{}
	var passed map[addr.LocalProvider]passing
	if n.call != nil {
		passed = n.call.passed
	} else {
		for name, requirement := range n.Requirements {
			if local := (addr.LocalProvider{Name: name}); requirement.Declared {
				n.available[n.key(local)] = n.address(local)
			}
		}
	}
	for local, block := range n.declared.providers {
		p := &Provider{Local: local, Addr: n.address(local), Body: block.Body, Range: block.Range}
		if _, received := passed[local]; received {
			n.Receivers = append(n.Receivers, p)
		} else {
			n.Providers[local], n.available[n.key(local)] = p, p.Addr
		}
	}
	for local, p := range passed {
		given, found := n.parent.available[n.parent.key(p.inParent.LocalProvider)]
		if !found {
			given = n.parent.address(p.inParent.LocalProvider)
			// The summary, and its lack of a place, are Terraform's.
			l.fail(hcl.Range{}, "missing provider "+given.String(),
				"At %s, %s is passed to a module, but its caller neither has a provider block for it nor is passed it. Add one of the two.", line(p.inParent.Range), p.inParent)
		}
		n.available[n.key(local)] = given
	}
	for _, resource := range n.Resources {
		resource.Provider = n.resolve(resource.LocalProvider)
	}
	for _, action := range n.Actions {
		action.Provider = n.resolve(action.LocalProvider)
	}
}

func (n *node) resolve(local addr.LocalProvider) addr.ProviderConfig {
	key := n.key(local)
	for at := n; at != nil; at = at.parent {
		if config, found := at.available[key]; found {
			return config
		}
		if local.Alias != "" {
			return n.address(local) // an alias is never inherited
		}
	}
	return addr.ProviderConfig{Provider: n.declared.providerFor(local.Name)}
}
