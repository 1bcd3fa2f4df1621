package behaviour

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// waiting defers whatever it may.
type waiting struct{ *fake[named] }

func (waiting) Read(ctx context.Context, have named) (named, error) {
	// docs:begin defer
	if plumb.Defer(ctx) {
		return have, nil
	}
	return have, errRefused
	// docs:end
}

func (h waiting) Open(ctx ctx, want named) (named, error) { return h.Read(ctx, want) }
func (h waiting) Import(ctx ctx, _ string) (named, error) { return h.Read(ctx, named{}) }

// deferrals makes each call that can be deferred, and returns the reason, or "ERROR".
func deferrals(r *rig, allowed bool) (outcomes []string) {
	note := func(deferred *tfprotov6.Deferred, diagnostics []*tfprotov6.Diagnostic) {
		switch {
		case len(diagnostics) > 0:
			outcomes = append(outcomes, diagnostics[0].Severity.String())
		case deferred != nil:
			outcomes = append(outcomes, deferred.Reason.String())
		}
	}
	object, name := inJSON(`{"id": "1", "name": "a"}`), inJSON(`{"name": "a"}`)
	read := must(r.server.ReadResource(r.ctx, &tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: object,
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{DeferralAllowed: allowed}}))
	note(read.Deferred, read.Diagnostics)
	r.outcome(read.NewState, nil, nil).holds(`"name":"a"`)
	plan := must(r.server.PlanResourceChange(r.ctx, &tfprotov6.PlanResourceChangeRequest{TypeName: typeName, Config: name,
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: allowed}}))
	note(plan.Deferred, plan.Diagnostics)
	imported := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "1",
		ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{DeferralAllowed: allowed}}))
	note(imported.Deferred, imported.Diagnostics)
	data := must(r.server.ReadDataSource(r.ctx, &tfprotov6.ReadDataSourceRequest{TypeName: typeName, Config: inJSON(`{"id": "1"}`),
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{DeferralAllowed: allowed}}))
	note(data.Deferred, data.Diagnostics)
	opened := must(r.server.OpenEphemeralResource(r.ctx, &tfprotov6.OpenEphemeralResourceRequest{TypeName: typeName, Config: name,
		ClientCapabilities: &tfprotov6.OpenEphemeralResourceClientCapabilities{DeferralAllowed: allowed}}))
	note(opened.Deferred, opened.Diagnostics)
	action := must(r.server.(tfprotov6.ActionServer).PlanAction(r.ctx, &tfprotov6.PlanActionRequest{ActionType: typeName, Config: inJSON(`{"server": "absent"}`),
		ClientCapabilities: &tfprotov6.PlanActionClientCapabilities{DeferralAllowed: allowed}}))
	note(action.Deferred, action.Diagnostics)
	return outcomes
}

// No released CLI allows deferral, so this is shown by calls of the protocol.
func TestAuthorCanDefer(t *testing.T) {
	handler := always(waiting{&fake[named]{}})
	six := func(outcome string) []string { return []string{outcome, outcome, outcome, outcome, outcome, outcome} }
	hook := plumb.Describe(func(s *plumb.Schema, m *named) {
		plumb.Object(s, m).ModifyFunc("Waits.", func(ctx ctx, _ *plumb.Plan[named]) error {
			_, err := waiting{}.Read(ctx, named{})
			return err
		})
	})
	action := plumb.Action(typeName, always(restarts{}))
	r := newRig(t, provider(plumb.Resource(typeName, handler, hook), plumb.DataSource(typeName, handler), plumb.Ephemeral(typeName, handler), action), inJSON("{}"))
	equal(t, "the outcomes when allowed", deferrals(r, true), six("ABSENT_PREREQ"))
	equal(t, "the outcomes when not", deferrals(r, false), six("ERROR"))

	never := func(none) waiting { panic("a handler was made without a client") }
	r = newRig(t, plumb.NewProvider(address, func(ctx ctx, _ none) (none, error) { plumb.Defer(ctx); return none{}, nil },
		plumb.Resource(typeName, never), plumb.DataSource(typeName, never), plumb.Ephemeral(typeName, never), action), inJSON("{}"))
	must(r.server.ConfigureProvider(r.ctx, &tfprotov6.ConfigureProviderRequest{ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{DeferralAllowed: true}}))
	equal(t, "the outcomes when the provider defers", deferrals(r, true), six("ABSENT_PREREQ"))
}

type Module struct {
	Name string `tf:"module_name,optional"`
}

func TestCLIProviderMeta(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var seen journal
		api := &fake[named]{}
		note := func(ctx ctx, operation string) {
			module, found := plumb.Meta[Module](ctx)
			seen.add("%s %q %t", operation, module.Name, found)
		}
		api.create = func(ctx ctx, want named) (named, error) { note(ctx, "create"); return api.post(want), nil }
		api.read = func(ctx ctx, have named) (named, error) { note(ctx, "read"); return have, nil }
		w.Serve(address, provider(api.resource(), plumb.DataSource(typeName, always(api))).With(plumb.ProviderMeta[Module]()).Server)
		w.Write(thing(`name = "a"`) + `
data "test_thing" "it" { id = test_thing.it.id }
terraform {
  provider_meta "test" { module_name = "web" }
}`).Apply()
		equal(t, "what the handlers saw", seen.take(), []string{`create "web" true`, `read "web" true`})
		w.Write(thing(`name = "a"`)).Settled()
		equal(t, "what they saw without the block", seen.take(), []string{`read "" false`})
	})
}

func TestWrongProviderMetaFailsThePlan(t *testing.T) {
	r := newRig(t, provider(new(fake[named]).resource()).With(plumb.ProviderMeta[one[uint8]]()), inJSON("{}"))
	plan := func(meta string) outcome {
		config := inJSON(`{"name": "a"}`)
		return r.outcome(nil, nil, must(r.server.PlanResourceChange(r.ctx, &tfprotov6.PlanResourceChangeRequest{
			TypeName: typeName, Config: config, ProposedNewState: config, ProviderMeta: inJSON("%s", meta)})).Diagnostics)
	}
	plan("null").ok()
	plan(`{"f": 1}`).ok()
	plan(`{"f": 256}`).fails("Invalid provider_meta block", "f: must be")
}
