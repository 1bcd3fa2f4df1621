// Package ctyvalue has the small questions about values of go-cty that the engine, the harness and
// the checker all ask, and the way in which their messages print one. To visit every part of a value,
// use [cty.DeepValues], [cty.Walk] or [cty.Transform].
package ctyvalue

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// IsPresent reports whether v is known and not null. It may be marked, and may have unknown parts.
func IsPresent(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// IsPlain reports whether v is of the type, present and unmarked, so that AsString and the like do not panic.
func IsPlain(v cty.Value, ty cty.Type) bool { return v.Type() == ty && IsPresent(v) && !v.IsMarked() }

// IsMapping reports whether the elements of a type have names: it is a map or an object.
func IsMapping(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

// IsSequence reports whether a type has elements without names: it is a list, a tuple or a set.
func IsSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() || ty.IsSetType() }

// PathOf returns the path that a traversal follows. Its root, if it has one, is the first attribute.
func PathOf(traversal hcl.Traversal) cty.Path {
	var path cty.Path
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = path.GetAttr(step.Name)
		case hcl.TraverseAttr:
			path = path.GetAttr(step.Name)
		case hcl.TraverseIndex:
			path = path.Index(step.Key)
		}
	}
	return path
}

// Text returns a string, number or bool as Terraform would put it in a template. For anything else, and
// for a null, an unknown or a marked value, it returns "".
func Text(v cty.Value) string {
	if v.IsMarked() || !IsPresent(v) || !v.Type().IsPrimitiveType() {
		return ""
	}
	text, _ := convert.Convert(v, cty.String)
	return text.AsString()
}

// Pattern spells a path with [*] for each element, such as routes[*].host.
func Pattern(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		if attribute, ok := step.(cty.GetAttrStep); ok {
			text.WriteString("." + attribute.Name)
		} else {
			text.WriteString("[*]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
