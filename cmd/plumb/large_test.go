package main

import (
	"context"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const largeProgram = "terraform-provider-large"

// large is a provider whose schema is worth caching. The file "arguments" and the variable ARGUMENTS
// name its resource's arguments, and it makes the file "asked" whenever it gives its schema.
type large struct{ tfprotov6.ProviderServer }

func serveLarge() {
	_ = tf6server.Serve("example.com/plumb/large", func() tfprotov6.ProviderServer { return large{} })
}

func (large) thing() *tfprotov6.Schema {
	names, _ := os.ReadFile("arguments")
	block := &tfprotov6.SchemaBlock{Description: strings.Repeat("long ", 300_000)}
	for name := range strings.FieldsSeq(string(names) + " " + os.Getenv("ARGUMENTS")) {
		block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: tftypes.String, Optional: true})
	}
	return &tfprotov6.Schema{Block: block}
}

func (p large) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:           &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas:    map[string]*tfprotov6.Schema{"large_thing": p.thing()},
		ServerCapabilities: &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: os.Getenv("NEEDS_SCHEMA_CALL") == ""},
	}, os.WriteFile("asked", nil, 0o600)
}

func (large) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (large) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (p large) ValidateResourceConfig(_ context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	_, err := r.Config.Unmarshal(p.thing().ValueType())
	return &tfprotov6.ValidateResourceConfigResponse{}, err
}
