package server

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ApplyResourceChange creates, updates or deletes. Until that is done the response holds the prior
// state, so that no failure forgets an object or records a change that was not made.
func (s *Server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp := &tfprotov6.ApplyResourceChangeResponse{NewState: req.PriorState, Private: req.PlannedPrivate, NewIdentity: req.PlannedIdentity}
	action := "update"
	switch {
	case isNull(req.PlannedState):
		action = "delete"
	case isNull(req.PriorState):
		action = "create"
	}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, action, func(r *request) error {
		prior, err := r.decodeState(req.PriorState)
		if err != nil {
			return err
		}
		if action == "delete" {
			r.Private, err = private.OfDeleted(req.PlannedPrivate, r.model.Root.Fingerprint(prior, 0))
		} else {
			r.Private, err = private.Planned(req.PlannedPrivate)
		}
		if err != nil {
			return err
		}
		resp.Private = r.Private.BeforePlan().Bytes()
		s.offerMeta(r, req.ProviderMeta)
		if !prior.IsNull() {
			// The planned identity may have a name that the object does not have yet.
			resp.NewIdentity = r.identityOf(prior)
		}
		planned, err := r.decode("plan", req.PlannedState)
		if err != nil {
			return err
		}

		var state value.Value
		var failure error
		if planned.IsNull() {
			if r.Private.Lost() {
				// After an error, a null state has Terraform keep the object with the private state that it has stored.
				resp.NewState, resp.NewIdentity = req.PlannedState, nil
			}
			if err := r.delete("Delete", prior); err != nil {
				return err
			}
			r.Private.Clear()
		} else if state, failure = r.write(req.Config, planned, prior); state.IsNull() {
			return failure
		} else if failure == nil {
			r.Private.MarkApplied()
		}
		r.leaveTimeouts(state)
		encoded, err := r.encode(state)
		if err == nil {
			resp.NewState, resp.Private, resp.NewIdentity = encoded, r.Private.Bytes(), r.identityOf(state)
		}
		return errors.Join(failure, err)
	})
	return resp, nil
}

func isNull(wire *tfprotov6.DynamicValue) bool {
	if wire == nil || len(wire.MsgPack)+len(wire.JSON) == 0 {
		return true
	}
	null, _ := wire.IsNull() // a malformed value is reported when it is decoded
	return null
}

func (r *request) delete(operation string, prior value.Value) error {
	if prior.IsNull() {
		return nil
	}
	if r.Private.Lost() && len(r.model.Private) > 0 {
		return errPrivateLost
	}
	have, err := r.toGo(prior)
	if err != nil {
		return err
	}
	// Whether Delete needs a private key shows only when it asks for one. It must then send nothing more.
	var cancel context.CancelCauseFunc
	r.ctx, cancel = context.WithCancelCause(r.ctx)
	defer cancel(nil)
	r.MissPrivate = func() { cancel(errPrivateLost) }
	r.Root = cursor.New(r.model.Root, value.Value{}, prior, prior, false)
	_, err = r.run(operation, prior, func(ctx context.Context, h Handler) (any, error) { return nil, h.Delete(ctx, have.Interface()) })
	if errors.Is(context.Cause(r.ctx), errPrivateLost) {
		return errPrivateLost
	}
	if errors.Is(err, call.ErrNotFound) {
		return nil
	}
	return call.ExplainLostNotFound(err)
}

const stillUnknown = "is still unknown at apply; this is a bug in the program that called the provider"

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
	r.Root = cursor.New(root, config, planned, prior, r.Private.Imported())
	if !creating && !r.Root.Changed() {
		// Only order, spelling, timeouts or local settings differ, which is nothing to the API.
		return planned, nil
	}
	have, err := r.toGoWith(prior, r.Private.BeforePlan())
	if err != nil {
		return value.Value{}, err
	}
	want, err := r.toGo(reconcile.WithWriteOnly(root, root.WithoutUnset(config, planned), config))
	if err != nil {
		return value.Value{}, err
	}

	operation, given := "Update", r.privateFields(want)
	if creating {
		operation = "Create"
	}
	object, failure := r.run(operation, planned, func(ctx context.Context, h Handler) (any, error) {
		switch {
		case creating:
			return h.Create(ctx, want.Interface())
		case h.Update == nil:
			return nil, errors.New("this resource type cannot be updated in place; run the plan again")
		}
		return h.Update(ctx, have.Interface(), want.Interface())
	})
	reference := planned
	if failure != nil {
		if object = r.salvage(object, failure); !object.IsValid() {
			return value.Value{}, failure
		}
		if !creating {
			// What the API cannot confirm, such as a new secret, must be sent again next time.
			reference = prior
			r.Private.DiscardPlanned()
		}
	}
	return r.record(object, reference, given, failure == nil), failure
}

// salvage returns the object that a failed handler says exists, if it says so. With a plain error,
// what it returned may be someone else's object, which a tainted state would go on to delete.
func (r *request) salvage(returned reflect.Value, failure error) reflect.Value {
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
func (r *request) record(object reflect.Value, reference value.Value, given []string, succeeded bool) value.Value {
	root := r.model.Root
	answer := r.fromGo(object, reference)
	state := reconcile.Stored(root, answer)
	err := diag.Guard(func() error {
		state = root.WithBlocks(reconcile.Merge(root, reference, answer))
		if succeeded && r.Report.Errors() == 0 {
			state = r.withholdChosen(reference, state)
			reconcile.Blame(root, reference, state, r.Report)
			r.requireIdentifier(reference, state)
		}
		return nil
	})
	if err = errors.Join(err, diag.Guard(func() error { r.keepPrivate(given, object); return nil })); err != nil {
		r.Report.Fail(nil, "Cannot store the API's answer", err)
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
			r.Report.Errorf(field.Path(), "The API returned no identifier", "is empty, so the object cannot be found again. If it exists, import it.\n\nFor the provider's authors: return the identifier from Create.")
		}
	}
}
