package jsonout

import (
	"io"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
)

type providerSchema struct {
	Provider    versionedSchema            `json:"provider"`
	Resources   map[string]versionedSchema `json:"resource_schemas,omitempty"`
	DataSources map[string]versionedSchema `json:"data_source_schemas,omitempty"`
	Ephemerals  map[string]versionedSchema `json:"ephemeral_resource_schemas,omitempty"`
	Lists       map[string]versionedSchema `json:"list_resource_schemas,omitempty"`
	Functions   map[string]signature       `json:"functions,omitempty"`
	Identities  map[string]identitySchema  `json:"resource_identity_schemas,omitempty"`
	Actions     map[string]actionSchema    `json:"action_schemas,omitempty"`
}

type actionSchema struct {
	Block blockSchema `json:"block"`
}

type signature struct {
	Description        string      `json:"description,omitempty"`
	Summary            string      `json:"summary,omitempty"`
	DeprecationMessage string      `json:"deprecation_message,omitempty"`
	Return             cty.Type    `json:"return_type"`
	Parameters         []parameter `json:"parameters,omitempty"`
	Variadic           *parameter  `json:"variadic_parameter,omitempty"`
}

type identitySchema struct {
	Version    int64                        `json:"version"`
	Attributes map[string]identityAttribute `json:"attributes,omitempty"`
}

type identityAttribute struct {
	Type        cty.Type `json:"type"`
	Description string   `json:"description,omitempty"`
	Required    bool     `json:"required_for_import,omitempty"`
	Optional    bool     `json:"optional_for_import,omitempty"`
}

type versionedSchema struct {
	Version int64       `json:"version"`
	Block   blockSchema `json:"block"`
}

type blockSchema struct {
	Attributes map[string]attributeSchema `json:"attributes,omitempty"`
	Blocks     map[string]nestedSchema    `json:"block_types,omitempty"`
	docs
}

type docs struct {
	Description        string `json:"description,omitempty"`
	Kind               string `json:"description_kind"`
	Deprecated         bool   `json:"deprecated,omitempty"`
	DeprecationMessage string `json:"deprecation_message,omitempty"`
}

type attributeSchema struct {
	Type   *cty.Type     `json:"type,omitempty"`
	Nested *nestedSchema `json:"nested_type,omitempty"`
	docs
	Required  bool `json:"required,omitempty"`
	Optional  bool `json:"optional,omitempty"`
	Computed  bool `json:"computed,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	WriteOnly bool `json:"write_only,omitempty"`
}

// nestedSchema has Attributes for a nested attribute, and Block for a block.
type nestedSchema struct {
	Attributes map[string]attributeSchema `json:"attributes,omitempty"`
	Nesting    string                     `json:"nesting_mode"`
	Block      *blockSchema               `json:"block,omitempty"`
	MinItems   int                        `json:"min_items,omitempty"`
	MaxItems   int                        `json:"max_items,omitempty"`
}

var nestings = [...]string{schema.Single: "single", schema.Group: "group", schema.List: "list", schema.Set: "set", schema.Map: "map"}

// ProviderSchemas writes "providers schema -json".
func ProviderSchemas(w io.Writer, providers []addr.Provider, schemas render.Schemas) error {
	all := map[string]providerSchema{}
	for _, provider := range providers {
		found, err := schemas(provider)
		if err != nil {
			return err
		}
		all[provider.String()] = newProviderSchema(found)
	}
	return write(w, struct {
		FormatVersion string                    `json:"format_version"`
		Schemas       map[string]providerSchema `json:"provider_schemas,omitempty"`
	}{"1.0", all})
}

func newProviderSchema(s *client.Schema) providerSchema {
	p := providerSchema{
		Provider:    versionedSchema{Version: s.Provider.Version, Block: newBlockSchema(s.Config())},
		Resources:   typeSchemas(s.ResourceNames(), s.Resource),
		DataSources: typeSchemas(s.DataSourceNames(), s.DataSource),
		Ephemerals:  typeSchemas(s.EphemeralNames(), s.Ephemeral),
		Lists:       typeSchemas(s.ListNames(), s.List),
		Actions:     map[string]actionSchema{},
		Functions:   map[string]signature{},
		Identities:  map[string]identitySchema{},
	}
	for _, name := range s.ActionNames() {
		p.Actions[name] = actionSchema{newBlockSchema(s.Action(name).Object)}
	}
	for name, declared := range s.Functions {
		p.Functions[name] = newSignature(declared)
	}
	for _, name := range s.ResourceNames() {
		if found := s.Identity(name); found != nil {
			attributes := map[string]identityAttribute{}
			for _, f := range found.Fields {
				attributes[f.Name] = identityAttribute{f.Type, f.Description, f.Required, f.Optional}
			}
			p.Identities[name] = identitySchema{found.Version, attributes}
		}
	}
	return p
}

func newSignature(s *client.Signature) signature {
	described := signature{Description: s.Description, Summary: s.Summary, DeprecationMessage: s.DeprecationMessage, Return: s.Return}
	for _, param := range s.Params {
		described.Parameters = append(described.Parameters, parameter{param.Name, param.Description, param.AllowNull, param.Type})
	}
	if param := s.Variadic; param != nil {
		described.Variadic = &parameter{param.Name, param.Description, param.AllowNull, param.Type}
	}
	return described
}

func typeSchemas(names []string, find func(string) *schema.Resource) map[string]versionedSchema {
	all := make(map[string]versionedSchema, len(names))
	for _, name := range names {
		if found := find(name); found != nil {
			all[name] = versionedSchema{found.Version, newBlockSchema(found.Object)}
		}
	}
	return all
}

func newBlockSchema(object *schema.Object) blockSchema {
	block := blockSchema{map[string]attributeSchema{}, map[string]nestedSchema{}, newDocs(object.Docs)}
	for _, f := range object.Fields {
		if f.Block {
			block.Blocks[f.Name] = nestedSchema{Nesting: nestings[f.Nesting], Block: new(newBlockSchema(f.Object)), MinItems: f.MinItems, MaxItems: f.MaxItems}
			continue
		}
		a := attributeSchema{docs: newDocs(f.Docs), Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly}
		if f.Nesting == schema.Leaf {
			a.Type = &f.Type
		} else {
			a.Nested = &nestedSchema{Attributes: newBlockSchema(f.Object).Attributes, Nesting: nestings[f.Nesting]}
		}
		block.Attributes[f.Name] = a
	}
	return block
}

func newDocs(d schema.Docs) docs {
	kind := "plain"
	if d.Markdown {
		kind = "markdown"
	}
	return docs{d.Description, kind, d.Deprecated, d.DeprecationMessage}
}
