// Package onsdk is a provider with planted faults, on SDKv2. Each constructor makes a faulty type
// or, if sound is set, its correct twin.
package onsdk

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// Server returns the provider.
func Server(api service.Client) func() tfprotov5.ProviderServer {
	return func() tfprotov5.ProviderServer {
		resources := map[string]*schema.Resource{"sdk_quirks_ok": quirks().resource("quirks_ok")}
		for kind, planted := range map[string]func(sound bool) crud{
			"route": route, "allowlist": allowlist, "mailbox": mailbox, "pool": pool, "endpoint": endpoint, "note": note,
			"ticket": ticket, "group": group, "user": user, "topic": topic, "disk": disk,
			"login": login, "safe": safe, "bucket": bucket, "zone": zone,
		} {
			resources["sdk_"+kind], resources["sdk_"+kind+"_ok"] = planted(false).resource(kind), planted(true).resource(kind+"_ok")
		}
		return leaky{schema.NewGRPCProviderServer(&schema.Provider{
			Schema:               fields{"account": {Type: schema.TypeString, Required: true}},
			ResourcesMap:         resources,
			ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) { return api, nil },
		})}
	}
}

// leaky leaves the serial of an sdk_ticket unknown. No resource on SDKv2 can do that by itself,
// as the SDK turns what is still unknown after an apply into null.
type leaky struct{ *schema.GRPCProviderServer }

func (s leaky) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	resp, err := s.GRPCProviderServer.ApplyResourceChange(ctx, req)
	if err != nil || req.TypeName != "sdk_ticket" || resp.NewState == nil {
		return resp, err
	}
	ty := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"id": tftypes.String, "name": tftypes.String, "serial": tftypes.Number}}
	return resp, replace(resp.NewState, ty, "serial", tftypes.NewValue(tftypes.Number, tftypes.UnknownValue))
}

// attributesOf returns nil for a null object.
func attributesOf(encoded *tfprotov5.DynamicValue, ty tftypes.Type) (attributes map[string]tftypes.Value) {
	if object, err := encoded.Unmarshal(ty); err != nil || object.IsNull() || object.As(&attributes) != nil {
		return nil
	}
	return attributes
}

func replace(encoded *tfprotov5.DynamicValue, ty tftypes.Type, name string, v tftypes.Value) (err error) {
	if attributes := attributesOf(encoded, ty); attributes != nil {
		attributes[name] = v
		*encoded, err = tfprotov5.NewDynamicValue(ty, tftypes.NewValue(ty, attributes))
	}
	return err
}
