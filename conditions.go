package plumb

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/validate"
)

// Condition is a fact about one field, on which a declaration of another depends. That field lies
// beside or above the other, or is the key of a map around it. [Is] and [When] make one.
type Condition struct {
	condition *attrtree.Condition
}

// Is holds while the field has one of the values. A default counts.
func Is[T any](s *Schema, field *T, values ...T) Condition {
	return Condition{validate.Is(s.scope, s.scope.Resolve(field), values)}
}

// When holds while the field passes the test. It does not for a null that T cannot show. The
// description is plain text, and completes "while".
func When[T any](s *Schema, field *T, description string, test func(T) bool) Condition {
	return s.declare(field).when(description, test)
}

// OnlyIf makes the field apply only while the condition holds. Otherwise users cannot set it, it has
// no default, and handlers are given zero. What the API then returns for it is ignored, or stored if the
// field is computed. A required field is required only while it applies.
//
//go:noinline
func (b *Builder[T, B]) OnlyIf(condition Condition) B {
	b.d.scope.AddOnlyIf(b.d.field, condition.condition)
	return b.self
}

// NoReadIf is the noread tag while the condition holds in the API's answer: the state keeps what was
// sent. Use it for a value that the API hides at times, or that the server takes over once it is set.
//
//go:noinline
func (b *Builder[T, B]) NoReadIf(condition Condition) B {
	b.d.scope.AddNoReadIf(b.d.field, condition.condition)
	return b.self
}

// Variants declares fields of one struct as the forms that an object can take. Exactly one is set,
// and Update is given only that one. An empty one that the API returns beside it is ignored.
func (s *Schema) Variants(fields ...Ref) *VariantsBuilder {
	return &VariantsBuilder{s.scope, validate.DeclareVariants(s.scope, nodes(fields))}
}

// VariantsBuilder adds to [Schema.Variants].
type VariantsBuilder struct {
	scope    *attrtree.Scope
	variants *validate.Variants
}

// Optional allows that no variant is set.
func (b *VariantsBuilder) Optional() *VariantsBuilder {
	b.variants.Optional = true
	return b
}

// RequiresReplace replaces the resource when it switches to another variant. An edit within one is an update.
func (b *VariantsBuilder) RequiresReplace() *VariantsBuilder {
	for _, field := range b.variants.Fields {
		b.scope.AddTrigger(field, attrtree.Replacement{OnSwitch: true}, "it is added or removed")
	}
	return b
}
