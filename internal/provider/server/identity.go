package server

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// GetResourceIdentitySchemas describes the identity of each resource type that has one.
func (s *Server) GetResourceIdentitySchemas(ctx context.Context, _ *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp := &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*tfprotov6.ResourceIdentitySchema{}}
	resp.Diagnostics = s.serve(ctx, wrongDeclaration, func(*request) error {
		for _, d := range s.provider.Resources {
			c, err := s.resources[d.Name].compile()
			if err != nil {
				return err
			}
			if len(c.model.Identity) > 0 {
				resp.IdentitySchemas[d.Name] = c.model.IdentityProtocol(int64(len(c.identityUpgrades)))
			}
		}
		return nil
	})
	return resp, nil
}

// UpgradeResourceIdentity reads a stored identity.
func (s *Server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	resp := &tfprotov6.UpgradeResourceIdentityResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "open the stored identity of", func(r *request) error {
		object, stored, err := r.upgrade(req.RawIdentity, req.Version, r.kind.identityUpgrades)
		if err != nil {
			return err
		}
		var identity value.Value
		if object.IsValid() {
			r.Private = private.New()
			r.keepPrivate(nil, object)
			identity = r.identity(r.fromGo(object, value.Value{}))
		} else if identity, err = value.DecodeJSON(stored, r.model.IdentityType()); err != nil {
			return fmt.Errorf("the stored identity does not fit the schema: %w. If the provider changed this attribute's type, its authors must add plumb.UpgradeIdentity", err)
		}
		resp.UpgradedIdentity = r.encodeIdentity(identity)
		return nil
	})
	return resp, nil
}

// identity returns the identity that a state and the request's private state hold.
func (r *request) identity(state value.Value) value.Value {
	parts := make([]value.Value, len(r.model.Identity))
	for i, field := range r.model.Identity {
		if !field.IsPrivate() {
			parts[i] = state.At(field.Index)
			continue
		}
		held := reflect.New(field.Go)
		found, err := r.Private.Get(field.Name, held.Interface())
		if found {
			parts[i], err = field.Encode(held.Elem())
		}
		if err != nil {
			r.Report.Fail(nil, summaries.CannotStoreIdentity, err)
		}
	}
	return value.NewSequence(value.Object, parts)
}

// identityOf returns the identity to send with a state. There is none while any of it is unknown, or all of it null.
func (r *request) identityOf(state value.Value) *tfprotov6.ResourceIdentityData {
	if len(r.model.Identity) == 0 || !state.IsPresent() {
		return nil
	}
	identity := r.identity(state)
	if identity.HasUnknown() || !slices.ContainsFunc(identity.Elems(), value.Value.IsPresent) {
		return nil
	}
	return r.encodeIdentity(identity)
}

func (r *request) encodeIdentity(identity value.Value) *tfprotov6.ResourceIdentityData {
	data, err := value.EncodeMsgpack(identity, r.model.IdentityType())
	if err != nil {
		r.Report.Fail(nil, summaries.CannotStoreIdentity, err)
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: data}}
}

// adoptIdentity decodes an identity that Terraform sent. Private fields that only it knows, as after
// an import or an upgrade, are taken into private state.
func (r *request) adoptIdentity(wire *tfprotov6.ResourceIdentityData) (value.Value, error) {
	if wire == nil || len(r.model.Identity) == 0 {
		return value.Value{}, nil
	}
	identity, err := decodeWire(wire.IdentityData, r.model.IdentityType())
	if err != nil {
		return identity, fmt.Errorf("the identity does not fit the schema: %w", err)
	}
	for i, field := range r.model.Identity {
		if !field.IsPrivate() || !identity.At(i).IsPresent() {
			continue
		}
		held := reflect.New(field.Go)
		err = field.Decode(identity.At(i), held.Elem())
		if err == nil {
			err = r.Private.Set(field.Name, held.Interface())
		}
		if err != nil {
			return identity, value.Under(field.Path(), err)
		}
	}
	return identity, nil
}

// requireSameIdentity refuses a Read that may have found another object, which a later Delete would remove.
func (r *request) requireSameIdentity(known, state value.Value) {
	if r.model.MutableIdentity {
		return
	}
	found := r.identity(state)
	for i, field := range r.model.Identity {
		if was := known.At(i); !was.IsBlank() && !match.Matches(field, was, found.At(i), 0) {
			r.Report.Errorf(field.Path(), summaries.ChangedIdentity, "was %s, and the API now says %s. If it is the same object, remove it from the state and import it again.\n\n"+
				"For the provider's authors: if such objects can be renamed, call Schema.MutableIdentity.", field.Render(was), field.Render(found.At(i)))
		}
	}
}
