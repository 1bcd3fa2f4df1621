package render

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Schemas finds a provider's schema.
type Schemas = func(addr.Provider) (*client.Schema, error)

// SchemaOf returns the schema of a resource's type.
func SchemaOf(schemas Schemas, provider addr.Provider, resource addr.Resource) (*schema.Resource, error) {
	all, err := schemas(provider)
	if err != nil {
		return nil, err
	}
	find := all.Resource
	if resource.Mode == addr.Data {
		find = all.DataSource
	}
	if resource.Mode == addr.Ephemeral {
		find = all.Ephemeral
	}
	if found := find(resource.Type); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("provider %s has no schema for %s; install the version that has this type", provider, resource)
}

// Decode returns the value of a stored object, and its schema.
func Decode(schemas Schemas, at addr.Object, object *state.Object) (*tree.Node, *schema.Resource, error) {
	value, found, err := decode(schemas, at, object)
	if err != nil {
		return nil, nil, err
	}
	return tree.NewObject(value, object.Sensitive, found.Object), found, nil
}

func decode(schemas Schemas, at addr.Object, object *state.Object) (cty.Value, *schema.Resource, error) {
	found, err := SchemaOf(schemas, object.Provider.Provider, at.Resource)
	if err != nil {
		return cty.NilVal, nil, err
	}
	const fix = `run "plumb apply -refresh-only" to bring the state up to date`
	if object.SchemaVersion != found.Version || object.Attributes == nil {
		return cty.NilVal, nil, fmt.Errorf("%s is stored in the form of schema version %d, and its provider has version %d; %s",
			at, object.SchemaVersion, found.Version, fix)
	}
	value, err := ctyjson.Unmarshal(object.Attributes, found.Type)
	if err != nil {
		return cty.NilVal, nil, fmt.Errorf("%s does not fit its provider's schema: %w; %s", at, err, fix)
	}
	return value, found, nil
}
