package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

func (s *Server) checkListed(d *Definition) error {
	k := s.resources[d.Name]
	if k == nil {
		return errors.New("it has the name of no resource type; give it that of the resource which it lists")
	}
	switch resource, err := k.compile(); {
	case k.Model != d.Listed:
		return fmt.Errorf("%s.List yields %s; yield the resource's model, %s", d.Handler, d.Listed, k.Model)
	case err == nil && len(resource.model.Identity) == 0:
		return fmt.Errorf("Terraform lists objects by identity, and %s has none; tag the fields that identify it identity", k.Model) //nolint:staticcheck // a name
	}
	return nil
}

// ValidateListResourceConfig checks a list block.
func (s *Server) ValidateListResourceConfig(ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return &tfprotov6.ValidateListResourceConfigResponse{Diagnostics: s.validate(ctx, s.lists, req.TypeName, req.Config, false)}, nil
}

// ListResource finds existing objects. It ends the listing before it reads any, since a client may
// have one connection for both.
func (s *Server) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	return &tfprotov6.ListResourceServerStream{Results: func(yield func(tfprotov6.ListResourceResult) bool) {
		found, diagnostics := s.find(ctx, req)
		for _, object := range found {
			result := s.listResult(ctx, req, object)
			failed := slices.ContainsFunc(result.Diagnostics, isError)
			if result.Identity == nil && !failed {
				// Terraform takes an event without an identity for the end, so warnings go with the next object.
				diagnostics = append(diagnostics, result.Diagnostics...)
				continue
			}
			if !slices.ContainsFunc(diagnostics, isError) {
				result.Diagnostics, diagnostics = append(diagnostics, result.Diagnostics...), nil
			}
			if !yield(result) || failed {
				return
			}
		}
		if len(diagnostics) > 0 {
			yield(tfprotov6.ListResourceResult{Diagnostics: diagnostics})
		}
	}}, nil
}

func isError(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError }

func (s *Server) find(ctx context.Context, req *tfprotov6.ListResourceRequest) (found []any, diagnostics []*tfprotov6.Diagnostic) {
	diagnostics = s.serveType(ctx, s.lists, req.TypeName, "list", func(r *request) error {
		config, err := r.decodeConfig(req.Config)
		if err != nil || !r.validateAgain(r.supplied(config)) {
			return err
		}
		query, err := r.arguments(config)
		if err != nil {
			return err
		}
		_, err = r.run("List", config, func(ctx context.Context, h Handler) (any, error) {
			return nil, errors.Join(h.List(ctx, query, func(object any) bool {
				found = append(found, object)
				return ctx.Err() == nil && (req.Limit <= 0 || int64(len(found)) < req.Limit)
			}), ctx.Err())
		})
		if resource, broken := s.resources[req.TypeName].compile(); broken == nil {
			for _, object := range found { // which List's errors and warnings may quote
				r.noteHeld(resource.model.Root, reflect.ValueOf(object))
			}
		}
		return err
	})
	return found, diagnostics
}

// listResult describes one listed object. It has no identity if the object has gone since.
func (s *Server) listResult(ctx context.Context, req *tfprotov6.ListResourceRequest, object any) (result tfprotov6.ListResourceResult) {
	result.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "list", func(r *request) (err error) {
		r.Private = private.New()
		r.keepPrivate(nil, reflect.ValueOf(object))
		state := reconcile.Unread(r.model.Root, r.fromGo(reflect.ValueOf(object), value.Value{}))
		identity := r.identity(state)
		for i, field := range r.model.Identity {
			if identity.At(i).IsBlank() && !field.IsOptionalForImport() {
				return fmt.Errorf("List yielded an object whose %s is empty, so it has no identity.\n\nFor the provider's authors: fill the field in, or tag it optional if it can be empty", field.Name) //nolint:staticcheck // a name
			}
		}
		if req.IncludeResource {
			// Read as an import will, or a generated configuration would have the listing's order and spelling.
			stub := r.model.Root.Absent()
			for _, field := range r.model.Identity {
				if !field.IsPrivate() {
					stub.Elems()[field.Index] = state.At(field.Index)
				}
			}
			state, err = r.refresh(r.model.WithLocalDefaults(stub, (*attrtree.Node).IsZero), true)
			if err != nil || state.IsNull() {
				return err
			}
			result.Resource, err = r.encode(state)
			if err != nil {
				return err
			}
		}
		result.Identity, result.DisplayName = r.identityOf(state), r.displayName(state)
		return nil
	})
	return result
}

func (r *request) displayName(state value.Value) string {
	if name := r.model.Root.Field("name"); name != nil && !name.Is(attrtree.Secret) && state.At(name.Index).Text() != "" {
		return state.At(name.Index).Text()
	}
	var parts []string
	for i, part := range r.identity(state).Elems() {
		if part.Kind().IsScalar() {
			parts = append(parts, part.Text())
		} else if part.IsPresent() {
			parts = append(parts, r.model.Identity[i].Render(part))
		}
	}
	return strings.Join(parts, "/")
}
