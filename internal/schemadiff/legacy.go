package schemadiff

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/schema"
)

// isLegacy reports whether SDKv2 could have declared the schema, as Terraform judges it. Only in such
// a schema may an object sequence be written as blocks.
func isLegacy(o *schema.Object) bool {
	return !slices.ContainsFunc(o.Fields, func(f *schema.Field) bool {
		switch {
		case f.Block:
			return !isLegacy(f.Object)
		case !f.Type.IsCollectionType():
			return f.Type.IsObjectType() || f.Type.IsTupleType()
		}
		element := f.Type.ElementType()
		return f.Nesting != schema.Leaf ||
			f.Type.IsMapType() && element.IsObjectType() ||
			element.IsCollectionType() && !element.ElementType().IsPrimitiveType()
	})
}

// isObjectSequence reports whether the field's type is a list or set of an object type.
func isObjectSequence(f *schema.Field) bool {
	return f.Nesting == schema.Leaf && (f.Type.IsListType() || f.Type.IsSetType()) && f.Type.ElementType().IsObjectType()
}
