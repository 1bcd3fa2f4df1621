package contract

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// NormalizeLegacy gives blocks the shapes that a configuration could have: null lists and sets
// become empty, a null group an object of nulls, and an unknown block one whose leaves are unknown.
func NormalizeLegacy(o *schema.Object, v cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() || !o.Contains(schema.BlockField) {
		return v
	}
	return o.Build(func(f *schema.Field) cty.Value {
		switch inner := f.In(v); {
		case !f.Block || f.Nesting == schema.Map || f.Object.Type.HasDynamicTypes():
			return inner // the legacy SDK has no such blocks
		case inner.IsNull():
			return f.Empty()
		case !inner.IsKnown():
			return unknownBlock(f)
		case !f.Object.Contains(schema.BlockField):
			return inner
		default:
			return f.MapObjects(inner, func(_, object cty.Value) cty.Value { return NormalizeLegacy(f.Object, object) })
		}
	})
}

func unknownBlock(f *schema.Field) cty.Value {
	if !f.Block {
		return cty.UnknownVal(f.Type)
	}
	object := f.Object.Build(unknownBlock)
	switch f.Nesting {
	case schema.List, schema.Set:
		return f.Sequence([]cty.Value{object})
	case schema.Map:
		return f.Empty()
	}
	return object
}
