package plumb

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/erased"
	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// declaration is the field that a builder describes. It does the work of those builder methods that
// take a function, so that this is compiled once and not for each type; see package erased.
// The signature of each function is that in the [Builder] method of the same name.
type declaration struct {
	scope *attrtree.Scope
	field *attrtree.Node
}

//go:noinline
func (s *Schema) declare(field any) *declaration {
	return &declaration{s.scope, s.scope.Resolve(field)}
}

// require returns the function that a builder was given. A nil one fails the declaration.
func (d *declaration) require(builder string, function any) (erased.Func, bool) {
	f := erased.Of(function)
	return f, d.scope.Require(d.field, builder, !f.IsNil())
}

// requireTyped reports whether t is the field's own type. It is not under [Schema.Untyped], where values can only be read.
func (d *declaration) requireTyped(builder string, t reflect.Type) bool {
	typed := t == d.field.Go || t == d.field.Base
	if !typed {
		d.scope.Failf(d.field, "%s needs the field's type; use plumb.Attr in place of Untyped", builder)
	}
	return typed
}

func (d *declaration) setDefault(pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	if d.requireTyped("Default", v.Type()) {
		d.scope.SetDefault(d.field, v)
	}
}

func (d *declaration) canonical(form any) {
	f, given := d.require("Canonical", form)
	if given && d.requireTyped("Canonical", f.Type().In(0)) {
		d.scope.AddCanonical(d.field, attrtree.FormOf(d.field, f))
	}
}

func (d *declaration) canonicalByKey(form any) {
	f, given := d.require("CanonicalByKey", form)
	if given {
		d.scope.AddCanonicalByKey(d.field, attrtree.FormByKey(d.field, f))
	}
}

// check adds a validator whose parameters are the field and then the others.
func (d *declaration) check(builder, description string, advice bool, check any, others ...*attrtree.Node) {
	f, given := d.require(builder, check)
	if given {
		validate.Custom(d.scope, description, advice, f, append([]*attrtree.Node{d.field}, others...))
	}
}

func (d *declaration) checkConfigured(description string, check any) {
	f, given := d.require("CheckConfigured", check)
	if given {
		validate.Inspecting(d.scope, d.field, description, f)
	}
}

// inputs decodes two values of the field as a t. It fails for a null that t cannot show.
func (d *declaration) inputs(t reflect.Type, a, b value.Value) (first, second any, ok bool) {
	first, okFirst := validate.Input(d.field, t, a)
	second, okSecond := validate.Input(d.field, t, b)
	return first, second, okFirst && okSecond
}

func (d *declaration) requiresReplaceIf(condition string, test any) {
	f, _ := d.require("RequiresReplaceIf", test)
	d.scope.AddTrigger(d.field, attrtree.Replacement{If: func(prior, planned value.Value) bool {
		before, after, ok := d.inputs(f.Type().In(0), prior, planned)
		return !ok || f.Test(before, after)
	}}, condition)
}

func (d *declaration) refuseChangeIf(condition string, test any) {
	f, given := d.require("RefuseChangeIf", test)
	if given {
		plan.AddRefusal(d.scope, d.field, condition, func(prior, planned value.Value) bool {
			before, after, ok := d.inputs(f.Type().In(0), prior, planned)
			return ok && f.Test(before, after)
		})
	}
}

// described is the part of [PlanModifier] that is the same for every type.
type described interface {
	Description() string
	MarkdownDescription() string
}

func (d *declaration) modify(modifier described) {
	if d.scope.Require(d.field, "Modify", modifier != nil) {
		d.addModifier(modifier.Description(), modifier.MarkdownDescription(), erased.Method(modifier, "ModifyPlan"))
	}
}

func (d *declaration) modifyFunc(description string, modify any) {
	f, given := d.require("ModifyFunc", modify)
	if given {
		d.addModifier(description, attrtree.EscapeMarkdown(description), f)
	}
}

func (d *declaration) addModifier(description, markdown string, modify erased.Func) {
	hook := plan.Hook(func(ctx context.Context, at plan.Site) error {
		// Every Plan[T] has the same fields, so one converts to another.
		typed := reflect.ValueOf(&Plan[Dynamic]{at}).Convert(modify.Type().In(1))
		return modify.Run(ctx, typed.Interface())
	})
	d.scope.AddModifier(d.field, attrtree.Modifier{Description: description, Hook: hook}, markdown)
}

func (d *declaration) guardDestroy(description string, check any) {
	f, _ := d.require("GuardDestroy", check)
	t := f.Type().In(1)
	d.scope.AddDestroyCheck(d.field, func(ctx context.Context, stored value.Value) error {
		decoded, err := d.field.As(t, stored)
		if err != nil || stored.IsNull() && !d.field.CanShowNull(t) {
			return err
		}
		return f.Run(ctx, decoded)
	}, description)
}

func (d *declaration) ignoreExtraIf(condition string, test any) {
	f, given := d.require("IgnoreExtraIf", test)
	if given {
		d.scope.IgnoreExtraElements(d.field, condition, validate.When(d.field, condition, f).Holds)
	}
}

func (d *declaration) when(description string, test any) Condition {
	f, given := d.require("When", test)
	if !given {
		return Condition{}
	}
	return Condition{validate.When(d.field, description, f)}
}

func (d *declaration) equivalent(test any) {
	f, given := d.require("Equivalent", test)
	if given {
		d.addEquivalence(f, nil, func(_ context.Context, _, asked, got any) (bool, error) { return f.Test(asked, got), nil })
	}
}

func (d *declaration) equivalentGiven(other *attrtree.Node, test any) {
	f, given := d.require("EquivalentGiven", test)
	if given {
		d.addEquivalence(f, other, func(_ context.Context, other, asked, got any) (bool, error) { return f.Test(other, asked, got), nil })
	}
}

func (d *declaration) equivalentByLookup(other *attrtree.Node, test any, clientOf func(context.Context) (any, bool)) {
	f, given := d.require("EquivalentByLookup", test)
	if !given {
		return
	}
	d.addEquivalence(f, other, func(ctx context.Context, other, asked, got any) (bool, error) {
		client, configured := clientOf(ctx)
		if !configured {
			return false, fmt.Errorf("only the API can tell whether the stored value is the configured one, and %w. Apply what the provider's arguments depend on first, with -target", attrtree.ErrNoClient)
		}
		equivalent, err := f.Get(ctx, client, other, asked, got)
		if errors.Is(err, call.ErrNotFound) {
			return false, nil
		}
		return equivalent == true, err
	})
}

// addEquivalence decodes the values for test as f takes them: its last parameters are the other
// field if there is one, what was asked and what was got.
func (d *declaration) addEquivalence(f erased.Func, other *attrtree.Node, test func(ctx context.Context, other, asked, got any) (bool, error)) {
	last := f.Type().NumIn() - 1
	t := f.Type().In(last)
	d.scope.AddEquivalence(d.field, attrtree.Equivalence{Given: other, Test: func(ctx context.Context, given, asked, got value.Value) (_ bool, err error) {
		typedAsked, typedGot, ok := d.inputs(t, asked, got)
		// A test such as HasPrefix(got, asked) passes for every answer to a field that is left out, and would hide drift.
		if !ok || asked.IsNull() && t.Kind() != reflect.Pointer {
			return false, nil
		}
		var typedGiven any
		if other != nil {
			typedGiven, err = other.As(f.Type().In(last-2), given)
		}
		if err != nil {
			return false, err
		}
		return test(ctx, typedGiven, typedAsked, typedGot)
	}})
}
