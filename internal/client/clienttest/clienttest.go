// Package clienttest lets a test spell out a provider's schema.
package clienttest

import (
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Types is schemas by the name of their type.
type Types = map[string]*schema.Resource

// Schema is a client.FullSchema.
type Schema struct {
	Provider                                       []*schema.Field
	Resources, DataSources, Ephemerals, Identities Types
	Lists, Actions                                 Types
	ProviderMeta                                   *schema.Resource
	Functions                                      map[string]*client.Signature
}

// Type returns the schema of a type with this version and these fields.
func Type(version int64, fields ...*schema.Field) *schema.Resource {
	return &schema.Resource{Version: version, Object: schema.NewObject(fields...)}
}

func (s Schema) Config() *schema.Object                  { return schema.NewObject(s.Provider...) }
func (s Schema) ConfigVersion() int64                    { return 0 }
func (s Schema) PlansDestroy() bool                      { return false }
func (s Schema) Resource(name string) *schema.Resource   { return s.Resources[name] }
func (s Schema) DataSource(name string) *schema.Resource { return s.DataSources[name] }
func (s Schema) Ephemeral(name string) *schema.Resource  { return s.Ephemerals[name] }
func (s Schema) Identity(name string) *schema.Resource   { return s.Identities[name] }
func (s Schema) List(name string) *schema.Resource       { return s.Lists[name] }
func (s Schema) Action(name string) *schema.Resource     { return s.Actions[name] }
func (s Schema) Meta() *schema.Resource                  { return s.ProviderMeta }
func (s Schema) Signature(name string) *client.Signature { return s.Functions[name] }
func (s Schema) ResourceNames() []string                 { return slices.Sorted(maps.Keys(s.Resources)) }
func (s Schema) DataSourceNames() []string               { return slices.Sorted(maps.Keys(s.DataSources)) }
func (s Schema) EphemeralNames() []string                { return slices.Sorted(maps.Keys(s.Ephemerals)) }
func (s Schema) ListNames() []string                     { return slices.Sorted(maps.Keys(s.Lists)) }
func (s Schema) ActionNames() []string                   { return slices.Sorted(maps.Keys(s.Actions)) }
func (s Schema) FunctionNames() []string                 { return slices.Sorted(maps.Keys(s.Functions)) }
