package server

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/mask"
)

// ValidateActionConfig checks an action block. Every Terraform that has actions has write-only attributes.
func (s *Server) ValidateActionConfig(ctx context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	return &tfprotov6.ValidateActionConfigResponse{Diagnostics: s.validate(ctx, s.actions, req.ActionType, req.Config, true)}, nil
}

// PlanAction lets the handler object to an action, if its arguments are known and there is a client.
func (s *Server) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	resp := &tfprotov6.PlanActionResponse{}
	resp.Diagnostics = s.serveAction(ctx, req.ActionType, "plan", req.Config, func(r *request, known bool, arguments any) (err error) {
		r.MayDefer = req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
		if known && r.session.configured && r.kind.implements(r.kind.Handler, "Plan") {
			_, err = r.run("Plan", r.Root.Planned(), func(ctx context.Context, h Handler) (any, error) { return nil, h.Plan(ctx, arguments) })
		}
		resp.Deferred = r.deferral()
		return err
	})
	return resp, nil
}

// serveAction validates again, since Terraform does so only while variables are unknown.
func (s *Server) serveAction(ctx context.Context, name, verb string, wire *tfprotov6.DynamicValue, body func(r *request, known bool, arguments any) error) []*tfprotov6.Diagnostic {
	return s.serveType(ctx, s.actions, name, verb, func(r *request) error {
		config, err := r.decodeConfig(wire)
		if err != nil || !r.validateAgain(r.supplied(config)) {
			return err
		}
		if verb == "plan" && r.supplied(config).HasUnknown() {
			return body(r, false, nil)
		}
		arguments, err := r.arguments(config)
		if err != nil {
			return err
		}
		return body(r, true, arguments)
	})
}

// InvokeAction runs an action, and streams its progress.
func (s *Server) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	return &tfprotov6.InvokeActionServerStream{Events: func(yield func(tfprotov6.InvokeActionEvent) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		run := &invocation{name: req.ActionType, yield: yield, cancel: cancel, ended: make(chan struct{})}
		s.invocations.Store(run, nil)
		defer s.invocations.Delete(run)
		run.complete(s.serveAction(ctx, req.ActionType, "invoke", req.Config, func(r *request, _ bool, arguments any) error {
			hide := mask.New(r.secrets)
			r.Progress = func(message string) { run.progress(hide.Replace(message)) }
			_, err := r.run("Invoke", r.Root.Planned(), func(ctx context.Context, h Handler) (any, error) { return nil, h.Invoke(ctx, arguments) })
			return err
		}))
	}}, nil
}
