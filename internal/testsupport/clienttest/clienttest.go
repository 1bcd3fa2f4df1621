// Package clienttest lets a test spell out a provider's schema.
package clienttest

import (
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Types is schemas by the name of their type.
type Types = map[string]*schema.Resource

// Schema is a client.Schema in plain maps.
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

// Build returns the schema as a provider's client would.
func (s Schema) Build() *client.Schema {
	return &client.Schema{
		Provider: Type(0, s.Provider...), ProviderMeta: s.ProviderMeta, Functions: s.Functions,
		Resources: client.TypesOf(s.Resources), DataSources: client.TypesOf(s.DataSources), Ephemerals: client.TypesOf(s.Ephemerals),
		Identities: client.TypesOf(s.Identities), Lists: client.TypesOf(s.Lists), Actions: client.TypesOf(s.Actions),
	}
}
