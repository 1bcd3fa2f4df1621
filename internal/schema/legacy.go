package schema

import "slices"

// CouldBeLegacy reports whether SDKv2 could have declared the schema, as Terraform judges it. Only in
// such a schema may an object sequence be written as blocks.
func (o *Object) CouldBeLegacy() bool {
	return !slices.ContainsFunc(o.Fields, func(f *Field) bool {
		switch {
		case f.Block:
			return !f.Object.CouldBeLegacy()
		case !f.Type.IsCollectionType():
			return f.Type.IsObjectType() || f.Type.IsTupleType()
		}
		element := f.Type.ElementType()
		return f.Nesting != Leaf ||
			f.Type.IsMapType() && element.IsObjectType() ||
			element.IsCollectionType() && !element.ElementType().IsPrimitiveType()
	})
}

// IsObjectSequence reports whether the field is an attribute whose type is a list or set of an object type.
func (f *Field) IsObjectSequence() bool {
	return f.Nesting == Leaf && (f.Type.IsListType() || f.Type.IsSetType()) && f.Type.ElementType().IsObjectType()
}
