package schemadiff

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/schema"
)

const wholeOutput = "; an output of the whole object is refused unless it is marked sensitive"

// addition judges a new field by what happens to a configuration that leaves it out.
func (s site) addition(f *schema.Field) {
	kind, message := "added", "was added"
	switch {
	case f.IsRequired() && !s.output:
		kind, message = "added-required", "was added, and is required"
	case demandsAnAttribute(f):
		kind, message = "added-required", "was added with a required attribute, which terraform-plugin-framework demands even where the block is left out"
	case s.failsOutputs(f):
		kind, message = "added-sensitive", "was added with a sensitive value"+wholeOutput
	}
	// To the framework, a refresh that fills in the new attribute changes the identity, which it refuses.
	changesIdentity := s.stored && s.in == inIdentity
	if changesIdentity {
		message += noUpgrade
	}
	s.record(harms(kind != "added", changesIdentity), kind, message)
}

// demandsAnAttribute reports whether the field is a single block with a required attribute, in itself
// or in its single blocks. The framework validates those as if they were there.
func demandsAnAttribute(f *schema.Field) bool {
	return f.Block && f.Nesting == schema.Single &&
		slices.ContainsFunc(f.Object.Fields, func(inner *schema.Field) bool { return inner.Required || demandsAnAttribute(inner) })
}

// failsOutputs reports whether the field, left out, brings the first sensitive value to the object around it.
func (s site) failsOutputs(f *schema.Field) bool {
	return s.isShown() && !s.heldSecret && canBeSensitiveUnset(f)
}

// canBeSensitiveUnset follows the CLIs, which mark a sensitive attribute even if it is null, but
// nothing inside a null object or an empty collection.
func canBeSensitiveUnset(f *schema.Field) bool {
	return f.Sensitive || f.Computed && f.Contains(schema.SensitiveField) ||
		f.Nesting == schema.Group && slices.ContainsFunc(f.Object.Fields, canBeSensitiveUnset)
}

// isAlwaysSensitive reports whether the field is or holds a sensitive value in every configuration.
func isAlwaysSensitive(f *schema.Field) bool {
	hasObject := f.Nesting == schema.Group || f.IsRequired() && (f.Block || f.Nesting == schema.Single)
	return f.Sensitive || hasObject && slices.ContainsFunc(f.Object.Fields, isAlwaysSensitive)
}
