package schemadiff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

func (s site) function(before, after *client.Signature) {
	switch {
	case before == nil:
		s.report(false, "added", "was added")
		return
	case after == nil:
		s.report(true, "removed", "was removed")
		return
	}
	s.deprecation(before.Docs, after.Docs)
	if !before.Return.Equals(after.Return) {
		result := s
		result.path, result.output = "result", true
		result.field(&schema.Field{Type: before.Return}, &schema.Field{Type: after.Return})
	}
	switch was, is := len(before.Params), len(after.Params); {
	case is > was, is < was && after.Variadic == nil:
		s.report(true, "parameters-changed", "takes %d arguments, and took %d", is, was)
		return
	case before.Variadic != nil && after.Variadic == nil:
		s.report(true, "parameters-changed", "no longer takes further arguments")
		return
	case is < was, before.Variadic == nil && after.Variadic != nil:
		s.report(false, "parameters-changed", "now takes any number of arguments from %d", is)
	}
	for i, was := range before.Params {
		switch now := slices.IndexFunc(after.Params, func(p function.Parameter) bool { return p.Name == was.Name }); {
		case i >= len(after.Params):
			s.parameter(was, *after.Variadic)
		case now >= 0 && after.Params[i].Name != was.Name:
			moved := s
			moved.path = was.Name
			moved.report(true, "parameters-changed", "is now argument %d, and was argument %d", now+1, i+1)
		default:
			s.parameter(was, after.Params[i])
		}
	}
	if before.Variadic != nil {
		s.parameter(*before.Variadic, *after.Variadic)
	}
}

func (s site) parameter(before, after function.Parameter) {
	s.path = after.Name
	if !before.Type.Equals(after.Type) {
		message := "changed in which attributes may be left out"
		if was, is := schema.TypeName(before.Type), schema.TypeName(after.Type); was != is {
			message = "changed from " + was + " to " + is
		}
		s.report(!widens(before.Type, after.Type), "type-changed", "%s", message)
	}
	switch {
	case before.AllowNull && !after.AllowNull:
		s.report(true, "now-required", "may no longer be null")
	case after.AllowNull && !before.AllowNull:
		s.report(false, "now-optional", "may now be null")
	}
}

// widens reports whether a new type takes, and keeps whole, every argument that the old one took.
func widens(before, after cty.Type) bool {
	switch {
	case before.Equals(after), after == cty.DynamicPseudoType:
		return true
	case before.IsListType() && after.IsListType(), before.IsSetType() && after.IsSetType(), before.IsMapType() && after.IsMapType():
		// The elements of a collection of dynamic values must agree in type, which those of another need not.
		return !after.ElementType().HasDynamicTypes() && widens(before.ElementType(), after.ElementType())
	case before.IsObjectType() && after.IsObjectType():
		for name, part := range before.AttributeTypes() {
			if !after.HasAttribute(name) || !widens(part, after.AttributeType(name)) {
				return false
			}
		}
		for name := range after.AttributeTypes() {
			if !after.AttributeOptional(name) && (!before.HasAttribute(name) || before.AttributeOptional(name)) {
				return false
			}
		}
		return true
	}
	return before.IsPrimitiveType() && after == cty.String
}
