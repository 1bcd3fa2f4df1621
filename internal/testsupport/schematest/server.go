package schematest

import (
	"context"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/schema"
)

// server answers for the type test_N, as a resource and as a data source, from the Nth script.
type server struct {
	tfprotov6.ProviderServer // Terraform calls no other method in these tests
	scripts                  []*Script
}

func typeName(i int) string { return "test_" + strconv.Itoa(i) }

func (s server) script(typeName string) *Script {
	return s.scripts[must(strconv.Atoi(strings.TrimPrefix(typeName, "test_")))]
}

func (s *Script) decode(v *tfprotov6.DynamicValue) cty.Value {
	return must(msgpack.Unmarshal(v.MsgPack, s.Schema.Type))
}

func (s *Script) encode(v cty.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(v, s.Schema.Type))}
}

func (s server) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	schemas := map[string]*tfprotov6.Schema{}
	for i, script := range s.scripts {
		schemas[typeName(i)] = &tfprotov6.Schema{Block: wireBlock(script.Schema)}
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider: &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}}, ResourceSchemas: schemas, DataSourceSchemas: schemas,
		ServerCapabilities: &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true},
	}, nil
}

func wireBlock(o *schema.Object) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, f := range o.Fields {
		// The protocol numbers nestings alike for blocks and attributes.
		nesting := map[schema.Nesting]int32{schema.Single: 1, schema.List: 2, schema.Set: 3, schema.Map: 4, schema.Group: 5}[f.Nesting]
		if f.Block {
			block.BlockTypes = append(block.BlockTypes, &tfprotov6.SchemaNestedBlock{
				TypeName: f.Name, Block: wireBlock(f.Object), Nesting: tfprotov6.SchemaNestedBlockNestingMode(nesting),
				MinItems: int64(f.MinItems), MaxItems: int64(f.MaxItems),
			})
			continue
		}
		attribute := &tfprotov6.SchemaAttribute{
			Name: f.Name, Required: f.Required, Optional: f.Optional, Computed: f.Computed,
			Sensitive: f.Sensitive, WriteOnly: f.WriteOnly, Deprecated: f.Deprecated,
		}
		if f.Nesting == schema.Leaf {
			attribute.Type = must(tftypes.ParseJSONType(must(f.Type.MarshalJSON()))) //nolint:staticcheck // the one bridge from cty's types
		} else {
			attribute.NestedType = &tfprotov6.SchemaObject{Attributes: wireBlock(f.Object).Attributes, Nesting: tfprotov6.SchemaObjectNestingMode(nesting)}
		}
		block.Attributes = append(block.Attributes, attribute)
	}
	return block
}

func (server) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (server) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (server) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (server) ValidateDataResourceConfig(context.Context, *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{}, nil
}

func (s server) ValidateResourceConfig(_ context.Context, request *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	script := s.script(request.TypeName)
	script.Config = script.decode(request.Config)
	response := &tfprotov6.ValidateResourceConfigResponse{}
	for _, path := range script.Complaints {
		response.Diagnostics = append(response.Diagnostics, &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityError, Summary: schema.FormatPath(path), Attribute: wirePath(path),
		})
	}
	return response, nil
}

func wirePath(path cty.Path) *tftypes.AttributePath {
	wire := tftypes.NewAttributePath()
	for _, step := range path {
		name, _ := schema.StepName(step)
		if i, ok := schema.StepIndex(step); ok {
			wire = wire.WithElementKeyInt(i)
		} else if _, ok := step.(cty.GetAttrStep); ok {
			wire = wire.WithAttributeName(name)
		} else {
			wire = wire.WithElementKeyString(name)
		}
	}
	return wire
}

func (s server) UpgradeResourceState(_ context.Context, request *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	script := s.script(request.TypeName)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: script.encode(must(ctyjson.Unmarshal(request.RawState.JSON, script.Schema.Type)))}, nil
}

func (server) ReadResource(_ context.Context, request *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: request.CurrentState}, nil
}

func (s server) PlanResourceChange(_ context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	script := s.script(request.TypeName)
	script.Prior, script.Config, script.Proposed = script.decode(request.PriorState), script.decode(request.Config), script.decode(request.ProposedNewState)
	planned := script.Planned
	if planned == cty.NilVal {
		planned = script.Config
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: script.encode(planned), UnsafeToUseLegacyTypeSystem: script.TrustPlan}, nil
}

func (s server) ApplyResourceChange(_ context.Context, request *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	script := s.script(request.TypeName)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: script.encode(script.Applied)}, nil
}
