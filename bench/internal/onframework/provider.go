// Package onframework is the benchmark's provider, written with terraform-plugin-framework.
package onframework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/plumb-tf/plumb/bench/internal/api"
)

type bench struct{ extraTypes int }

// New returns the provider, with as many copies of bench_list as extraTypes says.
func New(extraTypes int) provider.Provider { return bench{extraTypes} }

func (bench) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "bench"
}

func (bench) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (bench) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (bench) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (b bench) Resources(context.Context) []func() resource.Resource {
	resources := []func() resource.Resource{
		func() resource.Resource { return rulesets{name: "bench_list"} },
		func() resource.Resource { return rulesets{name: "bench_set", set: true} },
	}
	for i := range b.extraTypes {
		resources = append(resources, func() resource.Resource { return rulesets{name: api.ExtraType(i)} })
	}
	return resources
}
