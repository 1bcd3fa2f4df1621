package server

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ImportResourceState returns a stub, which Terraform then reads.
func (s *Server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "import", func(r *request) (err error) {
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		r.Private = private.New()
		var stub value.Value
		if r.deferral() == nil {
			stub, err = r.importStub(req)
			if err != nil || r.Report.Errors() > 0 {
				return err
			}
		}
		resp.Deferred = r.deferral()
		if resp.Deferred != nil {
			stub = value.NewUnknown()
		}
		r.markAdopted(private.ImportedStub)
		r.storeSDKTimeouts(stub)
		state, err := r.encode(r.model.WithLocalDefaults(stub, (*attrtree.Node).IsZero))
		resp.ImportedResources = []*tfprotov6.ImportedResource{{TypeName: req.TypeName, State: state, Private: r.Private.Bytes(), Identity: r.identityOf(stub)}}
		return err
	})
	return resp, nil
}

// markAdopted records that this resource type did not create the object, and has yet to read it.
func (r *request) markAdopted(kind private.Stub) {
	r.Private.MarkImported()
	r.Private.MarkStub(kind)
}

func (r *request) importStub(req *tfprotov6.ImportResourceStateRequest) (value.Value, error) {
	// Even a stub that needs no client would be read without one, and be stored as if it were whole.
	handler, err := r.session.handler(r.kind.Definition)
	switch {
	case err != nil:
		return value.Value{}, err
	case req.ID == "" && req.Identity != nil && !isNull(req.Identity.IdentityData):
		return r.identityStub(req.Identity)
	case handler.Import == nil:
		return r.model.ParseIdentifier(req.ID, r.fallback)
	}
	object, err := r.run("Import", value.Value{}, func(ctx context.Context, h Handler) (any, error) { return h.Import(ctx, req.ID) })
	if err != nil || r.Deferred.Load() {
		return value.Value{}, err
	}
	r.keepPrivate(nil, object)
	return reconcile.Stored(r.model.Root, r.fromGo(object, value.Value{})), nil
}

// fallback returns the value of a part of an identifier that an import leaves out.
func (r *request) fallback(field *attrtree.Node) value.Value {
	if field.Argument == nil {
		return field.Default
	}
	if argument := r.providerArgument(field); argument.IsPresent() && !argument.IsBlank() {
		return argument
	}
	return field.Default
}

func (r *request) identityStub(wire *tfprotov6.ResourceIdentityData) (value.Value, error) {
	if len(r.model.Identity) == 0 {
		return value.Value{}, errors.New("this resource type has no identity; import it by id")
	}
	identity, err := r.adoptIdentity(wire)
	if err != nil {
		return identity, err
	}
	stub := r.model.Root.Absent()
	for i, field := range r.model.Identity {
		part := identity.At(i)
		switch {
		case part.HasUnknown():
			return stub, &value.Error{Path: field.Path(), Err: errors.New("is not known until apply, and an import needs it now")}
		case part.IsBlank() && !field.IsOptionalForImport():
			return stub, &value.Error{Path: field.Path(), Err: errors.New("is needed to find the object; give it in the import block's identity")}
		case field.IsPrivate():
		case part.IsNull():
			stub.Elems()[field.Index] = r.fallback(field)
		default:
			stub.Elems()[field.Index] = part
		}
	}
	_, err = r.toGo(stub)
	return stub, err
}
