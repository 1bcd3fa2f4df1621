package server

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/private"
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
			r.Private, err = private.OfDeleted(req.PlannedPrivate, r.fingerprintOf(prior))
		} else {
			r.Private, err = private.Planned(req.PlannedPrivate)
		}
		if err != nil {
			return err
		}
		owned := r.Private.TakePassed()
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
			if owned != nil {
				prior, err = value.DecodeJSON(owned, r.model.Type())
				if err != nil {
					return err
				}
			}
			if err := r.delete("Delete", prior); err != nil {
				return err
			}
			r.Private.Clear()
		} else if state, failure = r.write(req.Config, planned, prior); state.IsNull() {
			return failure
		}
		r.storeSDKTimeouts(state)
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
	unlock, err := r.lock(prior)
	if err != nil {
		return err
	}
	defer unlock()
	// Whether Delete needs a private key shows only when it asks for one. It must then send nothing more.
	var cancel context.CancelCauseFunc
	r.ctx, cancel = context.WithCancelCause(r.ctx)
	defer cancel(nil)
	r.MissPrivate = func() { cancel(errPrivateLost) }
	if err := r.guardDelete(prior); err != nil {
		return err
	}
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

// guardDelete runs the destroy checks once more. The CLIs plan no destroy for an object that is
// tainted or named by -replace, so this may be the first time.
func (r *request) guardDelete(prior value.Value) error {
	if !r.model.Root.Holds(attrtree.HasDestroyChecks) {
		return nil
	}
	checks := r.discardableCopy()
	plan.GuardDestroy(checks.authorContext(), r.model, prior, checks.Report)
	if r.Report.AddErrors(checks.Report) {
		return errors.New("a check has refused it, so nothing was sent")
	}
	return context.Cause(r.ctx)
}
