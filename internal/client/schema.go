package client

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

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

// decodeSchema decodes all but the schemas of types, which wait for their first use. That has no way to
// report a fault, so check must be set unless this schema has passed before.
func decodeSchema(p protocol, wire wireSchema, check bool) (*Schema, error) {
	s := &Schema{
		Resources: Types{}, DataSources: Types{}, Ephemerals: Types{}, Identities: Types{}, Lists: Types{}, Actions: Types{},
		Functions: map[string]*Signature{},
	}
	kinds := map[protoreflect.Name]Types{
		"resource_schemas": s.Resources, "data_source_schemas": s.DataSources, "ephemeral_resource_schemas": s.Ephemerals,
		"list_resource_schemas": s.Lists, "action_schemas": s.Actions,
	}
	types, responseType := &typeCache{}, p[getSchema].response
	var rest wireFields
	for _, field := range wire.schemas {
		described := responseType.Descriptor().Fields().ByNumber(numberOf(field))
		if described == nil || kinds[described.Name()] == nil {
			rest = append(rest, field)
			continue
		}
		name, encoded, err := mapEntry(field)
		if err == nil && check {
			err = types.checkBlock(typeSchema(described, encoded).child("block"))
		}
		if err != nil {
			return nil, fmt.Errorf("%s[%q]: %w", described.Name(), name, err)
		}
		kinds[described.Name()][name] = sync.OnceValue(func() *schema.Resource { return types.resource(typeSchema(described, encoded)) })
	}
	response, err := unmarshal(responseType, rest...)
	if err != nil {
		return nil, err
	}
	identities, err := unmarshal(p[getIdentitySchemas].response, wire.identities...)
	if err == nil {
		err = s.decodeRest(types, response, identities)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// typeSchema returns the Schema message in an entry of a map of types. It is empty if it is malformed.
func typeSchema(field protoreflect.FieldDescriptor, encoded []byte) message {
	ty := registered(protoregistry.GlobalTypes.FindMessageByName(field.MapValue().Message().FullName()))
	m, err := unmarshal(ty, encoded)
	if err != nil {
		m = message{ty.Zero()}
	}
	if field.Name() == "action_schemas" {
		return m.child("schema")
	}
	return m
}

func (s *Schema) decodeRest(types *typeCache, response, identities message) error {
	capabilities := response.child("server_capabilities")
	s.PlansDestroy, s.MovesState = capabilities.flag("plan_destroy"), capabilities.flag("move_resource_state")
	s.schemaOptional = capabilities.flag("get_provider_schema_optional")

	if err := types.checkBlock(response.child("provider").child("block")); err != nil {
		return fmt.Errorf("provider: %w", err)
	}
	s.Provider = types.resource(response.child("provider"))
	if response.has("provider_meta") {
		if err := types.checkBlock(response.child("provider_meta").child("block")); err != nil {
			return fmt.Errorf("provider_meta: %w", err)
		}
		s.ProviderMeta = types.resource(response.child("provider_meta"))
	}
	for name, m := range identities.entries("identity_schemas") {
		identity, err := types.identity(m)
		if err != nil {
			return fmt.Errorf("the identity of %s: %w", name, err)
		}
		s.Identities[name] = func() *schema.Resource { return identity }
	}
	for name, m := range response.entries("functions") {
		var err error
		if s.Functions[name], err = types.signature(m); err != nil {
			return fmt.Errorf("function %s: %w", name, err)
		}
	}
	return nil
}
