package client

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Details is the rest of a provider's description. The Schemas of this package all implement it.
type Details interface {
	Schema
	ConfigVersion() int64
	// Signature, Ephemeral and Identity return nil for a name that has none.
	Signature(function string) *Signature
	Ephemeral(typeName string) *schema.Resource
	// Identity's fields are Required or Optional for import.
	Identity(typeName string) *schema.Resource
	// EphemeralNames is sorted.
	EphemeralNames() []string
}

// FullSchema adds provider_meta, lists and actions. The Schemas of this package all implement it.
type FullSchema interface {
	Details
	// Meta is the provider_meta block, or nil.
	Meta() *schema.Resource
	// List and Action return the schema of a config block, or nil for a name that has none.
	List(typeName string) *schema.Resource
	Action(typeName string) *schema.Resource
	// ListNames and ActionNames are sorted.
	ListNames() []string
	ActionNames() []string
}

// catalog is a provider's checked schema.
type catalog struct {
	config                                         func() *schema.Resource
	meta                                           func() *schema.Resource // nil if the provider takes no provider_meta
	resources, dataSources, ephemerals, identities schemas
	lists, actions                                 schemas
	functions                                      map[string]*Signature
	warnings                                       Diagnostics

	plansDestroy, movesState, schemaOptional bool
}

// schemas decodes each of its members at the first use.
type schemas map[string]func() *schema.Resource

func (s schemas) get(name string) *schema.Resource {
	if decode := s[name]; decode != nil {
		return decode()
	}
	return nil
}

func newCatalog(response, identities message) (*catalog, error) {
	capabilities := response.child("server_capabilities")
	c := &catalog{
		resources: schemas{}, dataSources: schemas{}, ephemerals: schemas{}, identities: schemas{},
		lists: schemas{}, actions: schemas{},
		functions:      map[string]*Signature{},
		plansDestroy:   capabilities.flag("plan_destroy"),
		movesState:     capabilities.flag("move_resource_state"),
		schemaOptional: capabilities.flag("get_provider_schema_optional"),
	}
	types := &typeCache{}
	var err error
	if c.config, err = types.lazily(response.child("provider")); err != nil {
		return nil, fmt.Errorf("provider: %w", err)
	}
	if response.has("provider_meta") {
		if c.meta, err = types.lazily(response.child("provider_meta")); err != nil {
			return nil, fmt.Errorf("provider_meta: %w", err)
		}
	}
	for field, into := range map[protoreflect.Name]schemas{
		"resource_schemas": c.resources, "data_source_schemas": c.dataSources, "ephemeral_resource_schemas": c.ephemerals,
		"list_resource_schemas": c.lists,
	} {
		for name, m := range response.entries(field) {
			if into[name], err = types.lazily(m); err != nil {
				return nil, fmt.Errorf("%s[%q]: %w", field, name, err)
			}
		}
	}
	for name, m := range response.entries("action_schemas") {
		if c.actions[name], err = types.lazily(m.child("schema")); err != nil {
			return nil, fmt.Errorf("action_schemas[%q]: %w", name, err)
		}
	}
	for name, m := range identities.entries("identity_schemas") {
		identity, err := types.identity(m)
		if err != nil {
			return nil, fmt.Errorf("the identity of %s: %w", name, err)
		}
		c.identities[name] = func() *schema.Resource { return identity }
	}
	for name, m := range response.entries("functions") {
		if c.functions[name], err = types.signature(m); err != nil {
			return nil, fmt.Errorf("function %s: %w", name, err)
		}
	}
	return c, nil
}

// lazily checks a Schema message now, because its later decoding has no way to report a fault.
func (t *typeCache) lazily(m message) (func() *schema.Resource, error) {
	return sync.OnceValue(func() *schema.Resource {
		return &schema.Resource{Version: m.number("version"), Object: t.block(m.child("block"))}
	}), t.checkBlock(m.child("block"))
}

func (c *catalog) Config() *schema.Object                  { return c.config().Object }
func (c *catalog) ConfigVersion() int64                    { return c.config().Version }
func (c *catalog) Resource(name string) *schema.Resource   { return c.resources.get(name) }
func (c *catalog) DataSource(name string) *schema.Resource { return c.dataSources.get(name) }
func (c *catalog) Ephemeral(name string) *schema.Resource  { return c.ephemerals.get(name) }
func (c *catalog) Identity(name string) *schema.Resource   { return c.identities.get(name) }
func (c *catalog) List(name string) *schema.Resource       { return c.lists.get(name) }
func (c *catalog) Action(name string) *schema.Resource     { return c.actions.get(name) }
func (c *catalog) Signature(name string) *Signature        { return c.functions[name] }
func (c *catalog) ResourceNames() []string                 { return slices.Sorted(maps.Keys(c.resources)) }
func (c *catalog) DataSourceNames() []string               { return slices.Sorted(maps.Keys(c.dataSources)) }
func (c *catalog) EphemeralNames() []string                { return slices.Sorted(maps.Keys(c.ephemerals)) }
func (c *catalog) ListNames() []string                     { return slices.Sorted(maps.Keys(c.lists)) }
func (c *catalog) ActionNames() []string                   { return slices.Sorted(maps.Keys(c.actions)) }
func (c *catalog) FunctionNames() []string                 { return slices.Sorted(maps.Keys(c.functions)) }
func (c *catalog) PlansDestroy() bool                      { return c.plansDestroy }

// MovesState reports whether the provider may take over objects of other types.
func MovesState(s Schema) bool {
	c, ok := s.(*catalog)
	return ok && c.movesState
}
