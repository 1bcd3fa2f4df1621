package config

import (
	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const (
	undefinedProvider    = "Reference to undefined provider"
	missingConfiguration = "Missing required provider configuration"
	duplicateRequirement = "Duplicate required provider"
)

// checkProviders checks the names that a module has for providers, and how it comes by their configurations.
func (l *loader) checkProviders(n *node) {
	l.checkLocalNames(n.declared)
	for _, call := range n.declared.calls {
		for _, p := range call.passed {
			l.checkGiven(n, p.inParent)
		}
	}
	if n.call == nil {
		return
	}
	l.checkOwnBlocks(n)
	for _, p := range n.call.passed {
		l.checkReceived(n, p)
	}
	for _, requirement := range n.declared.requirements {
		for alias := range requirement.Aliases {
			if _, passed := n.call.passed[alias]; !passed && !n.declared.configures(alias) {
				l.fail(n.call.Range, missingConfiguration, "The module lists %[1]s in configuration_aliases. Pass it one: providers = { %[1]s = %[2]s }.", alias, alias.Name)
			}
		}
	}
}

// configures reports whether the directory has a provider block that is not empty.
func (d *directory) configures(local addr.LocalProvider) bool {
	block := d.providers[local]
	return block != nil && !block.empty()
}

// checkLocalNames finds one provider under two names, and types that imply no valid name.
func (l *loader) checkLocalNames(d *directory) {
	declared := map[addr.Provider]string{}
	for _, name := range names(d.requirements) {
		r := d.requirements[name]
		if other, taken := declared[r.Provider]; r.Declared && taken {
			l.warn(r.Range, duplicateRequirement, "%s is required both as %s and as %s. Keep one name, and use aliases for more configurations.", r.Provider.ForDisplay(), other, name)
		} else if r.Declared {
			declared[r.Provider] = name
		}
	}
	for local := range d.providers {
		if other, taken := declared[d.providerFor(local.Name)]; taken && !d.requires(local.Name) {
			l.warn(d.requirements[other].Range, duplicateRequirement, "This provider is required as %s, but a provider block calls it %s. Use one name for both.", other, local.Name)
		}
	}
	for _, resource := range d.resources {
		name := resource.LocalProvider.Name
		if resource.provider != nil || d.requires(name) {
			continue
		}
		if _, err := tfaddr.ParseProviderPart(name); err != nil {
			l.fail(resource.Range, invalidProviderName, "A type starts with its provider's name, and %q cannot be one. Correct the type, or add a provider argument.", name)
		} else if other, taken := declared[d.providerFor(name)]; taken {
			l.warn(resource.Range, duplicateRequirement, "The type implies the name %s, but the module requires that provider as %[2]s. Add provider = %[2]s.", name, other)
		}
	}
}

// checkGiven checks a default configuration that n passes to a module that it calls.
func (l *loader) checkGiven(n *node, given *providerRef) {
	if given.Alias != "" || n.declared.configures(given.LocalProvider) {
		return
	}
	if !n.declared.requires(given.Name) {
		l.warnUndefined(n, given)
	} else if n.call != nil && n.call.passed[given.LocalProvider] == (passing{}) {
		l.warn(n.call.Range, missingConfiguration,
			"The module passes %[1]s on, at %[2]s, which it can do only with a configuration that it is passed. Add providers = { %[1]s = %[1]s }.", given, line(given.Range))
	}
}

func (l *loader) warnUndefined(n *node, ref *providerRef) {
	fix := "Add " + ref.Name + " to its required_providers"
	if ref.Alias != "" {
		fix = "List it in the configuration_aliases of its required_providers"
	}
	l.warn(ref.Range, undefinedProvider, "The module in %q does not declare %s, which is taken to be %s. %s.", n.Dir, ref, n.declared.providerFor(ref.Name).ForDisplay(), fix)
}

// checkReceived checks a configuration that n is passed.
func (l *loader) checkReceived(n *node, p passing) {
	d, local := n.declared, p.inChild.LocalProvider
	block := d.providers[local]
	if d.configures(local) {
		l.fail(p.inChild.Range, "Cannot override provider configuration", "The module configures %s itself, at %s. Remove that block, or do not pass it one.", local, line(block.Range))
	}
	declared := d.requires(local.Name) && (local.Alias == "" || d.requirements[local.Name].Aliases[local])
	if !declared && (block == nil || !block.empty()) {
		l.warnUndefined(n, p.inChild)
	}
	given, wanted := n.parent.declared.providerFor(p.inParent.Name), d.providerFor(local.Name)
	if addr.Canonical(given) != addr.Canonical(wanted) {
		l.fail(p.inParent.Range, "Provider type mismatch",
			"%s configures %s, but the module's %s is %s. Pass another configuration, or give both the same source in required_providers.",
			p.inParent, given.ForDisplay(), local, wanted.ForDisplay())
	}
}

// checkOwnBlocks checks the provider blocks of a called module.
func (l *loader) checkOwnBlocks(n *node) {
	firstEmpty := map[string]hcl.Range{}
	for local, block := range n.declared.providers {
		if block.empty() {
			if first, seen := firstEmpty[local.Name]; !seen || compareRanges(block.Range, first) < 0 {
				firstEmpty[local.Name] = block.Range
			}
		} else if at, found := n.repeatedOrDelayed(); found {
			l.fail(at, "Module is incompatible with count, for_each, and depends_on",
				"%s has a provider block, at %s, and a provider is configured once, before its module is expanded. "+
					"Move the block to the root module, and pass it down with providers.", n.Path, line(block.Range))
		}
	}
	for name, at := range firstEmpty {
		l.warn(at, "Redundant empty provider block", "To receive a configuration, a module needs no block. Remove it, and list %s in required_providers, with any aliases in configuration_aliases.", name)
	}
}

// repeatedOrDelayed finds the nearest count, for_each or depends_on among the calls that lead to n.
func (n *node) repeatedOrDelayed() (hcl.Range, bool) {
	for ; n.call != nil; n = n.parent {
		switch {
		case n.call.Count != nil:
			return n.call.Count.Range(), true
		case n.call.ForEach != nil:
			return n.call.ForEach.Range(), true
		case len(n.call.DependsOn) > 0:
			return n.call.DependsOn[0].SourceRange(), true
		}
	}
	return hcl.Range{}, false
}
