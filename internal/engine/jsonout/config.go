package jsonout

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/render"
)

type configuration struct {
	Providers map[string]providerConfig `json:"provider_config,omitempty"`
	Root      configModule              `json:"root_module"`

	entryOf map[string]string // by the key of each name for a provider, the key in Providers that it stands for
	schemas render.Schemas
}

type configModule struct {
	Outputs   map[string]configOutput   `json:"outputs,omitempty"`
	Resources []configResource          `json:"resources,omitempty"`
	Calls     map[string]moduleCall     `json:"module_calls,omitempty"`
	Variables map[string]configVariable `json:"variables,omitempty"`
	Actions   []configAction            `json:"actions,omitempty"`
}

type configAction struct {
	Address     string `json:"address"`
	Type        string `json:"type"`
	Name        string `json:"name"`
	ProviderKey string `json:"provider_config_key"`
	repetition
}

type configOutput struct {
	Sensitive   bool       `json:"sensitive,omitempty"`
	Expression  expression `json:"expression"`
	DependsOn   []string   `json:"depends_on,omitempty"`
	Description string     `json:"description,omitempty"`
}

type configVariable struct {
	Default     json.RawMessage `json:"default,omitempty"`
	Description string          `json:"description,omitempty"`
	Sensitive   bool            `json:"sensitive,omitempty"`
}

type repetition struct {
	Count   expression `json:"count_expression,omitzero"`
	ForEach expression `json:"for_each_expression,omitzero"`
}

type configResource struct {
	Address       string        `json:"address"`
	Mode          string        `json:"mode"`
	Type          string        `json:"type"`
	Name          string        `json:"name"`
	ProviderKey   string        `json:"provider_config_key"`
	Provisioners  []provisioner `json:"provisioners,omitempty"`
	Expressions   expressions   `json:"expressions,omitempty"`
	SchemaVersion int64         `json:"schema_version"`
	repetition
	DependsOn []string `json:"depends_on,omitempty"`
}

type provisioner struct {
	Type        string      `json:"type"`
	Expressions expressions `json:"expressions,omitempty"`
}

type moduleCall struct {
	Source      string      `json:"source"`
	Expressions expressions `json:"expressions,omitempty"`
	repetition
	Module    configModule `json:"module"`
	Version   string       `json:"version_constraint,omitempty"`
	DependsOn []string     `json:"depends_on,omitempty"`
}

func newConfiguration(source *config.Config, schemas render.Schemas) (c *configuration, err error) {
	c = &configuration{Providers: map[string]providerConfig{}, entryOf: map[string]string{}, schemas: schemas}
	if source != nil {
		c.Root, err = c.module(source.Root)
	}
	return c, err
}

func (c *configuration) module(m *config.Module) (configModule, error) {
	out := configModule{Outputs: map[string]configOutput{}, Calls: map[string]moduleCall{}, Variables: map[string]configVariable{}}
	if err := c.addProviders(m); err != nil {
		return out, err
	}
	for name, o := range m.Outputs {
		out.Outputs[name] = configOutput{o.Sensitive, newExpression(o.Expr), dependsOn(o.DependsOn), o.Description}
	}
	for name, v := range m.Variables {
		declared := configVariable{Description: v.Description, Sensitive: v.Sensitive}
		if v.Default != cty.NilVal {
			declared.Default = valueJSON(v.Default)
		}
		out.Variables[name] = declared
	}
	for _, r := range m.Resources {
		if r.Addr.Mode == addr.Ephemeral { // readers of this format know two modes
			continue
		}
		declared, err := c.resource(m, r)
		if err != nil {
			return out, err
		}
		out.Resources = append(out.Resources, declared)
	}
	slices.SortFunc(out.Resources, func(a, b configResource) int {
		return cmp.Or(cmp.Compare(b.Mode, a.Mode), cmp.Compare(a.Address, b.Address))
	})
	for _, address := range slices.Sorted(maps.Keys(m.Actions)) {
		a := m.Actions[address]
		out.Actions = append(out.Actions, configAction{address, a.Type, a.Name, keyIn(m, a.LocalProvider), newRepetition(a.Repetition)})
	}
	for name, call := range m.Calls {
		called, err := c.module(call.Module)
		if err != nil {
			return out, err
		}
		out.Calls[name] = moduleCall{call.Source, arguments(call.Arguments), newRepetition(call.Repetition), called, call.Version, dependsOn(call.DependsOn)}
	}
	return out, nil
}

func (c *configuration) resource(m *config.Module, r *config.Resource) (configResource, error) {
	found, err := render.SchemaOf(c.schemas, r.Provider.Provider, r.Addr.Resource)
	if err != nil {
		return configResource{}, err
	}
	declared := configResource{
		Address:       r.Addr.Resource.String(),
		Mode:          r.Addr.Mode.String(),
		Type:          r.Addr.Type,
		Name:          r.Addr.Name,
		ProviderKey:   c.providerKey(m, r.LocalProvider),
		Expressions:   newExpressions(r.Body, found.Object),
		SchemaVersion: found.Version,
		repetition:    newRepetition(r.Repetition),
		DependsOn:     dependsOn(r.DependsOn),
	}
	for _, p := range r.Provisioners {
		attributes, _ := p.Body.JustAttributes() // it still gives them beside a connection block
		declared.Provisioners = append(declared.Provisioners, provisioner{p.Type, arguments(attributes)})
	}
	return declared, nil
}

func newRepetition(r config.Repetition) repetition {
	return repetition{newExpression(r.Count), newExpression(r.ForEach)}
}

func dependsOn(traversals []hcl.Traversal) []string {
	var names []string
	for _, traversal := range traversals {
		names = append(names, traversal.RootName()+render.TraversalText(traversal[1:]))
	}
	return names
}
