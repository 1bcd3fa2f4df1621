// Package checktest serves small providers that only validate, for the checker's tests.
package checktest

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/client"
)

// Source is the address of every such provider.
const Source = "example.com/test/toy"

// Type is a schema and its validator. The validator returns "" or an error, as "SUMMARY",
// "SUMMARY|DETAIL" or "SUMMARY|DETAIL|ATTRIBUTE".
type Type struct {
	Attributes []*tfprotov6.SchemaAttribute
	Blocks     []*tfprotov6.SchemaNestedBlock
	Validate   func(cty.Value) string
}

// Provider is a server that panics at any call but those for schemas and validation.
type Provider struct {
	tfprotov6.ProviderServer
	Config                             Type
	Resources, DataSources, Ephemerals map[string]Type
	Functions                          map[string]*tfprotov6.Function
}

// Factory starts the provider in this process.
func (p Provider) Factory() client.Factory {
	return client.InProcess6(func() tfprotov6.ProviderServer { return p })
}

func (t Type) schema() *tfprotov6.Schema {
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: t.Attributes, BlockTypes: t.Blocks}}
}

func (t Type) check(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	if t.Validate == nil {
		return nil
	}
	ty := must(ctyjson.UnmarshalType(must(json.Marshal(t.schema().ValueType()))))
	message := t.Validate(must(msgpack.Unmarshal(config.MsgPack, ty)))
	if message == "" {
		return nil
	}
	parts := strings.Split(message+"||", "|")
	d := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: parts[0], Detail: parts[1]}
	if parts[2] != "" {
		d.Attribute = tftypes.NewAttributePath().WithAttributeName(parts[2])
	}
	return []*tfprotov6.Diagnostic{d}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// GetProviderSchema implements the protocol, as do the methods below.
func (p Provider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	schemas := func(types map[string]Type) map[string]*tfprotov6.Schema {
		all := map[string]*tfprotov6.Schema{}
		for name, t := range types {
			all[name] = t.schema()
		}
		return all
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider: p.Config.schema(), ResourceSchemas: schemas(p.Resources), DataSourceSchemas: schemas(p.DataSources),
		EphemeralResourceSchemas: schemas(p.Ephemerals), Functions: p.Functions,
	}, nil
}

func (Provider) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (p Provider) ValidateProviderConfig(_ context.Context, r *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: p.Config.check(r.Config)}, nil
}

func (p Provider) ValidateResourceConfig(_ context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: p.Resources[r.TypeName].check(r.Config)}, nil
}

func (p Provider) ValidateDataResourceConfig(_ context.Context, r *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: p.DataSources[r.TypeName].check(r.Config)}, nil
}

func (p Provider) ValidateEphemeralResourceConfig(_ context.Context, r *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: p.Ephemerals[r.TypeName].check(r.Config)}, nil
}
