package schema

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Along returns the field that each step of the path names, or nil for a step that selects an
// element. It stops at a leaf, or where the path leaves the schema.
func (o *Object) Along(path cty.Path) []*Field {
	var fields []*Field
	for o != nil && len(fields) < len(path) {
		name, _ := StepName(path[len(fields)])
		f := o.Field(name)
		if f == nil {
			break
		}
		fields, o = append(fields, f), f.Object
		if f.IsCollection() && len(fields) < len(path) {
			fields = append(fields, nil)
		}
	}
	return fields
}

// StepKey returns what a step selects: an attribute's name as a string, or an element's key.
func StepKey(step cty.PathStep) cty.Value {
	if attr, ok := step.(cty.GetAttrStep); ok {
		return cty.StringVal(attr.Name)
	}
	return step.(cty.IndexStep).Key
}

// StepName returns the name in a step written .name or ["name"].
func StepName(step cty.PathStep) (string, bool) {
	if attr, ok := step.(cty.GetAttrStep); ok {
		return attr.Name, true
	}
	if key := StepKey(step); ctyvalue.IsPlain(key, cty.String) {
		return key.AsString(), true
	}
	return "", false
}

// StepIndex returns the position in a step written [0].
func StepIndex(step cty.PathStep) (int, bool) {
	index, ok := step.(cty.IndexStep)
	if !ok || !ctyvalue.IsPlain(index.Key, cty.Number) {
		return 0, false
	}
	i, err := strconv.Atoi(index.Key.AsBigFloat().Text('f', -1))
	return i, err == nil && i >= 0
}

// FormatPath spells a path as a configuration would, such as routes[0].host or tags["a"].
// A key that is unknown, marked or not a string or a number is shown as [...].
func FormatPath(path cty.Path) string {
	var out strings.Builder
	for _, step := range path {
		attr, isAttr := step.(cty.GetAttrStep)
		switch key := StepKey(step); {
		case isAttr && hclsyntax.ValidIdentifier(attr.Name):
			out.WriteString("." + attr.Name)
		case ctyvalue.IsPlain(key, cty.String) || ctyvalue.IsPlain(key, cty.Number):
			out.WriteString("[" + ctyvalue.Literal(key) + "]")
		default:
			out.WriteString("[...]")
		}
	}
	return strings.TrimPrefix(out.String(), ".")
}
