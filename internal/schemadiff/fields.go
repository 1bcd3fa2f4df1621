package schemadiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

const noUpgrade = ", with no new schema version to upgrade what is stored"

func (s site) object(before, after *schema.Object) {
	s.heldSecret = s.wasSensitive || slices.ContainsFunc(before.Fields, isAlwaysSensitive)
	var names []string
	for _, f := range slices.Concat(before.Fields, after.Fields) {
		names = append(names, f.Name)
	}
	for _, name := range union(names, nil) {
		inner := s
		inner.path = strings.TrimPrefix(s.path+"."+name, ".")
		switch was, is := before.Field(name), after.Field(name); {
		case is == nil:
			// An attribute that a schema lacks is dropped from a resource's state, but fails an identity's.
			inner.record(harms(true, s.stored && s.in == inIdentity), "removed", "was removed")
		case was == nil:
			inner.addition(is)
		default:
			inner.field(was, is)
		}
	}
}

func (s site) field(before, after *schema.Field) {
	if !s.output {
		s.presence(before, after)
	}
	s.secrecy(before, after)
	s.deprecation(before.Docs, after.Docs)
	s.output = s.output || before.IsReadOnly() || after.IsReadOnly()
	s.writeOnly = s.writeOnly || before.WriteOnly
	s.wasSensitive, s.isSensitive = s.wasSensitive || before.Sensitive, s.isSensitive || after.Sensitive
	s.stored = s.stored && !s.writeOnly
	if before.Shape() != after.Shape() {
		s.reshape(before, after)
	} else {
		s.form(before, after)
	}
	if before.Block && before.IsCollection() && after.Block && after.IsCollection() {
		s.limits(before, after)
	}
	_, was, _ := before.Unwrap()
	if _, is, _ := after.Unwrap(); was != nil && is != nil {
		s.object(was, is)
	}
}

func (s site) presence(before, after *schema.Field) {
	switch {
	case after.IsRequired() && !before.IsRequired():
		s.report(true, "now-required", "is now required")
	case after.IsReadOnly() && s.in == inResource && s.path == "id" && before.IsImplicitID():
		s.report(false, "implicit-id", "is now read-only, as SDKv2's id always is in effect")
	case after.IsReadOnly() && s.in == inDataSource && s.path == "id" && before.IsImplicitID():
		// Many data sources declare just such an id, to be looked up by.
		s.report(true, "now-read-only", "can no longer be set, which is harmless only if it was the id that SDKv2 adds")
	case after.IsReadOnly() && !before.IsReadOnly():
		s.report(true, "now-read-only", "can no longer be set")
	case before.Computed && !after.Computed && !s.isInput():
		s.report(true, "no-longer-computed", "is no longer computed, so it becomes null where it is left out")
	case before.IsRequired() && !after.IsRequired(), before.IsReadOnly() && !after.IsReadOnly():
		s.report(false, "now-optional", "is now optional")
	case after.Computed && !before.Computed && s.failsOutputs(after):
		s.report(true, "now-computed", "is now computed where it is left out"+wholeOutput)
	case after.Computed && !before.Computed:
		s.report(false, "now-computed", "is now computed where it is left out")
	}
}

func (s site) secrecy(before, after *schema.Field) {
	switch {
	case after.Sensitive && s.wasSensitive, before.Sensitive && s.isSensitive: // an object around it stands in
	case after.Sensitive && !before.Sensitive && s.isShown():
		s.report(true, "now-sensitive", "is now sensitive, so an output or for_each that uses it is refused")
	case after.Sensitive && !before.Sensitive:
		s.report(false, "now-sensitive", "is now sensitive")
	case before.Sensitive && !after.Sensitive:
		s.report(false, "no-longer-sensitive", "is no longer sensitive, and will be shown")
	}
	switch {
	case after.WriteOnly && !before.WriteOnly && s.isInput():
		s.report(false, "now-write-only", "is now write-only, and takes an ephemeral value")
	case after.WriteOnly && !before.WriteOnly && s.stored:
		// Plumb drops the stored value. The framework passes it on, and Terraform refuses it.
		s.record(harms(true, true), "now-write-only", "is now write-only, so a reference to it is null"+noUpgrade)
	case after.WriteOnly && !before.WriteOnly:
		s.report(true, "now-write-only", "is now write-only, so a reference to it is null")
	case before.WriteOnly && !after.WriteOnly:
		s.report(true, "no-longer-write-only", "is no longer write-only, so an ephemeral value is refused")
	}
}

func (s site) reshape(before, after *schema.Field) {
	kind, message := "type-changed", fmt.Sprintf("changed from %s to %s", before.Shape(), after.Shape())
	if before.Block != after.Block {
		kind = "syntax-changed"
	}
	unreadable := s.stored && !decodes(before.Type, after.Type)
	if unreadable {
		message += noUpgrade
	}
	// Where no expression can read the value, it matters only that the old arguments are still taken.
	fits := (s.isInput() || s.writeOnly) && !before.Block && !after.Block && widens(before.Type, after.Type)
	s.record(harms(!fits, unreadable), kind, message)
}

// decodes reports whether the JSON of every value of one type can be read as another.
func decodes(stored, as cty.Type) bool {
	isSequence := func(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() }
	switch {
	case isSequence(stored) && isSequence(as), stored.IsMapType() && as.IsMapType():
		return decodes(stored.ElementType(), as.ElementType())
	case stored.IsObjectType() && as.IsObjectType():
		for name, part := range stored.AttributeTypes() {
			if as.HasAttribute(name) && !decodes(part, as.AttributeType(name)) {
				return false
			}
		}
		return true
	case stored.IsObjectType() && as.IsMapType():
		return allDecode(slices.Collect(maps.Values(stored.AttributeTypes())), as.ElementType())
	case stored.IsTupleType() && isSequence(as):
		return allDecode(stored.TupleElementTypes(), as.ElementType())
	case stored.IsTupleType() && as.IsTupleType():
		return slices.EqualFunc(stored.TupleElementTypes(), as.TupleElementTypes(), decodes)
	}
	return stored.Equals(as) || stored.IsPrimitiveType() && as == cty.String
}

func allDecode(stored []cty.Type, as cty.Type) bool {
	return !slices.ContainsFunc(stored, func(part cty.Type) bool { return !decodes(part, as) })
}

// form compares two fields of one shape, which may yet be declared in different ways.
func (s site) form(before, after *schema.Field) {
	tookBlocks := s.wasLegacy && !s.output && before.IsObjectSequence()
	switch {
	case s.stored && (before.Type == cty.DynamicPseudoType) != (after.Type == cty.DynamicPseudoType):
		// Blocks that hold a dynamic value are stored as one, together with its type.
		s.record(harms(false, true), "type-changed", "changed in whether it holds a dynamic value"+noUpgrade)
	case tookBlocks && after.Nesting == schema.Leaf && !s.isLegacy:
		s.report(true, "form-changed", "can no longer be written as blocks, as the schema now has a nested attribute or a type that SDKv2 lacks")
	case before.Nesting == after.Nesting:
	case before.Nesting == schema.Group:
		s.report(true, "form-changed", "is now null where the block is left out")
	case after.Nesting == schema.Group:
		s.report(true, "form-changed", "is no longer null where the block is left out")
	case after.Nesting == schema.Leaf:
		s.report(false, "form-changed", "is now of an object type, and was a nested attribute")
	case tookBlocks:
		s.report(true, "form-changed", "is now a nested attribute, so it can no longer be written as blocks")
	default:
		s.report(false, "form-changed", "is now a nested attribute, and was of an object type")
	}
}

// limits compares the bounds on repeated blocks. Between a least of 0 and 1, presence has spoken.
func (s site) limits(before, after *schema.Field) {
	if was, is := max(before.MinItems, 1), max(after.MinItems, 1); was != is {
		s.report(is > was, "min-items", "needs at least %d blocks, and needed %d", after.MinItems, before.MinItems)
	}
	switch was, is := before.MaxItems, after.MaxItems; {
	case was == is:
	case is == 0:
		s.report(false, "max-items", "may now be repeated without limit")
	default:
		s.report(was == 0 || is < was, "max-items", "is now limited to %d", is)
	}
}
