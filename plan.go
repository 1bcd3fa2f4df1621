package plumb

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// PlanModifier adjusts the plan of a value of type T. One generic type can serve every T.
//
// Modifiers run when a resource is created or may be updated, after pairing and defaults: in the
// order of the fields, each before those nested in it, and the resource's own last. They run again
// at apply, when more is known, and must then agree with what they planned before. Those inside a
// null or unknown value run too if there was or may be a value, but can set nothing.
type PlanModifier[T any] interface {
	// Description says in plain text what the modifier does.
	Description() string
	// MarkdownDescription says the same for the attribute's documentation.
	MarkdownDescription() string
	// ModifyPlan inspects and adjusts p. Private state is reached through ctx: see [PrivateKey].
	ModifyPlan(ctx context.Context, p *Plan[T]) error
}

// GuardDestroy adds a check of a field's stored value, or of the model's, to each plan that destroys
// the object or that Plumb makes a replacement. An error refuses the plan; to warn, call [Warn].
// Private state can be read through ctx, and is not in the model's private fields. check is skipped
// for a null that T cannot show. The description is plain text.
//
// The check runs again before Delete, since Terraform does not tell the provider at plan time that
// it replaces an object that is tainted or named by -replace.
func GuardDestroy[T any](s *Schema, field *T, description string, check func(ctx context.Context, stored T) error) {
	s.declare(field).guardDestroy(description, check)
}

// Plan is one place in a resource while it is planned. [Field], [Named], [Elements] and [Entries]
// lead to others. It is of no use after ModifyPlan returns, nor to other goroutines.
type Plan[T any] struct {
	site plan.Site
}

// Path returns the path of the place, such as routes[0].host. It is empty for the resource itself.
func (p *Plan[T]) Path() string { return p.site.Path().String() }

// PathExpression returns the path with [*] for every element, such as routes[*].host.
func (p *Plan[T]) PathExpression() string { return p.site.Node.Path().String() }

// Config returns the value as configured, without defaults.
func (p *Plan[T]) Config() Value[T] { return Value[T]{p.site, p.site.Config} }

// Planned returns the value as planned so far.
func (p *Plan[T]) Planned() Value[T] { return Value[T]{p.site, p.site.Planned()} }

// Prior returns the stored value. Within a collection it is that of the paired element, wherever
// that stood: null for a new element, and unknown while the pairing depends on an unknown.
func (p *Plan[T]) Prior() Value[T] { return Value[T]{p.site, p.site.Prior} }

// Resource returns the whole configuration, plan and state, for a modifier that does not know the model.
func (p *Plan[T]) Resource() *Plan[Dynamic] { return &Plan[Dynamic]{p.site.Resource()} }

// Creating reports whether the resource is new, or is being planned again as its own replacement.
func (p *Plan[T]) Creating() bool { return p.site.Creating() }

// Changed reports whether the planned value may mean something other than the prior one, as an unknown may.
func (p *Plan[T]) Changed() bool { return p.site.Changed() }

// Set plans v. Terraform lets a provider choose only for a computed or defaulted attribute that
// is left out; for a configured one it accepts just the configured or the prior value. Anything
// else is refused with an error that names the modifier. A computed field inside v that is zero
// stays as it was planned.
func (p *Plan[T]) Set(v T) { p.site.SetGo(&v) }

// SetNull plans null, within the limits of [Plan.Set].
func (p *Plan[T]) SetNull() { p.site.Plan(value.Value{}) }

// SetUnknown plans "known after apply", within the limits of [Plan.Set].
func (p *Plan[T]) SetUnknown() { p.site.Plan(value.NewUnknown()) }

// KeepPrior plans the prior value, within the limits of [Plan.Set]. It does nothing if that is null.
func (p *Plan[T]) KeepPrior() { p.site.KeepPrior() }

// RequireReplace replaces the resource if, after all modifiers, this place has changed. On the
// resource itself it replaces in any case. It does nothing while the resource is created.
func (p *Plan[T]) RequireReplace() { p.site.RequireReplace() }

// Warn adds a warning at the place.
func (p *Plan[T]) Warn(summary, detail string) { p.site.Report(true, summary, detail) }

// Error adds an error at the place, which fails the plan.
func (p *Plan[T]) Error(summary, detail string) { p.site.Report(false, summary, detail) }

// Value is a T that is known, null or unknown: exactly one of Get, IsNull and IsUnknown says yes.
type Value[T any] struct {
	site plan.Site
	raw  value.Value
}

// Get returns the value, if it is not null and all of it is known.
func (v Value[T]) Get() (T, bool) {
	var decoded T
	found := v.site.Get(v.raw, &decoded)
	return decoded, found
}

// IsNull reports whether the value is null.
func (v Value[T]) IsNull() bool { return v.raw.IsNull() }

// IsUnknown reports whether the value, or any part of it, is not known until apply.
func (v Value[T]) IsUnknown() bool { return v.raw.HasUnknown() }

// String spells the value for a message, without any sensitive part.
func (v Value[T]) String() string { return v.site.Render(v.raw) }

// Field leads to a field of the nearest struct of type S at or around p: the value itself, its
// element, the model, or a struct embedded in one of them. pick returns the field's address, or its
// argument for the struct as a whole; as in Describe, it is shown no data.
func Field[T, S, F any](p *Plan[T], pick func(*S) *F) *Plan[F] {
	return &Plan[F]{plan.Pick(p.site, pick)}
}

// Named leads to the attribute of this name in the nearest object at or around p that has one.
// F is the field's Go type, or [Dynamic] for any.
func Named[F, T any](p *Plan[T], name string) *Plan[F] { return &Plan[F]{plan.Named[F](p.site, name)} }

// ProviderArgument returns an argument of the provider block, with its default. Unlike [Client], it
// works while other arguments are unknown. pick returns the field's address, as for [Field].
func ProviderArgument[T, Config, F any](p *Plan[T], pick func(*Config) *F) Value[F] {
	site := plan.Argument(p.site, pick)
	return Value[F]{site, site.Planned()}
}

// Elements leads to each planned element of a slice. There are none while it is null or wholly unknown.
func Elements[Slice ~[]Elem, Elem any](p *Plan[Slice]) []*Plan[Elem] {
	var elements []*Plan[Elem]
	for _, site := range p.site.Elements() {
		elements = append(elements, &Plan[Elem]{site})
	}
	return elements
}

// Entries leads to each planned element of a map, by the text of its key. There are none while it is
// null or wholly unknown.
func Entries[M ~map[Key]Elem, Key comparable, Elem any](p *Plan[M]) map[string]*Plan[Elem] {
	entries := map[string]*Plan[Elem]{}
	for i, site := range p.site.Elements() {
		entries[p.site.Planned().Keys()[i]] = &Plan[Elem]{site}
	}
	return entries
}
