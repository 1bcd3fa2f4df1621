package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/mask"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

const wrongDeclaration = "The provider is declared wrongly"

// request is one call of the protocol.
type request struct {
	*call.Call
	ctx       context.Context
	server    *Server
	session   *session
	kind      *compiled       // nil for the provider's own calls
	model     *attrtree.Model // nil until the request is known to be about one
	secrets   []string
	accepting *reconcile.Acceptor
}

// serve runs body, and returns its error, its panic and all that it reported as diagnostics.
func (s *Server) serve(ctx context.Context, summary string, body func(*request) error) []*tfprotov6.Diagnostic {
	ctx, done := s.stoppable(ctx)
	defer done()
	session := s.session.Load()
	r := &request{
		Call:    &call.Call{Report: &diag.Report{}, Client: session.client, HasClient: session.configured, TerraformVersion: session.terraformVersion},
		ctx:     ctx,
		server:  s,
		session: session,
		secrets: slices.Clip(session.secrets),
	}
	if err := diag.Guard(func() error { return body(r) }); err != nil {
		// The error's methods are the author's too, and those of a nil pointer are apt to panic.
		if panicked := diag.Guard(func() error { r.Report.Fail(nil, summary, err); return nil }); panicked != nil {
			r.Report.Fail(nil, summary, panicked)
		}
	}
	return r.diagnostics()
}

// serveType serves a request about one declared type. action completes "Cannot".
func (s *Server) serveType(ctx context.Context, kinds map[string]*kind, name, action string, body func(*request) error) []*tfprotov6.Diagnostic {
	return s.serve(ctx, "Cannot "+action+" "+name, func(r *request) error {
		k := kinds[name]
		if k == nil {
			return fmt.Errorf("this provider has no type %q; check the name and the provider's version", name)
		}
		c, err := k.compile()
		if err != nil {
			r.Report.Fail(nil, wrongDeclaration, err)
			return nil
		}
		r.kind, r.model = c, c.model
		return body(r)
	})
}

// deferral asks Terraform to come back later, if it can and there is cause.
func (r *request) deferral() *tfprotov6.Deferred {
	switch {
	case !r.MayDefer:
	case r.session.unknown != "":
		return &tfprotov6.Deferred{Reason: tfprotov6.DeferredReasonProviderConfigUnknown}
	case r.session.deferred || r.Deferred.Load():
		return &tfprotov6.Deferred{Reason: tfprotov6.DeferredReasonAbsentPrereq}
	}
	return nil
}

// authorContext returns the context for the author's code, whose logs hide the request's secrets.
func (r *request) authorContext() context.Context {
	return mask.Logs(call.With(r.ctx, r.Call), r.secrets)
}

// acceptor returns what applies the declarations by which an answer is accepted.
func (r *request) acceptor() *reconcile.Acceptor {
	if r.accepting == nil {
		r.accepting = &reconcile.Acceptor{Context: r.authorContext, Argument: r.providerArgument}
	}
	return r.accepting
}

func (r *request) history() reconcile.History {
	return reconcile.History{Imported: r.Private.Imported(), Asked: private.Asked.Get(r.Private), Held: private.Held.Get(r.Private)}
}

// run calls one of the author's handlers, within the timeout that the object gives the operation.
func (r *request) run(operation string, object value.Value, handle func(context.Context, Handler) (any, error)) (reflect.Value, error) {
	ctx := r.authorContext()
	limit, attribute := r.model.Timeout(object, operation)
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	var result any
	start := time.Now()
	err := diag.Guard(func() error {
		handler, err := r.session.handler(r.kind.Definition)
		if err == nil {
			result, err = handle(ctx, handler)
		}
		return err
	})
	r.noteReturned(reflect.ValueOf(result), err != nil || r.Deferred.Load())
	r.notePrivate()
	tflog.Debug(ctx, operation+" returned", map[string]any{"duration": time.Since(start).String(), "failed": err != nil})
	if err != nil && limit > 0 && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("%s did not finish within %s: %w\n\nTo wait longer, raise %s", operation, limit, err, attribute.Path())
	}
	return reflect.ValueOf(result), err
}
