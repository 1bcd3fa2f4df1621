// Package builtin is the provider terraform.io/builtin/terraform: terraform_data,
// terraform_remote_state and three functions. It works on values directly, with no serialisation.
package builtin

import (
	"context"
	"fmt"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Factory returns the provider. Relative paths in terraform_remote_state start at dir.
func Factory(dir string) client.Factory {
	p := provider{dir, sync.OnceValue(funcs.TerraformProvider)}
	return func(context.Context, client.StartOptions) (client.Provider, error) { return p, nil }
}

type provider struct {
	dir       string
	functions func() map[string]function.Function
}

var providerSchema = &client.Schema{
	Provider:    &schema.Resource{Object: schema.NewObject()},
	Resources:   client.TypesOf(map[string]*schema.Resource{dataType: dataSchema}),
	DataSources: client.TypesOf(map[string]*schema.Resource{remoteStateType: remoteStateSchema}),
	Functions:   signatures,
}

func (p provider) Schema(context.Context) (*client.Schema, client.Diagnostics) {
	return providerSchema, nil
}
func (provider) ValidateConfig(context.Context, cty.Value) client.Diagnostics { return nil }
func (provider) Configure(context.Context, cty.Value) client.Diagnostics      { return nil }
func (provider) Stop(context.Context) error                                   { return nil }
func (provider) Close() error                                                 { return nil }

func (p provider) Function(_ context.Context, name string) (function.Function, bool) {
	f, ok := p.functions()[name]
	return f, ok
}

// The functions themselves take anything, so as to check their arguments in their own words.
var signatures = map[string]*client.Signature{
	"decode_tfvars": {
		Summary: "Parse the text of a .tfvars file into an object.",
		Params:  []function.Parameter{{Name: "src", Type: cty.String}}, Return: cty.DynamicPseudoType,
	},
	"encode_expr": {
		Summary: "Write a value as an expression.",
		Params:  []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType}}, Return: cty.String,
	},
	"encode_tfvars": {
		Summary: "Write an object as the text of a .tfvars file.",
		Params:  []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType}}, Return: cty.String,
	},
}

// failure is an error about one argument, or about the whole block if that is empty.
func failure(argument, summary, detail string, args ...any) client.Diagnostics {
	d := client.Diagnostic{Summary: summary, Detail: fmt.Sprintf(detail, args...)}
	if argument != "" {
		d.Path = cty.GetAttrPath(argument)
	}
	return client.Diagnostics{d}
}

func unsupported(typeName string) client.Diagnostics {
	return failure("", "Unsupported type", "The built-in provider has the resource %s and the data source %s, but no %s.", dataType, remoteStateType, typeName)
}
