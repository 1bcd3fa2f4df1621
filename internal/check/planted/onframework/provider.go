// Package onframework is a provider with planted faults, on terraform-plugin-framework. Each
// constructor makes a faulty type or, if sound is set, its correct twin.
package onframework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// Server returns the provider.
func Server(api service.Client) func() tfprotov6.ProviderServer {
	return func() tfprotov6.ProviderServer { return mistyping{providerserver.NewProtocol6(fw{api})()} }
}

type fw struct{ api service.Client }

func (fw) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "fw"
}

func (fw) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"account": schema.StringAttribute{Required: true}}}
}

func (p fw) Configure(_ context.Context, _ provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.ResourceData = p.api
}

func (fw) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (fw) Resources(context.Context) []func() resource.Resource {
	all := []func() resource.Resource{func() resource.Resource { return nonce{} }}
	for _, planted := range []func(sound bool) resource.Resource{
		route, allowlist, mailbox, host, endpoint, group, firewall, policy, user, topic, disk, volume, quota,
		vault, keyring, login, database, wallet, bucket, queue, cache, zone, lake, archive, shelf, crate,
	} {
		all = append(all, func() resource.Resource { return planted(false) }, func() resource.Resource { return planted(true) })
	}
	return all
}
