package client

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

func (c *catalog) Meta() *schema.Resource {
	if c.meta == nil {
		return nil
	}
	return c.meta()
}

// MetaOf returns the schema of a provider's provider_meta block, or nil.
func MetaOf(s Schema) *schema.Object {
	if c, ok := s.(*catalog); ok && c.meta != nil {
		return c.meta().Object
	}
	return nil
}

type metaKey struct{}

// WithMeta returns a context whose calls of Read, Plan, Apply and ReadDataSource send this provider_meta.
func WithMeta(ctx context.Context, meta cty.Value) context.Context {
	return context.WithValue(ctx, metaKey{}, meta)
}

// meta is the provider_meta to send: absent unless the provider has a schema for it, and null without a block.
func (x *exchange) meta() fields {
	if x.catalog.meta == nil {
		return nil
	}
	given, found := x.ctx.Value(metaKey{}).(cty.Value)
	if !found {
		return nullValue
	}
	encoded, err := encodeValue(given, x.catalog.meta().Type)
	if err != nil {
		x.errorf("Invalid provider_meta", "The block does not fit the provider's schema for it: %s.", err)
	}
	return encoded
}
