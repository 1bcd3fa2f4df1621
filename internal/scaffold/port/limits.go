package port

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/schema"
)

const invalidName = "it is left out, as Plumb's names have only a-z, 0-9 and _"

// admits reports whether the field can be in a model, and records the gap if not.
func (m *modeller) admits(f *schema.Field, at place) bool {
	switch {
	case !at.typed && !attrtree.IsValidName(f.Name):
		m.gap(at.to(strconv.Quote(f.Name)), invalidName)
	case at.uniform && !at.output && f.Type.HasDynamicTypes() && (f.Computed && !m.role.isInput() || f.WriteOnly):
		m.gap(at.to(f.Name), "it is left out, as a dynamic value cannot be computed or write-only among elements that have one type")
	case f.WriteOnly && holdsSet(f.Type):
		m.gap(at.to(f.Name), "it is left out, as a write-only value cannot be or hold a set")
	case f.WriteOnly && at.dynamicMap:
		m.gap(at.to(f.Name), "it is left out, as a write-only value cannot be in a map that also holds a dynamic value")
	default:
		return true
	}
	return false
}

func holdsSet(ty cty.Type) bool {
	switch {
	case ty.IsCollectionType():
		return ty.IsSetType() || holdsSet(ty.ElementType())
	case ty.IsObjectType():
		return slices.ContainsFunc(slices.Collect(maps.Values(ty.AttributeTypes())), holdsSet)
	}
	return ty.IsTupleType() && slices.ContainsFunc(ty.TupleElementTypes(), holdsSet)
}

// hasTaggableKeys reports whether a struct tag can spell each key of the object, if any, in the type's collections.
func hasTaggableKeys(ty cty.Type) bool {
	switch {
	case ty.IsCollectionType():
		return hasTaggableKeys(ty.ElementType())
	case ty.IsObjectType():
		for key := range ty.AttributeTypes() {
			if key == "" || key == "-" || strings.Contains(key, ",") || !strconv.CanBackquote(key) {
				return false
			}
		}
	}
	return true
}
