package plumbtest

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// Option is an input to a step, or something that is expected of it. One that a step has no use for
// fails the test.
type Option struct {
	name  string
	steps stepKind
	add   func(*expectations) error
}

// Var sets a variable of the configuration, for one Apply, Plan or Call. It may be an ephemeral one.
func Var[T any](name string, value T) Option {
	v, err := inspect.FromGo(value)
	return variable(name, v, err)
}

func variable(name string, v cty.Value, err error) Option {
	return Option{"Var", applyStep | planStep | callStep, func(e *expectations) error {
		e.variables[name] = v
		return err
	}}
}

// Creates expects the plan to create the instance at an address, such as edge_policy.logs[0].
func Creates(address string) Option { return action("Creates", address, plan.Create) }

// Updates expects the plan to update an instance in place.
func Updates(address string) Option { return action("Updates", address, plan.Update) }

// Replaces expects the plan to replace an instance, in either order.
func Replaces(address string) Option { return action("Replaces", address, plan.DeleteThenCreate) }

// Deletes expects the plan to destroy an instance.
func Deletes(address string) Option { return action("Deletes", address, plan.Delete) }

// Keeps expects the plan to leave an instance as it is.
func Keeps(address string) Option { return action("Keeps", address, plan.NoOp) }

func action(name, address string, want plan.Action) Option {
	return Option{name, applyStep | planStep | destroyStep, func(e *expectations) error {
		at, err := addr.ParseInstance(address)
		e.actions = append(e.actions, expectedAction{at, want})
		return err
	}}
}

// Moves expects the plan to move an object from one address to another, of the same type or not, and to
// leave it unchanged. Where the move is meant to change it, say so as well, as with [Updates] of to.
func Moves(from, to string) Option {
	return Option{"Moves", applyStep | planStep, func(e *expectations) error {
		source, badSource := addr.ParseInstance(from)
		target, badTarget := addr.ParseInstance(to)
		if from == to {
			return errors.New("the two addresses are the same; use Keeps")
		}
		e.moves = append(e.moves, plan.Move{From: source, To: target})
		return errors.Join(badSource, badTarget)
	}}
}

// NoChanges expects an empty plan.
func NoChanges() Option {
	return Option{"NoChanges", applyStep | planStep | destroyStep, func(e *expectations) error {
		e.noChanges = true
		return nil
	}}
}

// Equal expects the value of an expression after an Apply, Import or Destroy.
//
// A set may be given in any order, and an object without its null attributes. Types count: 1 is not
// "1", and null is not empty.
func Equal[T any](expression string, want T) Option { return equal("Equal", expression, literal(want)) }

// Null expects an expression to be null after an Apply, Import or Destroy.
func Null(expression string) Option { return equal("Null", expression, literal[*int](nil)) }

func equal(name, expression string, want wanted) Option {
	return Option{name, applyStep | importStep | destroyStep, func(e *expectations) error {
		return expectValue(&e.stateValues, expression, want)
	}}
}

// Planned is [Equal] for the plan, in which the value must be known.
func Planned[T any](expression string, want T) Option {
	return planned("Planned", expression, literal(want))
}

// Unknown expects the plan to show an expression as known after apply.
func Unknown(expression string) Option { return planned("Unknown", expression, nil) }

func planned(name, expression string, want wanted) Option {
	return Option{name, applyStep | planStep, func(e *expectations) error {
		return expectValue(&e.planValues, expression, want)
	}}
}

// Error expects the step to fail, with an error that has the text in its "summary: detail". Line breaks
// and runs of spaces count as one space. The test goes on from whatever the step left in the state.
func Error(text string) Option {
	return Option{"Error", anyStep, func(e *expectations) error { return expectText(&e.errors, text) }}
}

// Warning expects a warning, in the way of [Error].
func Warning(text string) Option {
	return Option{"Warning", anyStep, func(e *expectations) error { return expectText(&e.warnings, text) }}
}

func expectText(texts *[]string, text string) error {
	*texts = append(*texts, text)
	if strings.TrimSpace(text) == "" {
		return errors.New("the text is empty; give some words of the message")
	}
	return nil
}

// NoWarnings expects no warning. Without it, a warning fails no step.
func NoWarnings() Option {
	return Option{"NoWarnings", anyStep, func(e *expectations) error {
		e.noWarnings = true
		return nil
	}}
}

// Unsettled expects the plan after an Apply to have changes.
func Unsettled() Option {
	return Option{"Unsettled", applyStep, func(e *expectations) error {
		e.unsettled = true
		return nil
	}}
}

// SkipUnknowns keeps arguments known when an Apply or Plan tries its configuration with values that are
// unknown until apply. A place is a block or an argument, without indexes: edge_policy.logs,
// edge_policy.logs.routes.host, or provider.edge.token. With no place, there is no trial.
//
// The trial only plans. It fails the test if such a plan has an error, or promises what the plan with
// the known values does not keep.
func SkipUnknowns(places ...string) Option {
	return Option{"SkipUnknowns", applyStep | planStep, func(e *expectations) error {
		e.skipUnknowns, e.skipAllUnknowns = append(e.skipUnknowns, places...), e.skipAllUnknowns || len(places) == 0
		return withoutIndexes(places)
	}}
}

// Ignore leaves attributes out of an Import's comparison or, in an Apply or Plan, out of the check of an
// upgrade. A path has no indexes: password, routes.token, or identity.region for a part of the identity.
func Ignore(paths ...string) Option {
	return Option{"Ignore", applyStep | planStep | importStep, func(e *expectations) error {
		e.ignore = append(e.ignore, paths...)
		return withoutIndexes(paths)
	}}
}

// Exposes names attributes that are meant to hold a write-only value, and leaves them out of a step's search
// for such values. A path has no indexes: dsn, or routes.token.
func Exposes(paths ...string) Option {
	return Option{"Exposes", applyStep | planStep | importStep, func(e *expectations) error {
		e.exposed = append(e.exposed, paths...)
		return withoutIndexes(paths)
	}}
}

func withoutIndexes(paths []string) error {
	for _, path := range paths {
		if strings.Contains(path, "[") {
			return errors.New(path + " has an index; write only names, with dots between them")
		}
	}
	return nil
}
