package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ReadResource refreshes an object.
func (s *Server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "read", func(r *request) error {
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		resp.Deferred = r.deferral()
		if resp.Deferred != nil {
			return nil
		}
		prior, err := r.decodeState(req.CurrentState)
		if err != nil || prior.IsNull() {
			return err
		}
		r.Private, err = private.Stored(req.Private)
		if err != nil {
			return err
		}
		s.offerMeta(r, req.ProviderMeta)
		known, err := r.adoptIdentity(req.CurrentIdentity)
		if err != nil {
			return err
		}
		if r.session.unknown != "" {
			r.Report.Add(diag.Diagnostic{Warning: true, Summary: "Resource not refreshed", Detail: fmt.Sprintf(
				"The provider's argument %s is not known until apply, so this plan assumes that the object is as Terraform last saw it.", r.session.unknown)})
			resp.Private = r.Private.Bytes()
			r.unplanned().add(r.fingerprintOf(prior), resp.Private)
			return nil
		}
		stub := r.Private.TakeStub()
		state, err := r.refresh(prior, stub != private.NoStub)
		resp.Deferred = r.deferral()
		if err != nil || resp.Deferred != nil {
			return err
		}
		if len(r.model.Identity) > 0 && stub == private.NoStub && state.IsPresent() {
			r.requireSameIdentity(known, state)
		}
		if r.Report.Errors() > 0 {
			return nil
		}
		resp.Private, resp.NewIdentity = r.Private.Bytes(), r.identityOf(state)
		resp.NewState, err = r.encode(state)
		// An import is read even when nothing else is, and is never tainted.
		if state.IsPresent() && stub != private.ImportedStub {
			r.unplanned().add(r.fingerprintOf(state), resp.Private)
		}
		return err
	})
	return resp, nil
}

func (r *request) refresh(prior value.Value, stub bool) (value.Value, error) {
	root := r.model.Root
	if root.Holds(attrtree.SDKBlankIsUnset) {
		prior = r.withChosen(prior, r.Private)
		r.Private.SetChosen(nil)
	}
	have, err := r.toGo(prior)
	if err != nil {
		return prior, fmt.Errorf("the stored state does not fit the provider: %w", err)
	}
	r.Root = cursor.New(root, value.Value{}, prior, prior, false)
	given := r.privateFields(have)
	object, err := r.run("Read", prior, func(ctx context.Context, h Handler) (any, error) { return h.Read(ctx, have.Interface()) })
	switch {
	case errors.Is(err, call.ErrNotFound):
		return value.Value{}, nil
	case err != nil || r.Deferred.Load():
		return prior, call.ExplainLostNotFound(err)
	}
	r.keepPrivate(given, object)
	answer, err := r.acceptor().Accept(root, prior, r.fromGo(object, prior), stub)
	private.Held.Set(r.Private, r.acceptor().Held)
	return root.WithEmpties(reconcile.Merge(root, root.AcceptingRemoteZeros(prior), answer)), err
}
