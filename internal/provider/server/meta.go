package server

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/diag"
)

func (s *Server) compileMeta() (*attrtree.Model, error) {
	if s.provider.Meta == nil {
		return nil, nil
	}
	model, err := attrtree.Compile(s.provider.Meta, attrtree.Options{Language: s.provider.Language, Purpose: attrtree.ForMeta})
	return model, prefixed("provider_meta", err)
}

// offerMeta lets the author's code ask for the module's provider_meta block.
func (s *Server) offerMeta(r *request, wire *tfprotov6.DynamicValue) {
	if s.provider.Meta == nil || isNull(wire) {
		return
	}
	r.Meta = sync.OnceValue(func() any {
		// The block has a model, and so paths, of its own.
		block := &request{Call: &call.Call{Report: &diag.Report{}}}
		meta, err := s.decodeMeta(block, wire)
		if err != nil {
			block.Report.Fail(nil, "", err)
		}
		for _, d := range block.diagnostics() {
			r.Report.Errorf(nil, "Invalid provider_meta block", "%s", d.Detail)
		}
		return meta
	})
}

func (s *Server) decodeMeta(r *request, wire *tfprotov6.DynamicValue) (meta any, err error) {
	r.model, err = s.meta()
	if err != nil {
		return nil, err
	}
	shared, err := s.sharedBlocks()
	if err == nil && shared != nil && shared.meta.schema != nil {
		wire, _, err = shared.meta.open(r, wire)
	}
	if err != nil {
		return nil, err
	}
	config, err := r.decodeConfig(wire)
	if err != nil || !r.validateAgain(config) {
		return nil, err
	}
	return r.arguments(config)
}
