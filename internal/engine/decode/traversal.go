package decode

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/schema"
)

// CheckTraversal checks, against the schema alone, the steps that follow a resource instance in a
// reference, or an entry of ignore_changes.
func CheckTraversal(o *schema.Object, rest hcl.Traversal) hcl.Diagnostics {
	if len(rest) == 0 {
		return nil
	}
	at := rest[0].SourceRange()
	var name string
	switch step := rest[0].(type) {
	case hcl.TraverseAttr:
		name = step.Name
	case hcl.TraverseRoot:
		name = step.Name
	case hcl.TraverseIndex:
		key, _ := schema.StepName(cty.IndexStep{Key: step.Key})
		if !hclsyntax.ValidIdentifier(key) {
			key = "name"
		}
		return hcl.Diagnostics{failure(at, "Invalid index operation", "This is one object, with no elements to index. To read an attribute, write .%s instead.", key)}
	default:
		return hcl.Diagnostics{failure(at, "Invalid operation", "This is one object. Follow it with a dot and the name of an attribute.")}
	}
	f := o.Field(name)
	if f == nil {
		names := make([]string, len(o.Fields))
		for i, f := range o.Fields {
			names[i] = f.Name
		}
		return hcl.Diagnostics{failure(at, "Unsupported attribute", "The provider's schema has no attribute or block named %q here.%s", name, suggest.Closest(name, names))}
	}
	return checkInside(f, rest[1:])
}

func checkInside(f *schema.Field, rest hcl.Traversal) hcl.Diagnostics {
	if len(rest) == 0 {
		return nil
	}
	_, indexed := rest[0].(hcl.TraverseIndex)
	switch at := rest[0].SourceRange(); {
	case !f.Block:
		_, diags := rest.TraverseRel(cty.UnknownVal(f.Type))
		return diags
	case !f.IsCollection():
		return CheckTraversal(f.Object, rest)
	case f.Nesting == schema.Set:
		return hcl.Diagnostics{failure(at, "Cannot index a set value",
			"The %s blocks form a set, whose elements have no position or key. Pick one with a for expression, or with one(...) if there is only one.", f.Name)}
	case f.Nesting == schema.List && !indexed:
		return hcl.Diagnostics{failure(at, "Invalid operation", "The %s blocks form a list. Select one with %[1]s[0], or all with %[1]s[*].", f.Name)}
	}
	return CheckTraversal(f.Object, rest[1:])
}
