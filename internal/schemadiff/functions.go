package schemadiff

import (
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
		if i < len(after.Params) {
			s.parameter(was, after.Params[i])
		} else {
			s.parameter(was, *after.Variadic)
		}
	}
	if before.Variadic != nil {
		s.parameter(*before.Variadic, *after.Variadic)
	}
}

func (s site) parameter(before, after function.Parameter) {
	s.path = after.Name
	if !before.Type.Equals(after.Type) {
		widened := after.Type == cty.DynamicPseudoType || before.Type.IsPrimitiveType() && after.Type == cty.String
		s.report(!widened, "type-changed", "changed from %s to %s", schema.TypeName(before.Type), schema.TypeName(after.Type))
	}
	switch {
	case before.AllowNull && !after.AllowNull:
		s.report(true, "now-required", "may no longer be null")
	case after.AllowNull && !before.AllowNull:
		s.report(false, "now-optional", "may now be null")
	}
}
