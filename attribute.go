package plumb

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/validate"
)

// Builder holds what can be declared of a field of any type T. It is embedded in each typed builder,
// B, which its methods return so that calls chain.
//
// Go compiles every method again for each T. For a provider with hundreds of structs, see [Schema.Untyped].
type Builder[T, B any] struct {
	d    *declaration
	self B
}

// Each exported method is one call, and is marked noinline: Go would otherwise copy its body into
// three wrappers for each T.

func (b *Builder[T, B]) node() *attrtree.Node { return b.d.field }

// Doc sets the description, in Markdown. Plumb adds what is declared: validators, default and modifiers.
//
//go:noinline
func (b *Builder[T, B]) Doc(markdown string) B {
	b.d.field.Doc = markdown
	return b.self
}

// Deprecated warns with the message wherever the field is set. Say what to use instead.
//
//go:noinline
func (b *Builder[T, B]) Deprecated(message string) B {
	b.d.scope.Deprecate(b.d.field, message)
	return b.self
}

// Tag does what a tf struct tag of this text would, for a struct that you cannot edit.
//
//go:noinline
func (b *Builder[T, B]) Tag(tag string) B {
	b.d.scope.Tag(b.d.field, tag)
	return b.self
}

// Default makes the field optional, and gives the value that it has when it is left out.
//
//go:noinline
func (b *Builder[T, B]) Default(v T) B {
	b.d.setDefault(&v)
	return b.self
}

// Key makes the field identify its element within a list or set, alone or with other keys. An
// element then keeps its computed values when its other fields change, and no two may share a key.
// On the elements of a list of strings or numbers, it forbids duplicates.
//
//go:noinline
func (b *Builder[T, B]) Key() B {
	b.d.scope.Mark(b.d.field, attrtree.Key)
	return b.self
}

// Canonical says which values mean the same: those for which form returns the same. The result is
// used only to compare, and is never sent or stored. It applies to a string, number, bool or dynamic value.
//
//go:noinline
func (b *Builder[T, B]) Canonical(form func(T) T) B {
	b.d.canonical(form)
	return b.self
}

// Check adds a validator, which runs once the value is wholly known and is not null. It sees
// defaults, and zero for computed fields inside the value. The description is plain text, for the docs.
//
//go:noinline
func (b *Builder[T, B]) Check(description string, check func(T) error) B {
	b.d.check("the validator", description, false, check)
	return b.self
}

// Advise is [Builder.Check] with a warning in place of the error.
//
//go:noinline
func (b *Builder[T, B]) Advise(description string, check func(T) error) B {
	b.d.check("the validator", description, true, check)
	return b.self
}

// CheckConfigured is [Builder.Check] for a validator that must tell a default from a configured value.
// It can pass ctx, its argument and the address of any field in that to [Configured] and [FieldError].
//
//go:noinline
func (b *Builder[T, B]) CheckConfigured(description string, check func(ctx context.Context, v *T) error) B {
	b.d.checkConfigured(description, check)
	return b.self
}

// ConflictsWith forbids setting the field together with any of the others. See [Schema.ExactlyOneOf].
//
//go:noinline
func (b *Builder[T, B]) ConflictsWith(others ...Ref) B {
	validate.Conflicts(b.d.scope, b.d.field, nodes(others))
	return b.self
}

// Requires forbids setting the field without all of the others. See [Schema.ExactlyOneOf].
//
//go:noinline
func (b *Builder[T, B]) Requires(others ...Ref) B {
	validate.Requires(b.d.scope, b.d.field, nodes(others))
	return b.self
}

// RequiresReplace replaces the resource when the field changes or is unknown, as the replace tag does.
// Inside a collection it applies to an element that stays; on a key, also to one that comes or goes.
//
//go:noinline
func (b *Builder[T, B]) RequiresReplace() B {
	b.d.scope.AddTrigger(b.d.field, attrtree.Replacement{}, "")
	return b.self
}

// RequiresReplaceIf replaces the resource when the field changes and test says so. condition
// completes "Changing it replaces the resource if". It replaces without asking when the new value is
// unknown, or when either value is a null that T cannot show.
//
//go:noinline
func (b *Builder[T, B]) RequiresReplaceIf(condition string, test func(prior, planned T) bool) B {
	b.d.requiresReplaceIf(condition, test)
	return b.self
}

// RefuseChangeIf fails a change of the field for which test says so, unless something else replaces
// the resource. While the new value is unknown the plan shows an update, and the apply fails before
// Update is called. So unlike [Builder.RequiresReplaceIf], it never destroys an object on a guess.
// condition completes "It cannot change if". test is skipped for a null that T cannot show.
//
//go:noinline
func (b *Builder[T, B]) RefuseChangeIf(condition string, test func(prior, planned T) bool) B {
	b.d.refuseChangeIf(condition, test)
	return b.self
}

// SerializeWrites makes the creates, updates and deletes of objects that have the same value here run
// one at a time, in all resource types that name the same group. Declare it on the field that names the
// parent, or on the model for all of its objects. Each configured provider has locks of its own.
//
//go:noinline
func (b *Builder[T, B]) SerializeWrites(group string) B {
	b.d.scope.SerializeWrites(b.d.field, group)
	return b.self
}

// RequiresReplaceIfConfigured replaces the resource when the field changes, but not when it is left out.
//
//go:noinline
func (b *Builder[T, B]) RequiresReplaceIfConfigured() B {
	b.d.scope.AddTrigger(b.d.field, attrtree.Replacement{IfConfigured: true}, "it is set")
	return b.self
}

// KeepPrior keeps the stored value when the field is left out. A computed field does so already;
// use it on one with a default, which then applies only to new objects, or on a field that stays
// while the computed struct around it is volatile.
//
//go:noinline
func (b *Builder[T, B]) KeepPrior() B {
	b.d.scope.Mark(b.d.field, attrtree.KeepPrior)
	b.d.scope.Note(b.d.field, "When it is left out, an existing object keeps its value.")
	return b.self
}

// ChangesWith makes the field computed, and unknown in a plan exactly when one of the others
// changes or is unknown. They are fields of the same struct or of one around it.
//
//go:noinline
func (b *Builder[T, B]) ChangesWith(others ...Ref) B {
	b.d.scope.AddSources(b.d.field, nodes(others))
	return b.self
}

// Modify adds a plan modifier. On the model itself, given to [Object], it is the resource's plan hook.
//
//go:noinline
func (b *Builder[T, B]) Modify(modifier PlanModifier[T]) B {
	b.d.modify(modifier)
	return b.self
}

// ModifyFunc adds a plan modifier that is one function. The description is plain text.
//
//go:noinline
func (b *Builder[T, B]) ModifyFunc(description string, modify func(context.Context, *Plan[T]) error) B {
	b.d.modifyFunc(description, modify)
	return b.self
}
