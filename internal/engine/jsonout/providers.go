package jsonout

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

type providerConfig struct {
	Name        string      `json:"name"`
	FullName    string      `json:"full_name"`
	Alias       string      `json:"alias,omitempty"`
	Constraint  string      `json:"version_constraint,omitempty"`
	Module      addr.Module `json:"module_address,omitempty"`
	Expressions expressions `json:"expressions,omitempty"`
}

func newProviderConfig(m *config.Module, local addr.LocalProvider, provider addr.Provider) providerConfig {
	p := providerConfig{Name: local.Name, FullName: provider.String(), Alias: local.Alias, Module: m.Path}
	if required := m.Requirements[local.Name]; required != nil {
		p.Constraint = constraintText(required.Versions)
	}
	return p
}

// addProviders lists a module's provider blocks, and the providers that it requires and its caller does not.
func (c *configuration) addProviders(m *config.Module) error {
	// For a provider that a called module's resources use, providerKey knows best: it may have been passed.
	used := map[addr.Provider]bool{}
	for _, r := range m.Resources {
		used[r.Provider.Provider] = m.Parent != nil
	}
	configured := map[string]bool{}
	for local, block := range m.Providers {
		found, err := c.schemas(block.Addr.Provider)
		if err != nil {
			return err
		}
		p := newProviderConfig(m, local, block.Addr.Provider)
		p.Expressions = newExpressions(block.Body, found.Config())
		c.Providers[keyIn(m, local)] = p
		configured[local.Name] = true
	}
	for name, required := range m.Requirements {
		local := addr.LocalProvider{Name: name}
		if _, listed := c.Providers[keyIn(m, local)]; listed || used[required.Provider] || requires(m.Parent, required.Provider) {
			continue
		}
		if !configured[name] || required.Declared {
			c.Providers[keyIn(m, local)] = newProviderConfig(m, local, required.Provider)
		}
	}
	return nil
}

// providerKey names the entry for the configuration that a resource of m uses.
func (c *configuration) providerKey(m *config.Module, used addr.ProviderConfig) string {
	if owner := c.source.Modules[used.Module]; owner != nil {
		for local, block := range owner.Providers {
			if block.Addr == used {
				return keyIn(owner, local)
			}
		}
	}
	for requires(m.Parent, used.Provider) {
		m = m.Parent
	}
	local := addr.LocalProvider{Name: localName(m, used.Provider)}
	key := keyIn(m, local)
	if _, listed := c.Providers[key]; !listed {
		c.Providers[key] = newProviderConfig(m, local, used.Provider)
	}
	return key
}

func keyIn(m *config.Module, local addr.LocalProvider) string {
	if m.Parent == nil {
		return local.String()
	}
	return string(m.Path) + ":" + local.String()
}

func requires(m *config.Module, provider addr.Provider) bool {
	return m != nil && localName(m, provider) != ""
}

func localName(m *config.Module, provider addr.Provider) string {
	for _, name := range slices.Sorted(maps.Keys(m.Requirements)) {
		if m.Requirements[name].Provider == provider {
			return name
		}
	}
	return ""
}

// constraintText spells constraints in order of version, each with three numbers unless "~>" gives their count a meaning.
func constraintText(constraints version.Constraints) string {
	type bound struct {
		text    string
		version *version.Version
	}
	var bounds []bound
	for _, constraint := range constraints {
		text := strings.TrimSpace(constraint.String())
		number := strings.TrimLeft(text, "<>=!~ ")
		operator := strings.TrimSpace(strings.TrimSuffix(text, number))
		parsed, err := version.NewVersion(number)
		if err != nil {
			continue
		}
		switch {
		case operator == "" || operator == "=":
			text = parsed.String()
		case operator != "~>":
			text = operator + " " + parsed.String()
		case strings.Contains(number, "."):
			text = "~> " + number
		default:
			text = "~> " + number + ".0"
		}
		bounds = append(bounds, bound{text, parsed})
	}
	slices.SortStableFunc(bounds, func(a, b bound) int { return a.version.Compare(b.version) })
	texts := make([]string, len(bounds))
	for i, b := range bounds {
		texts[i] = b.text
	}
	return strings.Join(slices.Compact(texts), ", ")
}
