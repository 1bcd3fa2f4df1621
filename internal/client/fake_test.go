package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const thingType = "fake_thing"

func thing(name string) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name)})
}

var noThing = cty.NullVal(thing("").Type())

func pack(v cty.Value) *v6.DynamicValue {
	packed, err := ctymsgpack.Marshal(v, v.Type())
	if err != nil {
		panic(err)
	}
	return &v6.DynamicValue{MsgPack: packed}
}

func identityOf(id cty.Value) *v6.ResourceIdentityData {
	return &v6.ResourceIdentityData{IdentityData: pack(cty.ObjectVal(map[string]cty.Value{"id": id}))}
}

func block(attributes ...*v6.SchemaAttribute) *v6.Schema {
	return &v6.Schema{Block: &v6.SchemaBlock{Attributes: attributes}}
}

// fake is a protocol 6 provider. An import's ID tells it how to misbehave.
type fake struct {
	v6.ProviderServer
	alter       func(*v6.GetProviderSchemaResponse)
	read        *v6.ReadResourceResponse
	schemaCalls *atomic.Int32
}

func (f fake) factory() Factory { return InProcess6(func() v6.ProviderServer { return f }) }

func (f fake) GetProviderSchema(context.Context, *v6.GetProviderSchemaRequest) (*v6.GetProviderSchemaResponse, error) {
	name := &v6.SchemaAttribute{Name: "name", Type: tftypes.String, Required: true}
	response := &v6.GetProviderSchemaResponse{
		Provider:           block(),
		ProviderMeta:       block(name),
		ResourceSchemas:    map[string]*v6.Schema{thingType: block(name)},
		DataSourceSchemas:  map[string]*v6.Schema{thingType: block(name)},
		ServerCapabilities: &v6.ServerCapabilities{MoveResourceState: true},
		Functions: map[string]*v6.Function{"last": {
			Parameters:        []*v6.FunctionParameter{{Name: "first", Type: tftypes.List{ElementType: tftypes.String}}},
			VariadicParameter: &v6.FunctionParameter{Name: "rest", Type: tftypes.DynamicPseudoType},
			Return:            &v6.FunctionReturn{Type: tftypes.DynamicPseudoType},
		}},
	}
	if f.schemaCalls != nil {
		f.schemaCalls.Add(1)
	}
	if f.alter != nil {
		f.alter(response)
	}
	return response, nil
}

func (fake) GetResourceIdentitySchemas(context.Context, *v6.GetResourceIdentitySchemasRequest) (*v6.GetResourceIdentitySchemasResponse, error) {
	return &v6.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*v6.ResourceIdentitySchema{thingType: {
		Version:            2,
		IdentityAttributes: []*v6.ResourceIdentitySchemaAttribute{{Name: "id", Type: tftypes.String, RequiredForImport: true}},
	}}}, nil
}

func warning(format string, args ...any) []*v6.Diagnostic {
	return []*v6.Diagnostic{{Severity: v6.DiagnosticSeverityWarning, Summary: fmt.Sprintf(format, args...)}}
}

func (fake) ValidateProviderConfig(context.Context, *v6.ValidateProviderConfigRequest) (*v6.ValidateProviderConfigResponse, error) {
	return &v6.ValidateProviderConfigResponse{}, nil
}

func (fake) ConfigureProvider(_ context.Context, r *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error) {
	return &v6.ConfigureProviderResponse{Diagnostics: warning("%s deferral=%v", r.TerraformVersion, r.ClientCapabilities.DeferralAllowed)}, nil
}

func (fake) StopProvider(context.Context, *v6.StopProviderRequest) (*v6.StopProviderResponse, error) {
	return &v6.StopProviderResponse{}, nil
}

func (fake) ValidateResourceConfig(_ context.Context, r *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	diags := warning("write-only=%v", r.ClientCapabilities.WriteOnlyAttributesAllowed)
	diags[0].Attribute = tftypes.NewAttributePath().WithAttributeName("name").WithElementKeyInt(0).WithElementKeyString("")
	return &v6.ValidateResourceConfigResponse{Diagnostics: diags}, nil
}

func (fake) ReadDataSource(_ context.Context, r *v6.ReadDataSourceRequest) (*v6.ReadDataSourceResponse, error) {
	return &v6.ReadDataSourceResponse{State: r.Config, Diagnostics: warning("meta=%x", r.ProviderMeta.MsgPack)}, nil
}

func (fake) UpgradeResourceState(_ context.Context, r *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	if r.RawState.Flatmap != nil {
		return &v6.UpgradeResourceStateResponse{UpgradedState: pack(thing(r.RawState.Flatmap["name"]))}, nil
	}
	return &v6.UpgradeResourceStateResponse{UpgradedState: &v6.DynamicValue{JSON: r.RawState.JSON}}, nil
}

func (fake) UpgradeResourceIdentity(_ context.Context, r *v6.UpgradeResourceIdentityRequest) (*v6.UpgradeResourceIdentityResponse, error) {
	return &v6.UpgradeResourceIdentityResponse{UpgradedIdentity: identityOf(cty.StringVal(fmt.Sprintf("%s@%d", r.RawIdentity.JSON, r.Version)))}, nil
}

func (fake) MoveResourceState(_ context.Context, r *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error) {
	return &v6.MoveResourceStateResponse{
		TargetState:    pack(thing(fmt.Sprintf("%s %s %d %s", r.SourceProviderAddress, r.SourceTypeName, r.SourceSchemaVersion, r.SourceState.JSON))),
		TargetPrivate:  r.SourcePrivate,
		TargetIdentity: &v6.ResourceIdentityData{IdentityData: &v6.DynamicValue{JSON: r.SourceIdentity.JSON}},
	}, nil
}

func (f fake) ReadResource(_ context.Context, r *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	if f.read != nil {
		return f.read, nil
	}
	return &v6.ReadResourceResponse{NewState: r.CurrentState, Private: r.Private, NewIdentity: r.CurrentIdentity}, nil
}

func (fake) PlanResourceChange(_ context.Context, r *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	response := &v6.PlanResourceChangeResponse{
		PlannedState:    r.ProposedNewState,
		PlannedPrivate:  append(r.PriorPrivate, "+plan"...),
		PlannedIdentity: r.PriorIdentity,
		RequiresReplace: []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("name")},
	}
	if r.PriorIdentity == nil {
		response.PlannedIdentity = identityOf(cty.UnknownVal(cty.String))
	}
	return response, nil
}

func (fake) ApplyResourceChange(_ context.Context, r *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	response := &v6.ApplyResourceChangeResponse{NewState: r.PlannedState, Private: append(r.PlannedPrivate, "+apply"...), NewIdentity: identityOf(cty.StringVal("<1>"))}
	if r.PlannedIdentity == nil {
		response.Diagnostics = []*v6.Diagnostic{{Severity: v6.DiagnosticSeverityError, Summary: "no planned identity"}}
	}
	return response, nil
}

func (fake) CallFunction(_ context.Context, r *v6.CallFunctionRequest) (*v6.CallFunctionResponse, error) {
	if len(r.Arguments) == 1 {
		return &v6.CallFunctionResponse{Error: &v6.FunctionError{Text: "too few", FunctionArgument: new(int64(0))}}, nil
	}
	return &v6.CallFunctionResponse{Result: r.Arguments[len(r.Arguments)-1]}, nil
}

// startStderr is the process's own, which go-plugin replaces once it serves.
var startStderr = os.Stderr

func (fake) ImportResourceState(ctx context.Context, r *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	name := r.ID
	switch r.ID {
	case "flood":
		for range 200 {
			fmt.Fprint(startStderr, strings.Repeat("x", 100_001))
		}
		panic("boom" + strings.Repeat("\nmore", 100_000))
	case "panic":
		panic("boom")
	case "exit":
		fmt.Fprintln(startStderr, "last words")
		os.Exit(3)
	case "goexit":
		runtime.Goexit()
	case "hang":
		select {}
	case "wait":
		<-ctx.Done()
	case "error":
		return nil, errors.New("plain error")
	case "log":
		tflog.Debug(ctx, "debugging")
		tflog.Warn(ctx, "warning")
	case "pid":
		name = fmt.Sprint(os.Getpid())
	case "dir":
		name, _ = os.Getwd()
	case "big":
		name = strings.Repeat("x", 8<<20)
	}
	return &v6.ImportResourceStateResponse{ImportedResources: []*v6.ImportedResource{
		{TypeName: r.TypeName, State: pack(thing(name)), Private: []byte("imported"), Identity: identityOf(cty.StringVal("1"))},
	}}, nil
}

// fake5 answers the calls that protocol 5 names differently.
type fake5 struct{ tfprotov5.ProviderServer }

func heard(call string) []*tfprotov5.Diagnostic {
	return []*tfprotov5.Diagnostic{{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: call}}
}

func (fake5) GetProviderSchema(context.Context, *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	things := map[string]*tfprotov5.Schema{thingType: {Block: &tfprotov5.SchemaBlock{
		Attributes: []*tfprotov5.SchemaAttribute{{Name: "name", Type: tftypes.String, Optional: true, WriteOnly: true}},
	}}}
	return &tfprotov5.GetProviderSchemaResponse{Provider: &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{}}, ResourceSchemas: things, DataSourceSchemas: things}, nil
}

func (fake5) GetResourceIdentitySchemas(context.Context, *tfprotov5.GetResourceIdentitySchemasRequest) (*tfprotov5.GetResourceIdentitySchemasResponse, error) {
	return nil, status.Error(codes.Unimplemented, "built before identities")
}

func (fake5) PrepareProviderConfig(context.Context, *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{Diagnostics: heard("prepare")}, nil
}

func (fake5) ConfigureProvider(context.Context, *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	return &tfprotov5.ConfigureProviderResponse{Diagnostics: heard("configure")}, nil
}

func (fake5) ValidateResourceTypeConfig(context.Context, *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	return &tfprotov5.ValidateResourceTypeConfigResponse{Diagnostics: heard("resource")}, nil
}

func (fake5) ValidateDataSourceConfig(context.Context, *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	return &tfprotov5.ValidateDataSourceConfigResponse{Diagnostics: heard("data")}, nil
}

func (fake5) PlanResourceChange(_ context.Context, r *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	return &tfprotov5.PlanResourceChangeResponse{PlannedState: r.ProposedNewState, UnsafeToUseLegacyTypeSystem: true}, nil
}

func (fake5) StopProvider(context.Context, *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	return &tfprotov5.StopProviderResponse{Error: "will not stop"}, nil
}

func start(t testing.TB, factory Factory) Provider {
	t.Helper()
	p, err := factory(t.Context(), StartOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

// want checks that there is exactly one diagnostic, and that it has these words.
func want(t *testing.T, diags Diagnostics, words ...string) {
	t.Helper()
	if len(diags) != 1 {
		t.Fatalf("want one diagnostic with %q, got %+v", words, diags)
	}
	for _, word := range words {
		if text := diags[0].Summary + "\n" + diags[0].Detail; !strings.Contains(text, word) {
			t.Fatalf("want %q in %.1000q", word, text)
		}
	}
}

// wanted is want that returns the diagnostic.
func wanted(t *testing.T, diags Diagnostics, words ...string) Diagnostic {
	t.Helper()
	want(t, diags, words...)
	return diags[0]
}

func clean(t testing.TB, diags Diagnostics) {
	t.Helper()
	if len(diags) > 0 {
		t.Fatalf("unexpected %+v", diags)
	}
}

func importName(t testing.TB, p Provider, id string) string {
	t.Helper()
	stubs, diags := p.Import(t.Context(), thingType, id)
	clean(t, diags)
	return stubs[0].Value.GetAttr("name").AsString()
}
