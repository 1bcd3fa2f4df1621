package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

const stillUnknown = "is still unknown at apply; this is a bug in the program that called the provider"

// change is a create or an update.
type change struct {
	config, planned, prior value.Value
	baseline               reconcile.Baseline
}

// write creates or updates. It returns the state to store, which is null if there is nothing new to
// store, and may come with an error.
func (r *request) write(wireConfig *tfprotov6.DynamicValue, planned, prior value.Value) (value.Value, error) {
	root, creating := r.model.Root, prior.IsNull()
	config, err := r.decodeConfig(wireConfig)
	if err == nil {
		err = r.requireKnown(config, stillUnknown)
	}
	if err != nil {
		return value.Value{}, err
	}
	if path, found := root.FirstConfiguredUnknown(planned); found {
		return value.Value{}, &value.Error{Path: path, Err: errors.New(stillUnknown)}
	}
	baseline, err := r.acceptor().Baseline(root, planned, prior, r.history())
	if err != nil {
		return value.Value{}, err
	}
	r.Root = cursor.New(root, config, planned, baseline.Prior, r.Private.Imported())
	c := change{config: r.supplied(config), planned: planned, prior: baseline.Prior, baseline: baseline}
	// If only order, spelling, timeouts or local settings differ, that is nothing to the API.
	state := planned
	if creating || r.Root.Changed() {
		state, err = r.send(c)
	}
	if state.IsNull() {
		return state, err
	}
	asked := reconcile.Remember(root, root.WithoutUnset(c.config, c.config), state)
	if !creating && (err != nil || r.Report.Errors() > 0) {
		asked = r.history().AfterFailure(asked)
	}
	private.Asked.Set(r.Private, asked)
	if err == nil {
		r.Private.MarkApplied()
	}
	return state, err
}

// send calls Create or Update.
func (r *request) send(c change) (value.Value, error) {
	root, creating := r.model.Root, c.prior.IsNull()
	have, err := r.toGoWith(c.prior, r.Private.BeforePlan())
	if err != nil {
		return value.Value{}, err
	}
	want, err := r.toGo(reconcile.WithWriteOnly(root, root.WithoutUnset(c.config, c.planned), c.config))
	if err != nil {
		return value.Value{}, err
	}
	unlock, err := r.lock(c.prior, c.planned)
	if err != nil {
		return value.Value{}, err
	}
	defer unlock()

	operation, given := "Update", r.privateFields(want)
	if creating {
		operation = "Create"
	}
	object, failure := r.run(operation, c.planned, func(ctx context.Context, h Handler) (any, error) {
		switch {
		case creating:
			return h.Create(ctx, want.Interface())
		case h.Update == nil:
			return nil, errors.New("this resource type cannot be updated in place; run the plan again")
		}
		return h.Update(ctx, have.Interface(), want.Interface())
	})
	if failure != nil {
		object = r.partialObject(object, failure)
		if !object.IsValid() {
			return value.Value{}, explainEarlyRead(failure, creating)
		}
	}
	// A handler that reads its object back may be told that it is not there yet. But the error may
	// also come from a step of the write, so it stands unless reads can confirm all that was to be sent.
	isEarlyRead := errors.Is(failure, call.ErrNotFound) && !root.HasUnreadable(c.config)
	if r.model.Consistency > 0 && (failure == nil || isEarlyRead) {
		state := r.record(object, c.planned, given)
		if r.Report.Errors() > 0 {
			return state, failure
		}
		return r.awaitConsistency(c, object, state)
	}
	if failure == nil {
		return r.judge(c, object, r.record(object, c.planned, given)), nil
	}
	if creating {
		return r.record(object, c.planned, given), failure
	}
	// What the API cannot confirm, such as a new secret, must be sent again next time.
	r.Private.DiscardPlanned()
	return r.record(object, c.prior, given), failure
}

// explainEarlyRead adds to the error of a Create that may have made its object, and has not said which.
func explainEarlyRead(failure error, creating bool) error {
	if !creating || !errors.Is(failure, call.ErrNotFound) {
		return failure
	}
	return fmt.Errorf("%w\n\nIf the object was created, it is not in the state: import it.\n\nFor the provider's authors: if this comes from reading the new object back, "+
		"return the answer of the create instead, and declare Schema.EventuallyConsistent", failure)
}

// partialObject returns the object that a failed handler says exists, if it says so. With a plain error,
// what it returned may be someone else's object, which a tainted state would go on to delete.
func (r *request) partialObject(returned reflect.Value, failure error) reflect.Value {
	_, partial := errors.AsType[*call.PartialError](failure)
	if partial && returned.IsValid() && !returned.IsZero() {
		return returned
	}
	recorded, found := r.Checkpoint()
	if partial && !found && r.Root.Prior.IsNull() {
		r.Report.Add(diag.Diagnostic{Warning: true, Summary: "An object may have been left behind", Detail: "The provider says that the object exists, but not which it is. " +
			"Look for it, and import it or delete it.\n\nFor the provider's authors: return the object with the partial error, or call plumb.Checkpoint once it exists."})
	}
	return recorded
}

// record reconciles an object that now exists. Whatever goes wrong, it returns a state that names it.
func (r *request) record(object reflect.Value, reference value.Value, given []string) value.Value {
	answer := r.fromGo(object, reference)
	state := reconcile.Stored(r.model.Root, answer)
	err := diag.Guard(func() (err error) {
		state, err = r.acceptor().Reconcile(r.model.Root, reference, answer, false)
		private.Held.Set(r.Private, r.acceptor().Held)
		return err
	})
	err = errors.Join(err, diag.Guard(func() error { r.keepPrivate(given, object); return nil }))
	if err != nil {
		r.Report.Fail(nil, summaries.CannotStoreAnswer, err)
	}
	return state
}

// judge reports what is wrong with the state that a successful write has led to, and returns the one to store.
func (r *request) judge(c change, object reflect.Value, state value.Value) value.Value {
	if r.Report.Errors() > 0 {
		return state
	}
	err := diag.Guard(func() error {
		state = r.withholdChosen(c.planned, state)
		r.reportMismatches(c, object, state)
		r.warnOfUnremoved(c, object)
		r.requireIdentifier(c.planned, state)
		return nil
	})
	if err != nil {
		r.Report.Fail(nil, summaries.CannotStoreAnswer, err)
	}
	return state
}

func (r *request) requireIdentifier(planned, state value.Value) {
	identifying := r.model.Identifier
	for _, field := range r.model.Identity {
		if !field.IsPrivate() && !field.IsOptionalForImport() && !slices.Contains(identifying, field) {
			identifying = append(slices.Clip(identifying), field)
		}
	}
	for _, field := range identifying {
		if planned.At(field.Index).IsUnknown() && state.At(field.Index).IsBlank() {
			r.Report.Errorf(field.Path(), summaries.NoIdentifier, "is empty, so the object cannot be found again. If it exists, import it.\n\nFor the provider's authors: return the identifier from Create.")
		}
	}
}
