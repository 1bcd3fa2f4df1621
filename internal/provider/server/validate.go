package server

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ValidateResourceConfig checks a resource block.
func (s *Server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	writeOnlyAllowed := req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: s.validate(ctx, s.resources, req.TypeName, req.Config, writeOnlyAllowed)}, nil
}

func (s *Server) validate(ctx context.Context, kinds map[string]*kind, name string, wire *tfprotov6.DynamicValue, writeOnlyAllowed bool) []*tfprotov6.Diagnostic {
	return s.serveType(ctx, kinds, name, "validate", func(r *request) error {
		config, err := r.decodeConfig(wire)
		if err == nil {
			validate.Config(r.model, validate.Unsupplied(r.model.Root, config), writeOnlyAllowed, r.Report)
		}
		return err
	})
}

// validateAgain validates a configuration that Terraform may have validated only while parts of it were
// unknown. Its warnings have been shown then.
func (r *request) validateAgain(config value.Value) bool {
	var report diag.Report
	validate.Config(r.model, config, true, &report)
	return !r.Report.AddErrors(&report)
}
