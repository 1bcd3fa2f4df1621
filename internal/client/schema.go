package client

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Schema describes a provider. It does not change once it is made.
type Schema struct {
	Provider     *schema.Resource // the provider block
	ProviderMeta *schema.Resource // nil if the provider takes no provider_meta

	Resources, DataSources, Ephemerals Types
	Lists, Actions                     Types // their config blocks
	Identities                         Types // by resource type; a field is Required or Optional for import
	Functions                          map[string]*Signature

	PlansDestroy bool // the provider wants a Plan call before a delete
	MovesState   bool // it may take over objects of other types

	schemaOptional bool // an instance works without being asked for its schema first
	warnings       Diagnostics
}

// Types holds schemas by the name of their type. Each is behind a function, because a large provider has
// thousands, and only those that are used are worth decoding.
type Types map[string]func() *schema.Resource

// TypesOf returns the Types of schemas that need no decoding.
func TypesOf(schemas map[string]*schema.Resource) Types {
	types := Types{}
	for name, decoded := range schemas {
		types[name] = func() *schema.Resource { return decoded }
	}
	return types
}

func (t Types) get(name string) *schema.Resource {
	if decode := t[name]; decode != nil {
		return decode()
	}
	return nil
}

// Config returns the body of the provider block.
func (s *Schema) Config() *schema.Object { return s.Provider.Object }

// These return nil for a name that the provider lacks.

func (s *Schema) Resource(name string) *schema.Resource   { return s.Resources.get(name) }
func (s *Schema) DataSource(name string) *schema.Resource { return s.DataSources.get(name) }
func (s *Schema) Ephemeral(name string) *schema.Resource  { return s.Ephemerals.get(name) }
func (s *Schema) Identity(name string) *schema.Resource   { return s.Identities.get(name) }
func (s *Schema) List(name string) *schema.Resource       { return s.Lists.get(name) }
func (s *Schema) Action(name string) *schema.Resource     { return s.Actions.get(name) }
func (s *Schema) Signature(name string) *Signature        { return s.Functions[name] }

// These return the names in order.

func (s *Schema) ResourceNames() []string   { return slices.Sorted(maps.Keys(s.Resources)) }
func (s *Schema) DataSourceNames() []string { return slices.Sorted(maps.Keys(s.DataSources)) }
func (s *Schema) EphemeralNames() []string  { return slices.Sorted(maps.Keys(s.Ephemerals)) }
func (s *Schema) ListNames() []string       { return slices.Sorted(maps.Keys(s.Lists)) }
func (s *Schema) ActionNames() []string     { return slices.Sorted(maps.Keys(s.Actions)) }
func (s *Schema) FunctionNames() []string   { return slices.Sorted(maps.Keys(s.Functions)) }

// decodeSchema checks the answers to GetProviderSchema and GetResourceIdentitySchemas.
func decodeSchema(response, identities message) (*Schema, error) {
	capabilities := response.child("server_capabilities")
	s := &Schema{
		Resources: Types{}, DataSources: Types{}, Ephemerals: Types{}, Identities: Types{}, Lists: Types{}, Actions: Types{},
		Functions:      map[string]*Signature{},
		PlansDestroy:   capabilities.flag("plan_destroy"),
		MovesState:     capabilities.flag("move_resource_state"),
		schemaOptional: capabilities.flag("get_provider_schema_optional"),
	}
	types := &typeCache{}
	decode, err := types.lazily(response.child("provider"))
	if err != nil {
		return nil, fmt.Errorf("provider: %w", err)
	}
	s.Provider = decode()
	if response.has("provider_meta") {
		if decode, err = types.lazily(response.child("provider_meta")); err != nil {
			return nil, fmt.Errorf("provider_meta: %w", err)
		}
		s.ProviderMeta = decode()
	}
	for field, into := range map[protoreflect.Name]Types{
		"resource_schemas": s.Resources, "data_source_schemas": s.DataSources, "ephemeral_resource_schemas": s.Ephemerals,
		"list_resource_schemas": s.Lists,
	} {
		for name, m := range response.entries(field) {
			if into[name], err = types.lazily(m); err != nil {
				return nil, fmt.Errorf("%s[%q]: %w", field, name, err)
			}
		}
	}
	for name, m := range response.entries("action_schemas") {
		if s.Actions[name], err = types.lazily(m.child("schema")); err != nil {
			return nil, fmt.Errorf("action_schemas[%q]: %w", name, err)
		}
	}
	for name, m := range identities.entries("identity_schemas") {
		identity, err := types.identity(m)
		if err != nil {
			return nil, fmt.Errorf("the identity of %s: %w", name, err)
		}
		s.Identities[name] = func() *schema.Resource { return identity }
	}
	for name, m := range response.entries("functions") {
		if s.Functions[name], err = types.signature(m); err != nil {
			return nil, fmt.Errorf("function %s: %w", name, err)
		}
	}
	return s, nil
}

// lazily checks a Schema message now, because its later decoding has no way to report a fault.
func (t *typeCache) lazily(m message) (func() *schema.Resource, error) {
	return sync.OnceValue(func() *schema.Resource {
		return &schema.Resource{Version: m.number("version"), Object: t.block(m.child("block"))}
	}), t.checkBlock(m.child("block"))
}
