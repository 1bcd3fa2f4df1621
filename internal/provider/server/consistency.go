package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/mismatch"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// agreeingReads is how many reads in a row must agree with the plan. One may have met the only replica that is current.
const agreeingReads = 2

// awaitConsistency reads a written object until it is as planned. Whatever happens, it returns a state that names the object.
func (r *request) awaitConsistency(c change, object reflect.Value, written value.Value) (value.Value, error) {
	whole, update := r.ctx, r.Root
	var cancel context.CancelFunc
	r.ctx, cancel = context.WithTimeout(whole, r.model.Consistency)
	defer cancel()
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 50*time.Millisecond, 5*time.Second

	state, found := written, false
	for agreed := 0; agreed < agreeingReads && r.ctx.Err() == nil && r.Report.Errors() == 0; {
		read, seen, err := r.readBack(c.planned, written)
		r.Root = update
		switch {
		case err == nil:
			object, state, found = read, seen, true
		case r.ctx.Err() == nil && !errors.Is(err, call.ErrNotFound):
			return state, fmt.Errorf("the object was written, and reading it back failed: %w", err)
		}
		if err == nil && r.isAsPlanned(c, object, state) {
			agreed++
			continue
		}
		agreed = 0
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-r.ctx.Done():
		}
	}
	r.ctx = whole
	switch {
	case whole.Err() != nil && (!found || !r.isAsPlanned(c, object, state)):
		return state, fmt.Errorf("the object was written, and the wait for the API to show that was interrupted: %w", whole.Err())
	case !found && r.Report.Errors() == 0:
		return state, fmt.Errorf("the object was written, and after %s the API still does not find it. It is in the state; if it is gone, the next plan says so", r.model.Consistency)
	}
	return r.judge(c, object, state), nil
}

func (r *request) isAsPlanned(c change, object reflect.Value, state value.Value) bool {
	outcome := mismatch.Outcome{Root: r.model.Root, Planned: c.planned, Received: r.withholdChosen(c.planned, state)}
	return outcome.Agrees() && len(r.unremoved(c, object)) == 0
}

// readBack reads an object that has just been written, and reconciles the answer with the plan.
func (r *request) readBack(planned, written value.Value) (object reflect.Value, state value.Value, err error) {
	root := r.model.Root
	have, err := r.toGo(written)
	if err != nil {
		return object, state, err
	}
	r.Root = cursor.New(root, value.Value{}, written, written, false)
	given := r.privateFields(have)
	object, err = r.run("Read", written, func(ctx context.Context, h Handler) (any, error) { return h.Read(ctx, have.Interface()) })
	if err != nil {
		return object, state, err
	}
	// The write's answer has what is shown only once, and the identifier.
	return object, r.record(object, reconcile.Overlay(root, planned, written), given), nil
}
