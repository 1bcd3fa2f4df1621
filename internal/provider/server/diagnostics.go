package server

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/mask"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

func (r *request) diagnostics() []*tfprotov6.Diagnostic {
	reported := r.Report.Diagnostics()
	if len(reported) == 0 {
		return nil
	}
	hide := mask.New(r.secrets)
	diagnostics := make([]*tfprotov6.Diagnostic, len(reported))
	for i, d := range reported {
		converted := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: hide.Replace(d.Summary), Detail: hide.Replace(d.Detail)}
		if d.Warning {
			converted.Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if len(d.Path) > 0 && r.model != nil {
			// Terraform shows the nearest line of source, but never the path.
			path := r.model.Root.PublicPath(d.Path)
			converted.Attribute, converted.Detail = protocolPath(r.model.Root, path), path.String()+": "+converted.Detail
		}
		diagnostics[i] = converted
	}
	return diagnostics
}

// protocolPath ends at a set, into which the protocol cannot point.
func protocolPath(n *attrtree.Node, path value.Path) *tftypes.AttributePath {
	converted := tftypes.NewAttributePath()
	for _, step := range path {
		switch n.Wrapper() {
		case value.List:
			converted = converted.WithElementKeyInt(0)
		case value.Set:
			return converted
		}
		n = n.Follow(step)
		switch step.In {
		case value.Object:
			converted = converted.WithAttributeName(step.Name)
		case value.List:
			converted = converted.WithElementKeyInt(step.Index)
		case value.Map:
			converted = converted.WithElementKeyString(step.Name)
		default:
			return converted
		}
	}
	return converted
}
