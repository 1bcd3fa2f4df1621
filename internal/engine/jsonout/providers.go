package jsonout

import (
	"cmp"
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

// addProviders fills provider_config for a module whose caller is done. Each name that the module
// has for a provider either gets an entry, or stands for an entry of a module around it.
//
// The format goes by names, and not by which configuration a resource really gets: an empty provider
// block has an entry though it only receives one, and so has a provider's type beside its local name.
func (c *configuration) addProviders(m *config.Module) error {
	constraints := map[addr.Provider]version.Constraints{}
	for _, name := range slices.Sorted(maps.Keys(m.Requirements)) {
		required := m.Requirements[name]
		constraints[required.Provider] = append(constraints[required.Provider], required.Versions...)
	}
	entry := func(name string, provider addr.Provider) providerConfig {
		return providerConfig{Name: name, FullName: provider.String(), Module: m.Path, Constraint: constraintText(constraints[provider])}
	}
	for _, block := range slices.Concat(slices.Collect(maps.Values(m.Providers)), m.Receivers) {
		found, err := c.schemas(block.Addr.Provider)
		if err != nil {
			return err
		}
		p := entry(block.Local.Name, block.Addr.Provider)
		p.Alias, p.Expressions = block.Local.Alias, newExpressions(block.Body, found.Config())
		c.addProvider(m, block.Local, addr.LocalProvider{}, p)
	}
	if m.Call != nil {
		for local, inParent := range m.Call.Passed {
			c.addProvider(m, local, inParent, providerConfig{Name: local.String(), FullName: m.ProviderNamed(local.Name).String(), Module: m.Path})
		}
	}
	for name, required := range m.Requirements {
		for alias := range required.Aliases {
			c.addProvider(m, alias, addr.LocalProvider{}, entry(name, required.Provider))
		}
		if local := (addr.LocalProvider{Name: name}); required.Declared {
			c.addProvider(m, local, local, entry(name, required.Provider))
		}
	}
	// If two providers have one type, Terraform takes either. Here one in required_providers comes first.
	for _, declared := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(m.Requirements)) {
			if required := m.Requirements[name]; required.Declared == declared {
				local := addr.LocalProvider{Name: required.Provider.Type}
				c.addProvider(m, local, local, providerConfig{Name: local.Name, FullName: required.Provider.String(), Module: m.Path})
			}
		}
	}
	return nil
}

// addProvider settles a name of m, unless it is settled. If the caller's inParent is the same
// provider, the name stands for that one's entry. Otherwise it gets own.
func (c *configuration) addProvider(m *config.Module, local, inParent addr.LocalProvider, own providerConfig) {
	key := keyIn(m, local)
	if c.entryOf[key] != "" {
		return
	}
	if m.Parent != nil {
		inherited := c.entryOf[keyIn(m.Parent, inParent)]
		if c.Providers[inherited].FullName == own.FullName {
			c.entryOf[key] = inherited
			return
		}
	}
	c.entryOf[key], c.Providers[key] = key, own
}

// providerKey names the entry for a configuration that a block of m asks for.
func (c *configuration) providerKey(m *config.Module, local addr.LocalProvider) string {
	key := keyIn(m, local)
	return cmp.Or(c.entryOf[key], key)
}

func keyIn(m *config.Module, local addr.LocalProvider) string {
	if m.Parent == nil {
		return local.String()
	}
	return string(m.Path) + ":" + local.String()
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
