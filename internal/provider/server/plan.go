package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/plan"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// PlanResourceChange plans a create, an update, a replacement or a destroy.
func (s *Server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedPrivate: req.PriorPrivate}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "plan", func(r *request) error {
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		resp.Deferred = r.deferral()
		s.offerMeta(r, req.ProviderMeta)
		if r.Meta != nil {
			// No call validates the block, and a fault that Create found would taint the new object.
			r.Meta()
		}
		config, err := r.decode("configuration", req.Config)
		if err != nil {
			return err
		}
		prior, err := r.decodeState(req.PriorState)
		if err != nil {
			return err
		}
		if !prior.IsNull() {
			r.unplanned().remove(r.fingerprintOf(prior), req.PriorPrivate)
			req, err = r.withIdentityStored(req)
			if err != nil {
				return err
			}
		}
		if !config.IsPresent() {
			resp.PlannedPrivate = req.PriorPrivate
			resp.PlannedState, err = r.encode(config)
			if err == nil && config.IsNull() {
				err = r.checkDestroy(req)
			}
			resp.Deferred = r.deferral()
			return err
		}
		r.Private, err = private.Stored(req.PriorPrivate)
		if err != nil {
			return err
		}
		if prior.IsNull() {
			r.Private.Clear()
		}

		config = r.supplied(config)
		// Terraform has validated the configuration without what comes from the provider block.
		if r.model.Root.Holds(attrtree.Supplied) && !r.validateAgain(config) {
			return nil
		}
		result := plan.Make(r.authorContext(), r.planRequest(config, prior))
		r.noteSecrets(result.Planned)
		for _, field := range result.Replace {
			resp.RequiresReplace = append(resp.RequiresReplace, protocolPath(r.model.Root, field.Path()))
		}
		if len(result.Replace) > 0 {
			if err := errors.Join(r.checkDestroy(req), r.hideImportedExtrasFromDelete(prior, result.Prior)); err != nil {
				return err
			}
		}
		resp.Deferred = r.deferral()
		if r.Deferred.Load() && config.HasUnknown() {
			resp.Deferred.Reason = tfprotov6.DeferredReasonResourceConfigUnknown
		}
		if prior.IsNull() {
			resp.PlannedPrivate = r.Private.NewObjectBytes(func() map[uint64][]byte { return r.unplanned().privates(r.ctx) })
		} else {
			resp.PlannedPrivate = r.Private.PlannedBytes()
			// An identity cannot be planned as unknown, so one that will change stays until apply.
			resp.PlannedIdentity = cmp.Or(r.identityOf(result.Planned), req.PriorIdentity)
		}
		resp.PlannedState, err = r.encode(result.Planned)
		return err
	})
	return resp, nil
}

// hideImportedExtrasFromDelete keeps the additions that an import has read from the Delete of a replacement, which might remove them.
func (r *request) hideImportedExtrasFromDelete(stored, owned value.Value) error {
	if !r.Private.Imported() || owned.Identical(stored) || owned.HasUnknown() {
		return nil
	}
	text, err := value.EncodeJSON(owned, r.model.Type())
	if err == nil {
		r.Private.PassToDelete(text)
	}
	return err
}

func (r *request) planRequest(config, prior value.Value) plan.Request {
	return plan.Request{Model: r.model, Config: config, Prior: prior, History: r.history(), Acceptor: r.acceptor(), Report: r.Report, Provider: r.providerBlock()}
}

// withIdentityStored returns the request as it would be had a refresh taken the private fields of the
// identity into private state. Only the identity has them after a takeover, and Delete is not sent that.
func (r *request) withIdentityStored(req *tfprotov6.PlanResourceChangeRequest) (_ *tfprotov6.PlanResourceChangeRequest, err error) {
	if req.PriorIdentity == nil || !r.model.HasPrivateIdentity() {
		return req, nil
	}
	r.Private, err = private.Stored(req.PriorPrivate)
	if err != nil {
		return req, err
	}
	_, err = r.adoptIdentity(req.PriorIdentity)
	if err != nil {
		return req, err
	}
	completed := *req
	completed.PriorPrivate = r.Private.Bytes()
	return &completed, nil
}

// checkDestroy runs the author's checks of the object that a plan would destroy. They see the stored
// private state, and what they write to it is dropped.
func (r *request) checkDestroy(req *tfprotov6.PlanResourceChangeRequest) error {
	if !r.model.Root.Holds(attrtree.HasDestroyChecks) {
		return nil
	}
	prior, err := r.decodeState(req.PriorState)
	if err != nil || prior.IsNull() {
		return err
	}
	defer func(planned *private.State) { r.Private = planned }(r.Private)
	r.Private, err = private.Stored(req.PriorPrivate)
	if err == nil {
		plan.GuardDestroy(r.authorContext(), r.model, prior, r.Report)
	}
	return err
}
