package plumbtest_test

import (
	"context"
	"log"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/plumbtest"
)

type fields = map[string]tftypes.Value

var (
	ruleType  = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"port": tftypes.String}}
	thingType = tftypes.Object{AttributeTypes: map[string]tftypes.Type{
		"id": tftypes.String, "a": tftypes.String, "b": tftypes.String, "trigger": tftypes.String, "secret": tftypes.String,
		"list": tftypes.List{ElementType: tftypes.String}, "rule": tftypes.List{ElementType: ruleType},
	}}
)

var rawBlock = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{
	{Name: "base", Type: tftypes.String, Optional: true},
	{Name: "owner", Type: tftypes.String, Optional: true},
	{Name: "retries", Type: tftypes.Number, Optional: true},
	{Name: "token", Type: tftypes.String, Optional: true, Sensitive: true},
}}}

func asError(problem string) []*tfprotov6.Diagnostic {
	if problem == "" {
		return nil
	}
	summary, detail, _ := strings.Cut(problem, "\n\n")
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: summary, Detail: detail}}
}

func text(s string) tftypes.Value { return tftypes.NewValue(tftypes.String, s) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// raw is a protocol 6 server with no library under it, which can break the rules that Plumb keeps.
// Its raw_thing is correct until a hook is set.
type raw struct {
	tfprotov6.ProviderServer
	validate    func(config fields) (problem string)
	plan        func(prior, planned fields) (replace bool)
	read        func(have fields)
	planPrivate func(config fields) []byte
	// configure is given the provider block, and returns its hooks for this instance and an error.
	configure func(block fields) (hooks raw, problem string)
	planError string
	trigger   *tftypes.Value // what to plan for it
}

func (r raw) provider() plumbtest.Provider {
	return plumbtest.Protocol6("raw", func() tfprotov6.ProviderServer { return new(r) })
}

func decode(v *tfprotov6.DynamicValue) (object fields) {
	if value := must(v.Unmarshal(thingType)); !value.IsNull() {
		_ = value.As(&object)
	}
	return maps.Clone(object)
}

func encode(object fields) *tfprotov6.DynamicValue {
	return new(must(tfprotov6.NewDynamicValue(thingType, tftypes.NewValue(thingType, object))))
}

func (raw) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	block := &tfprotov6.SchemaBlock{BlockTypes: []*tfprotov6.SchemaNestedBlock{{
		TypeName: "rule", Nesting: tfprotov6.SchemaNestedBlockNestingModeList,
		Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{{Name: "port", Type: tftypes.String, Optional: true}}},
	}}}
	for name, ty := range thingType.AttributeTypes {
		if name != "rule" {
			block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: ty, Optional: name != "id", Computed: name == "id" || name == "trigger", WriteOnly: name == "secret"})
		}
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider: rawBlock, ResourceSchemas: map[string]*tfprotov6.Schema{"raw_thing": {Block: block}},
		Functions: map[string]*tfprotov6.Function{"greeting": {Return: &tfprotov6.FunctionReturn{Type: tftypes.String}}},
	}, nil
}

func (r raw) GetFunctions(ctx context.Context, _ *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: must(r.GetProviderSchema(ctx, nil)).Functions}, nil
}

func (raw) CallFunction(context.Context, *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return &tfprotov6.CallFunctionResponse{Result: new(must(tfprotov6.NewDynamicValue(tftypes.String, text("hello"))))}, nil
}

func (raw) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (raw) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (r *raw) ConfigureProvider(_ context.Context, request *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	var problem string
	if configure := r.configure; configure != nil {
		var block fields
		_ = must(request.Config.Unmarshal(rawBlock.ValueType())).As(&block)
		*r, problem = configure(block)
		r.configure = configure
	}
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: asError(problem)}, nil
}

func (r raw) ValidateResourceConfig(_ context.Context, request *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	response := &tfprotov6.ValidateResourceConfigResponse{}
	if r.validate != nil {
		response.Diagnostics = asError(r.validate(decode(request.Config)))
	}
	return response, nil
}

func (raw) UpgradeResourceState(_ context.Context, request *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: new(must(tfprotov6.NewDynamicValue(thingType, must(request.RawState.Unmarshal(thingType)))))}, nil
}

func (r raw) ReadResource(_ context.Context, request *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	have := decode(request.CurrentState)
	if r.read != nil {
		r.read(have)
	}
	return &tfprotov6.ReadResourceResponse{NewState: encode(have)}, nil
}

func (r raw) PlanResourceChange(_ context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	prior, planned := decode(request.PriorState), decode(request.ProposedNewState)
	if prior == nil {
		planned["id"] = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	}
	response := &tfprotov6.PlanResourceChangeResponse{RequiresReplace: []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("trigger")}}
	if r.plan != nil && prior != nil && r.plan(prior, planned) {
		response.RequiresReplace = append(response.RequiresReplace, tftypes.NewAttributePath().WithAttributeName("a"))
	}
	if r.trigger != nil {
		planned["trigger"] = *r.trigger
	}
	response.Diagnostics = asError(r.planError)
	if r.planPrivate != nil {
		response.PlannedPrivate = r.planPrivate(decode(request.Config))
	}
	planned["secret"] = tftypes.NewValue(tftypes.String, nil)
	response.PlannedState = encode(planned)
	return response, nil
}

func (raw) ApplyResourceChange(_ context.Context, request *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	planned := decode(request.PlannedState)
	if planned == nil {
		return &tfprotov6.ApplyResourceChangeResponse{NewState: request.PlannedState}, nil
	}
	planned["id"] = text("thing")
	return &tfprotov6.ApplyResourceChangeResponse{NewState: encode(planned)}, nil
}

// old is a protocol 5 server with one data source, old_echo, which logs as SDKv2 does.
type old struct{ tfprotov5.ProviderServer }

func oldProvider() plumbtest.Provider {
	return plumbtest.Protocol5("old", func() tfprotov5.ProviderServer { return old{} })
}

func (old) GetProviderSchema(context.Context, *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	echo := &tfprotov5.SchemaBlock{Attributes: []*tfprotov5.SchemaAttribute{{Name: "text", Type: tftypes.String, Required: true}}}
	return &tfprotov5.GetProviderSchemaResponse{
		Provider: &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{}}, DataSourceSchemas: map[string]*tfprotov5.Schema{"old_echo": {Block: echo}},
	}, nil
}

func (old) GetResourceIdentitySchemas(context.Context, *tfprotov5.GetResourceIdentitySchemasRequest) (*tfprotov5.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov5.GetResourceIdentitySchemasResponse{}, nil
}

func (old) PrepareProviderConfig(context.Context, *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{}, nil
}

func (old) ConfigureProvider(context.Context, *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	return &tfprotov5.ConfigureProviderResponse{}, nil
}

func (old) ValidateDataSourceConfig(context.Context, *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	return &tfprotov5.ValidateDataSourceConfigResponse{}, nil
}

func (old) ReadDataSource(_ context.Context, request *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	log.Print("[DEBUG] echoing")
	return &tfprotov5.ReadDataSourceResponse{State: request.Config}, nil
}
