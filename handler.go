package plumb

import (
	"context"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/server"
)

// ErrNotFound says that the remote object does not exist. Wrap it or return it as it is. From Read,
// it makes Terraform plan the object anew; from Delete it is success; in [Wait] it means "not yet",
// unless [StopIfGone] says otherwise.
var ErrNotFound = call.ErrNotFound

// Partial marks an error from Create or Update after which the returned object exists as returned.
// A created one is saved as tainted, for the next apply to replace. An updated one is saved with its
// prior noread fields, so that they are sent again. Partial(nil) is nil.
func Partial(err error) error {
	if err == nil {
		return nil
	}
	return &call.PartialError{Err: err}
}

// Checkpoint records, in Create or Update, that the object now exists like this. If the handler
// goes on to fail or to panic, that object is saved as if it had been returned with a [Partial] error.
// The copy is shallow: later writes through its slices, maps and pointers are saved too.
func Checkpoint[Model any](ctx context.Context, object Model) {
	if c := call.From(ctx); c != nil {
		c.SetCheckpoint(object)
	}
}

// Changed reports, in Update, whether a field of want means something other than it did. Within a
// collection it compares with the paired element. In Create it is true of every field that is not
// null. A write-only field has no past, and counts as changed whenever it is set.
//
// want is the address of the handler's argument, as given; field is the address of any field in it.
// In a unit test, ctx must come from [TestContext].
func Changed[Model, F any](ctx context.Context, want *Model, field *F) bool {
	changed := true
	call.Required(ctx, "Changed").Inspect("Changed", want, field, func(place *cursor.Cursor) { changed = place.Edited() })
	return changed
}

// Added returns the elements of a slice or map in want that the API must be sent: those that are new,
// and those that have the key of a stored one and mean something else. In Create that is all of them.
// It takes pointers as [Changed] does.
func Added[Model, F any](ctx context.Context, want *Model, field *F) F {
	return call.Elements(call.Required(ctx, "Added"), "Added", want, field, call.Added)
}

// Removed returns the stored elements of a slice or map that want no longer has, with their computed
// fields. Without a key, an edited element is one removed and one added. It takes pointers into want, as [Changed] does.
func Removed[Model, F any](ctx context.Context, want *Model, field *F) F {
	return call.Elements(call.Required(ctx, "Removed"), "Removed", want, field, (*cursor.Cursor).Removed)
}

// TestContext returns the context for a unit test that calls a resource's handler itself. In it,
// [Changed], [Added] and [Removed] compare want with have, and [PrivateKey] keeps its values for as long as
// the context is used. For Create, pass a zero have. Pass the resource's [Describe] options too.
// It panics if the model is declared wrongly, as do the functions that are misused with it.
func TestContext[Model any](ctx context.Context, have, want Model, options ...Option) context.Context {
	c, err := server.DirectCall(language, withOptions(&server.Definition{Model: reflect.TypeFor[Model]()}, options), reflect.ValueOf(have), reflect.ValueOf(want))
	if err != nil {
		panic("plumb.TestContext: " + err.Error())
	}
	return call.With(ctx, c)
}

// Configured reports whether the configuration sets a field, even to zero or to its default. It
// works in Create, Update, a data source's Read and the provider's configure function, and takes
// pointers as [Changed] does. Where Plumb did not make the call, it reports whether the field is not zero.
func Configured[Model, F any](ctx context.Context, want *Model, field *F) bool {
	configured := field != nil && !reflect.ValueOf(field).Elem().IsZero()
	if c := call.From(ctx); c != nil {
		c.Inspect("Configured", want, field, func(place *cursor.Cursor) { configured = place.IsConfigured() })
	}
	return configured
}

// FieldError returns err placed at a field, so that Terraform points at its line. It takes
// pointers as [Changed] does. FieldError of a nil error is nil.
func FieldError[Model, F any](ctx context.Context, want *Model, field *F, err error) error {
	if c := call.From(ctx); c != nil && err != nil {
		return c.At(want, field, err)
	}
	return err
}

// Warn shows the user a warning, from any function that Plumb gives a context.
func Warn(ctx context.Context, summary, detail string) {
	if c := call.From(ctx); c != nil {
		c.Report.Add(diag.Diagnostic{Warning: true, Summary: summary, Detail: detail})
	}
}

// Client returns the provider's client, for a plan modifier or an upgrade that must ask the API. There
// is none while an argument of the provider is unknown. To plan from an argument, such as a default
// owner, use [ProviderArgument], which does not wait for the others.
//
// A modifier that gets no client may plan its value as unknown. Where that would replace an existing
// object, the stored value is planned instead.
func Client[C any](ctx context.Context) (C, bool) { return call.Client[C](ctx) }

// TerraformVersion returns the version of the CLI that configured the provider, for a User-Agent header.
func TerraformVersion(ctx context.Context) string {
	if c := call.From(ctx); c != nil {
		return c.TerraformVersion
	}
	return ""
}

// Meta returns the provider_meta block of the module that declares the object, if it has one. It works
// in Create, Read, Update, Delete and plan modifiers. Model is the type given to [ProviderMeta].
func Meta[Model any](ctx context.Context) (Model, bool) { return call.Meta[Model](ctx) }

// Defer asks Terraform to leave the object for a later run, because something that it needs does not
// exist yet, and reports whether Terraform will. If so, return no error; the returned value is ignored.
// If not, carry on or fail: only experimental builds of Terraform defer, and never while applying.
//
// It works in Read, Import, Open, a plan modifier, an action's Plan and, for every object at once,
// the provider's configure function.
func Defer(ctx context.Context) bool {
	c := call.From(ctx)
	if c == nil || !c.MayDefer {
		return false
	}
	c.Deferred.Store(true)
	return true
}
