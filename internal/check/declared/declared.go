// Package declared tells which differences after an import a provider on Plumb has declared. The protocol
// carries a declaration only as a sentence of the attribute's description.
package declared

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Explains reports whether a field's declarations make an imported value right for the applied one.
// Neither value has marks.
func Explains(f *schema.Field, applied, imported cty.Value) bool {
	if strings.Contains(f.Description, "a change made outside Terraform is not noticed") { // NoReadIf
		return true
	}
	return ignoresParts(f) && covers(imported, applied)
}

// ignoresParts knows IgnoreExtra with its forms, and DropNulls, at any depth.
func ignoresParts(f *schema.Field) bool {
	text := strings.ToLower(f.Description)
	return strings.Contains(text, "the api adds") && strings.Contains(text, "is ignored") || strings.Contains(text, "null elements are ignored") ||
		f.Object != nil && slices.ContainsFunc(f.Object.Fields, ignoresParts)
}

// covers reports whether whole has all of part that is not null, in any order and letter case.
func covers(whole, part cty.Value) bool {
	switch {
	case !whole.IsKnown() || !part.IsKnown():
		return false
	case part.IsNull() || part.RawEquals(cty.StringVal("")):
		return true
	case part.Type() == cty.String && whole.Type() == cty.String && !whole.IsNull():
		var outer, inner ctyjson.SimpleJSONValue
		if outer.UnmarshalJSON([]byte(whole.AsString())) == nil && inner.UnmarshalJSON([]byte(part.AsString())) == nil {
			return covers(outer.Value, inner.Value)
		}
		return strings.EqualFold(whole.AsString(), part.AsString())
	case !part.CanIterateElements():
		return whole.RawEquals(part)
	}
	for key, element := range part.Elements() {
		candidates := []cty.Value{cty.NullVal(element.Type())}
		if !whole.IsNull() && whole.CanIterateElements() {
			for otherKey, other := range whole.Elements() {
				if !ctyvalue.IsMapping(part.Type()) || otherKey.RawEquals(key) {
					candidates = append(candidates, other)
				}
			}
		}
		if !slices.ContainsFunc(candidates, func(other cty.Value) bool { return covers(other, element) }) {
			return false
		}
	}
	return true
}
