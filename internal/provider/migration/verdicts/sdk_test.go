package verdicts

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// fitsSDK is false of nested attributes, and of blocks other than lists and sets, which SDKv2 lacks.
func fitsSDK(f *schema.Field) bool {
	return f.Type == cty.String || f.Block && (f.Nesting == schema.List || f.Nesting == schema.Set)
}

func onSDK(_ string, config declaration, types []declaration) newServer {
	read := func(_ context.Context, d *sdk.ResourceData, _ any) diag.Diagnostics {
		d.SetId("id")
		return nil
	}
	p := &sdk.Provider{Schema: sdkFields(config.object), ResourcesMap: map[string]*sdk.Resource{}, DataSourcesMap: map[string]*sdk.Resource{}}
	for _, d := range types {
		if d.at == inDataSource {
			p.DataSourcesMap[d.name] = &sdk.Resource{Schema: sdkFields(d.object), ReadContext: read}
		} else {
			p.ResourcesMap[d.name] = &sdk.Resource{Schema: sdkFields(d.object), CreateContext: read, ReadContext: read, UpdateContext: read, DeleteContext: read}
		}
	}
	return func() tfprotov6.ProviderServer {
		return must(tf5to6server.UpgradeServer(context.Background(), p.GRPCProvider))
	}
}

func sdkFields(o *schema.Object) map[string]*sdk.Schema {
	fields := map[string]*sdk.Schema{}
	for _, f := range o.Fields {
		s := &sdk.Schema{Type: sdk.TypeString, Required: f.IsRequired(), Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly}
		if f.Block {
			s.Type = map[schema.Nesting]sdk.ValueType{schema.List: sdk.TypeList, schema.Set: sdk.TypeSet}[f.Nesting]
			s.Optional, s.MinItems, s.Elem = !s.Required, f.MinItems, &sdk.Resource{Schema: sdkFields(f.Object)}
		}
		fields[f.Name] = s
	}
	return fields
}
