package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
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
		s.offerMeta(r, req.ProviderMeta)
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		state, err := r.lookUp("Read", config)
		resp.Deferred = r.deferral()
		if err != nil {
			return err
		}
		resp.State, err = r.encode(state)
		return err
	})
	return resp, nil
}

// lookUp completes a configuration with what the handler's Read returns. If that is deferred, the results are unknown.
func (r *request) lookUp(operation string, config value.Value) (value.Value, error) {
	root := r.model.Root
	supplied := r.supplied(config)
	draft := cursor.Draft(root, supplied)
	if r.deferral() != nil {
		return draft, nil
	}
	if root.Holds(attrtree.Supplied) && !r.validateAgain(supplied) {
		return draft, errors.New("its arguments are not valid with those that come from the provider block")
	}
	query, err := r.arguments(config)
	if err != nil {
		return draft, err
	}
	object, err := r.run(operation, r.Root.Planned(), func(ctx context.Context, h Handler) (any, error) { return h.Read(ctx, query) })
	if errors.Is(err, call.ErrNotFound) {
		sought := "the arguments"
		if root.IsQuotable() {
			sought = root.Render(config)
		}
		err = fmt.Errorf("nothing matches %s: %w", sought, err)
	}
	if err != nil || r.Deferred.Load() {
		return draft, err
	}
	r.keepPrivate(nil, object)
	answer, err := r.acceptor().Accept(root, draft, r.fromGo(object, value.Value{}), false)
	return reconcile.Overlay(root, draft, answer), err
}

// arguments returns the author's struct for a configuration that is never planned, with its defaults.
func (r *request) arguments(config value.Value) (any, error) {
	if err := r.requireKnown(config, "the provider was called while this is unknown; this is a bug in the program that called it"); err != nil {
		return nil, err
	}
	supplied := r.supplied(config)
	if err := r.requireKnown(supplied, "comes from an argument of the provider that is not known until apply. Set it here, or apply what it depends on first, with -target"); err != nil {
		return nil, err
	}
	completed := cursor.Completed(r.model.Root, supplied).Planned()
	r.Root = cursor.New(r.model.Root, config, completed, value.Value{}, false)
	object, err := r.toGo(completed)
	return object.Interface(), err
}
