package bench

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/bench/internal/onframework"
	"github.com/plumb-tf/plumb/bench/internal/onplumb"
)

// caller makes the calls that Terraform would make about one fixture, and fails on any diagnostic.
type caller struct {
	fixture
	tb     testing.TB
	server tfprotov6.ProviderServer
	schema *tfprotov6.Schema
}

func newCaller(tb testing.TB, library string, f fixture) caller {
	server := onplumb.New(0).Server()
	if library == "framework" {
		server = providerserver.NewProtocol6(onframework.New(0))()
	}
	schemas, err := server.GetProviderSchema(tb.Context(), &tfprotov6.GetProviderSchemaRequest{})
	check(tb, err, schemas.Diagnostics...)
	emptyObject := &tfprotov6.DynamicValue{MsgPack: []byte{0x80}}
	configured, err := server.ConfigureProvider(tb.Context(), &tfprotov6.ConfigureProviderRequest{Config: emptyObject})
	check(tb, err, configured.Diagnostics...)
	return caller{f, tb, server, schemas.ResourceSchemas[f.typeName]}
}

func (c caller) validate() {
	resp, err := c.server.ValidateResourceConfig(c.tb.Context(), &tfprotov6.ValidateResourceConfigRequest{TypeName: c.typeName, Config: c.config})
	check(c.tb, err, resp.Diagnostics...)
}

func (c caller) planFrom(prior, proposed *tfprotov6.DynamicValue) *tfprotov6.PlanResourceChangeResponse {
	resp, err := c.server.PlanResourceChange(c.tb.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: c.typeName, Config: c.config, PriorState: prior, ProposedNewState: proposed,
	})
	check(c.tb, err, resp.Diagnostics...)
	return resp
}

func (c caller) plan() *tfprotov6.DynamicValue { return c.planFrom(c.state, c.state).PlannedState }

func (c caller) planCreate() *tfprotov6.DynamicValue { return c.planFrom(null, c.config).PlannedState }

func (c caller) create() *tfprotov6.DynamicValue {
	planned := c.planFrom(null, c.config)
	resp, err := c.server.ApplyResourceChange(c.tb.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: c.typeName, Config: c.config, PriorState: null, PlannedState: planned.PlannedState, PlannedPrivate: planned.PlannedPrivate,
	})
	check(c.tb, err, resp.Diagnostics...)
	return resp.NewState
}

func (c caller) read() *tfprotov6.DynamicValue {
	resp, err := c.server.ReadResource(c.tb.Context(), &tfprotov6.ReadResourceRequest{TypeName: c.typeName, CurrentState: c.state})
	check(c.tb, err, resp.Diagnostics...)
	return resp.NewState
}

func (c caller) upgrade() *tfprotov6.DynamicValue {
	resp, err := c.server.UpgradeResourceState(c.tb.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: c.typeName, RawState: &tfprotov6.RawState{JSON: c.stateJSON},
	})
	check(c.tb, err, resp.Diagnostics...)
	return resp.UpgradedState
}
