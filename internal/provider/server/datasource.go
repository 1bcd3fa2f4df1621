package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ValidateDataResourceConfig checks a data block.
func (s *Server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: s.validate(ctx, s.dataSources, req.TypeName, req.Config, false)}, nil
}

// ReadDataSource looks an object up. Its arguments stay as configured; the handler gives the rest.
func (s *Server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp := &tfprotov6.ReadDataSourceResponse{}
	resp.Diagnostics = s.serveType(ctx, s.dataSources, req.TypeName, "read", func(r *request) error {
		config, err := r.decodeConfig(req.Config)
		if err != nil {
			return err
		}
		state := r.model.Root.Draft(config)
		if resp.Deferred = r.session.deferral(req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed); resp.Deferred == nil {
			if state, err = r.lookUp(config, state); err != nil {
				return err
			}
		}
		resp.State, err = r.encode(state)
		return err
	})
	return resp, nil
}

func (r *request) lookUp(config, draft value.Value) (value.Value, error) {
	root := r.model.Root
	if err := r.requireKnown(config, "the data source was read while this is unknown; this is a bug in the program that called the provider"); err != nil {
		return draft, err
	}
	completed := root.WithDefaults(config)
	query, err := r.toGo(completed)
	if err != nil {
		return draft, err
	}
	r.Root = cursor.New(root, config, completed, value.Value{}, false)
	object, err := r.run("Read", completed, func(ctx context.Context, h Handler) (any, error) { return h.Read(ctx, query.Interface()) })
	if errors.Is(err, call.ErrNotFound) {
		err = fmt.Errorf("nothing matches %s: %w", root.Render(config), err)
	}
	if err != nil {
		return draft, err
	}
	return reconcile.Overlay(root, draft, r.fromGo(object, value.Value{})), nil
}
