package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ValidateEphemeralResourceConfig checks an ephemeral block.
func (s *Server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: s.validate(ctx, s.ephemerals, req.TypeName, req.Config, false)}, nil
}

// OpenEphemeralResource opens an object. Its arguments stay as configured; the handler gives the rest.
func (s *Server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp := &tfprotov6.OpenEphemeralResourceResponse{}
	resp.Diagnostics = s.serveType(ctx, s.ephemerals, req.TypeName, "open", func(r *request) error {
		config, err := r.decodeConfig(req.Config)
		if err != nil {
			return err
		}
		r.Private, r.MayDefer = private.New(), req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		renewal := r.offerRenewal()
		result, err := r.lookUp("Open", config)
		resp.Deferred = r.deferral()
		if err != nil {
			return err
		}
		resp.Result, err = r.encode(result)
		if resp.Deferred != nil {
			return err
		}
		if err != nil || r.Report.Errors() > 0 {
			// Terraform closes only what it could open.
			resp.Result = nil
			return errors.Join(err, r.close(result))
		}
		r.Private.SetOpened(private.Opened{ID: rand.Text(), Encoded: resp.Result.MsgPack})
		resp.Private, resp.RenewAt = r.Private.Bytes(), renewal()
		return nil
	})
	return resp, nil
}

// offerRenewal lets a handler that can renew say when, and returns what tells its answer.
func (r *request) offerRenewal() func() time.Time {
	var at atomic.Pointer[time.Time]
	at.Store(&time.Time{})
	if r.kind.implements(r.kind.Handler, "Renew") {
		r.RenewAt = func(asked time.Time) { at.Store(&asked) }
	}
	return func() time.Time { return *at.Load() }
}

// opened returns the object that private data stands for, as Open or the last Renew left it.
func (s *Server) opened(r *request, data []byte) (id string, object value.Value, err error) {
	r.Private, err = private.Stored(data)
	if err != nil {
		return "", object, err
	}
	opened, found := r.Private.Opened()
	if !found {
		return "", object, errors.New("the private data is not what Open returned; this is a bug in the program that called the provider")
	}
	stored, _ := s.renewed.Load(opened.ID)
	if latest, _ := stored.([]byte); latest != nil && !bytes.Equal(latest, data) {
		return s.opened(r, latest)
	}
	r.notePrivate()
	object, err = r.decode("opened object", &tfprotov6.DynamicValue{MsgPack: opened.Encoded})
	return opened.ID, object, err
}

// RenewEphemeralResource extends an object's life.
func (s *Server) RenewEphemeralResource(ctx context.Context, req *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	resp := &tfprotov6.RenewEphemeralResourceResponse{Private: req.Private}
	resp.Diagnostics = s.serveType(ctx, s.ephemerals, req.TypeName, "renew", func(r *request) error {
		if !r.kind.implements(r.kind.Handler, "Renew") {
			return nil
		}
		id, prior, err := s.opened(r, req.Private)
		if err != nil {
			return err
		}
		have, err := r.toGo(prior)
		if err != nil {
			return fmt.Errorf("the opened object does not fit the provider: %w", err)
		}
		r.Root = cursor.New(r.model.Root, value.Value{}, prior, prior, false)
		renewal, given := r.offerRenewal(), r.privateFields(have)
		object, err := r.run("Renew", prior, func(ctx context.Context, h Handler) (any, error) { return h.Renew(ctx, have.Interface()) })
		if err != nil {
			return err
		}
		r.keepPrivate(given, object)
		renewed, err := r.encode(r.fromGo(object, prior))
		if err == nil {
			r.Private.SetOpened(private.Opened{ID: id, Encoded: renewed.MsgPack})
			resp.Private, resp.RenewAt = r.Private.Bytes(), renewal()
			s.renewed.Store(id, resp.Private)
		}
		return err
	})
	return resp, nil
}

// CloseEphemeralResource releases an object.
func (s *Server) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{Diagnostics: s.serveType(ctx, s.ephemerals, req.TypeName, "close", func(r *request) error {
		// A deferred Open leaves no private data, and nothing to close.
		if len(req.Private) == 0 {
			return nil
		}
		id, object, err := s.opened(r, req.Private)
		if err != nil {
			return err
		}
		s.renewed.Delete(id)
		return r.close(object)
	})}, nil
}

func (r *request) close(object value.Value) error {
	if handler, err := r.session.handler(r.kind.Definition); err != nil || handler.Delete == nil {
		return err
	}
	return r.delete("Close", object)
}
