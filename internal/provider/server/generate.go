package server

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/generate"
)

// GenerateResourceConfig returns the configuration that -generate-config-out writes for an imported object.
func (s *Server) GenerateResourceConfig(ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	resp := &tfprotov6.GenerateResourceConfigResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "generate the configuration of", func(r *request) error {
		state, err := r.decodeState(req.State)
		if err == nil {
			resp.Config, err = r.encode(generate.Config(r.model, state))
		}
		return err
	})
	return resp, nil
}
