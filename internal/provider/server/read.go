package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ReadResource refreshes an object.
func (s *Server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "read", func(r *request) error {
		if resp.Deferred = r.session.deferral(req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed); resp.Deferred != nil {
			return nil
		}
		if r.session.unknown != "" {
			r.Report.Add(diag.Diagnostic{Warning: true, Summary: "Resource not refreshed", Detail: fmt.Sprintf(
				"The provider's argument %s is not known until apply, so this plan assumes that the object is as Terraform last saw it.", r.session.unknown)})
			return nil
		}
		prior, err := r.decodeState(req.CurrentState)
		if err != nil || prior.IsNull() {
			return err
		}
		if r.Private, err = private.Stored(req.Private); err != nil {
			return err
		}
		state, err := r.refresh(prior)
		if err != nil || r.Report.Errors() > 0 {
			return err
		}
		resp.Private = r.Private.Bytes()
		resp.NewState, err = r.encode(state)
		return err
	})
	return resp, nil
}

func (r *request) refresh(prior value.Value) (value.Value, error) {
	have, err := r.toGo(prior)
	if err != nil {
		return prior, fmt.Errorf("the stored state does not fit the provider: %w", err)
	}
	r.Root = cursor.New(r.model.Root, value.Value{}, prior, prior, false)
	given := r.privateFields(have)
	object, err := r.run("Read", prior, func(ctx context.Context, h Handler) (any, error) { return h.Read(ctx, have.Interface()) })
	switch {
	case errors.Is(err, call.ErrNotFound):
		return value.Value{}, nil
	case err != nil:
		return prior, err
	}
	r.keepPrivate(given, object)
	return reconcile.Merge(r.model.Root, prior, r.fromGo(object, prior)), nil
}

// ImportResourceState returns a stub, which Terraform then reads.
func (s *Server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "import", func(r *request) error {
		resp.Deferred = r.session.deferral(req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed)
		r.Private = private.New()
		stub := value.NewUnknown()
		var err error
		if resp.Deferred == nil {
			if stub, err = r.importStub(req.ID); err != nil || r.Report.Errors() > 0 {
				return err
			}
		}
		r.Private.MarkImported()
		state, err := r.encode(stub)
		resp.ImportedResources = []*tfprotov6.ImportedResource{{TypeName: req.TypeName, State: state, Private: r.Private.Bytes()}}
		return err
	})
	return resp, nil
}

func (r *request) importStub(id string) (value.Value, error) {
	// Even a stub that needs no client would be read without one, and be stored as if it were whole.
	handler, err := r.session.handler(r.kind.Definition)
	if err != nil {
		return value.Value{}, err
	}
	if handler.Import == nil {
		return r.model.ParseIdentifier(id)
	}
	object, err := r.run("Import", value.Value{}, func(ctx context.Context, h Handler) (any, error) { return h.Import(ctx, id) })
	if err != nil {
		return value.Value{}, err
	}
	r.keepPrivate(nil, object)
	return reconcile.Stored(r.model.Root, r.fromGo(object, value.Value{})), nil
}
