package planted

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/planted/onframework"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
	"github.com/plumb-tf/plumb/internal/client"
)

// tampered spoils the answers of the correct types, in ways that only a server without the framework can.
type tampered struct {
	tfprotov6.ProviderServer
	fault string
}

var notAnObject = &tfprotov6.DynamicValue{MsgPack: []byte{1}}

func (s tampered) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp, err := s.ProviderServer.OpenEphemeralResource(ctx, req)
	if result, spoilt := map[string]*tfprotov6.DynamicValue{"opens null": nil, "opens a number": notAnObject}[s.fault]; spoilt {
		resp.Result = result
	}
	return resp, err
}

func (s tampered) RenewEphemeralResource(ctx context.Context, req *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	if s.fault == "refuses to renew early" {
		return &tfprotov6.RenewEphemeralResourceResponse{Diagnostics: []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Too early"}}}, nil
	}
	return s.ProviderServer.RenewEphemeralResource(ctx, req)
}

func (s tampered) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	if s.fault == "panics in Close" {
		panic("no lease")
	}
	return s.ProviderServer.CloseEphemeralResource(ctx, req)
}

func (s tampered) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	switch s.fault {
	case "applies no identity":
		resp.NewIdentity = nil
	case "applies an unknown identity":
		resp.NewIdentity = &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: []byte{0xd4, 0, 0}}}
	}
	return resp, err
}

func (s tampered) MoveResourceState(ctx context.Context, req *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	if state, spoilt := map[string]*tfprotov6.DynamicValue{"moves to null": nil, "moves to a number": notAnObject}[s.fault]; spoilt && req.TargetTypeName == "fw_host_ok" {
		return &tfprotov6.MoveResourceStateResponse{TargetState: state}, nil
	}
	return s.ProviderServer.MoveResourceState(ctx, req)
}

func TestFaultsBelowTheFramework(t *testing.T) {
	t.Parallel()
	const lease, zone = "ephemeral.fw_lease_ok", "fw_zone_ok"
	examples := writeExamples(t.TempDir(), archived("fw"))
	for fault, c := range map[string]struct {
		subject, want string
		left          int
	}{
		"opens null":                  {subject: lease, want: "invalid-ephemeral " + lease},
		"opens a number":              {subject: lease, want: "invalid-ephemeral " + lease},
		"refuses to renew early":      {subject: lease},
		"panics in Close":             {subject: lease, want: "crash " + lease, left: 1},
		"applies no identity":         {subject: zone, want: "invalid-identity " + zone},
		"applies an unknown identity": {subject: zone, want: "invalid-identity " + zone},
		"moves to null":               {subject: zone, want: "invalid-move fw_host_ok"},
		"moves to a number":           {subject: zone, want: "invalid-move fw_host_ok"},
	} {
		t.Run(fault, func(t *testing.T) {
			api := service.Client{Dir: t.TempDir()}
			start := client.InProcess6(func() tfprotov6.ProviderServer { return tampered{onframework.Server(api)(), fault} })
			report, err := check.Run(t.Context(), start, check.Options{Live: true, Examples: examples, Types: []string{c.subject}, Budget: "12"})
			if err != nil || len(api.List()) != c.left || len(report.Leftovers) != c.left {
				t.Errorf("%v; the service has %v, and the report lists %v", err, api.List(), report.Leftovers)
			}
			expectFindings(t, report, strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })...)
		})
	}
}
