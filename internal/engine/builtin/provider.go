// Package builtin is the provider terraform.io/builtin/terraform: terraform_data,
// terraform_remote_state and three functions. It works on values directly, with no serialisation.
package builtin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Factory returns the provider. Relative paths in terraform_remote_state start at dir.
func Factory(dir string) client.Factory {
	p := provider{dir, catalog{sync.OnceValue(funcs.TerraformProvider)}}
	return func(context.Context) (client.Provider, error) { return p, nil }
}

type provider struct {
	dir     string
	catalog catalog
}

var configSchema = schema.NewObject()

func (p provider) Schema(context.Context) (client.Schema, client.Diagnostics) { return p.catalog, nil }
func (provider) ValidateConfig(context.Context, cty.Value) client.Diagnostics { return nil }
func (provider) Configure(context.Context, cty.Value) client.Diagnostics      { return nil }
func (provider) Stop(context.Context) error                                   { return nil }
func (provider) Close() error                                                 { return nil }

func (p provider) Function(_ context.Context, name string) (function.Function, bool) {
	f, ok := p.catalog.functions()[name]
	return f, ok
}

type catalog struct {
	functions func() map[string]function.Function
}

func (catalog) Config() *schema.Object    { return configSchema }
func (catalog) ResourceNames() []string   { return []string{dataType} }
func (catalog) DataSourceNames() []string { return []string{remoteStateType} }
func (c catalog) FunctionNames() []string { return slices.Sorted(maps.Keys(c.functions())) }
func (catalog) PlansDestroy() bool        { return false }

func (catalog) ConfigVersion() int64              { return 0 }
func (catalog) Ephemeral(string) *schema.Resource { return nil }
func (catalog) Identity(string) *schema.Resource  { return nil }
func (catalog) EphemeralNames() []string          { return nil }

func (catalog) Signature(name string) *client.Signature { return signatures[name] }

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

func (catalog) Resource(typeName string) *schema.Resource {
	if typeName != dataType {
		return nil
	}
	return dataSchema
}

func (catalog) DataSource(typeName string) *schema.Resource {
	if typeName != remoteStateType {
		return nil
	}
	return remoteStateSchema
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
