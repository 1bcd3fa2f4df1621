package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// session is the outcome of configuring the provider.
type session struct {
	configured       bool
	config           value.Value // of the provider block, with its defaults; null before it is configured
	client           any
	unknown          string // the argument that kept it from being configured, if one did
	deferred         bool   // the author's configure function asked Terraform to come back
	secrets          []string
	terraformVersion string
	handlers         sync.Map // *Definition to func() Handler
	unplanned        sync.Map // *Definition to *unplanned
}

// handler returns the type's one handler, which is made when first needed.
func (s *session) handler(d *Definition) (Handler, error) {
	switch {
	case s.unknown != "":
		return Handler{}, fmt.Errorf("the provider's argument %s is not known until apply, so there is no client yet. Apply what it depends on first, with -target", s.unknown)
	case s.deferred:
		return Handler{}, errors.New("the provider has put off configuring itself, so there is no client yet. Apply what it depends on first, with -target")
	case !s.configured:
		return Handler{}, errors.New("the provider is not configured; see the error that configuring it gave")
	}
	made, _ := s.handlers.LoadOrStore(d, sync.OnceValue(func() Handler { return d.New(s.client) }))
	once, _ := made.(func() Handler)
	return once(), nil
}

// serveProvider gives body the provider block. If that is another server's, unknown names an argument of the whole block that is.
func (s *Server) serveProvider(ctx context.Context, wire *tfprotov6.DynamicValue, body func(r *request, config value.Value, unknown string) error) []*tfprotov6.Diagnostic {
	return s.serve(ctx, "Cannot configure the provider", func(r *request) (err error) {
		r.model, err = s.config()
		if err != nil {
			r.Report.Fail(nil, wrongDeclaration, err)
			return nil
		}
		shared, err := s.sharedBlocks()
		if err != nil {
			r.Report.Fail(nil, wrongDeclaration, err)
			return nil
		}
		var unknowns []string
		if shared != nil {
			wire, unknowns, err = shared.provider.open(r, wire)
			if err != nil {
				return err
			}
		}
		config, err := r.decodeConfig(wire)
		if err != nil {
			return err
		}
		var unknown string
		for _, name := range unknowns {
			field := r.model.Root.Field(name)
			if field != nil {
				config.Elems()[field.Index] = value.NewUnknown()
			} else {
				// The other server's client, which this one shares, may be made from it.
				unknown = cmp.Or(unknown, name)
			}
		}
		return body(r, config, unknown)
	})
}

// ValidateProviderConfig checks the provider block.
func (s *Server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	diagnostics := s.serveProvider(ctx, req.Config, func(r *request, config value.Value, _ string) error {
		validate.Config(r.model, validate.Unsupplied(r.model.Root, config), false, r.Report)
		return nil
	})
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config, Diagnostics: diagnostics}, nil
}

// ConfigureProvider makes the client, unless an argument that it waits for is unknown.
func (s *Server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	next := &session{terraformVersion: req.TerraformVersion}
	defer s.session.Store(next)
	diagnostics := s.serveProvider(ctx, req.Config, func(r *request, config value.Value, unknown string) error {
		root := r.model.Root
		next.config = cursor.Completed(root, r.withEnvironment(config)).Planned()
		next.secrets, r.TerraformVersion = r.secrets[len(r.session.secrets):], req.TerraformVersion
		needed := s.withoutUnneeded(root, next.config)
		if path, found := root.FirstUnknown(needed); found {
			unknown = root.PublicPath(path).String()
		}
		if r.Report.Errors() > 0 {
			return nil
		}
		if unknown != "" {
			next.unknown = unknown
			return nil
		}
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		object, err := r.toGo(needed)
		if err != nil {
			return err
		}
		r.Root = cursor.New(root, config, needed, value.Value{}, false)
		// Clients keep this context, to refresh a token for example, so it must outlive the request.
		r.ctx = context.WithoutCancel(r.ctx)
		lasting, _ := s.stoppable(r.authorContext())
		client, err := s.provider.Configure(lasting, object.Interface())
		next.deferred = r.Deferred.Load()
		if err == nil && !next.deferred {
			next.client, next.configured = client, true
		}
		return err
	})
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: diagnostics}, nil
}
