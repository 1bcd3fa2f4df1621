package onframework

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

type hostModel struct {
	Named
	Hostname types.String `tfsdk:"hostname"`
}

// host normalises a configured value in the plan.
func host(sound bool) resource.Resource {
	return &crud[hostModel]{
		kind: "host", sound: sound,
		attributes: attributes{"hostname": schema.StringAttribute{Required: true}},
		send:       func(m hostModel, o *service.Object) { o.Hostname = m.Hostname.ValueString() },
		receive: func(m *hostModel, o service.Object) {
			if !strings.EqualFold(m.Hostname.ValueString(), o.Hostname) {
				m.Hostname = types.StringValue(o.Hostname)
			}
		},
		plan: func(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
			configured := get[types.String](ctx, req.Config, "hostname", &resp.Diagnostics)
			prior := get[types.String](ctx, req.State, "hostname", &resp.Diagnostics)
			switch {
			case configured.IsUnknown():
			case !sound:
				resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("hostname"), strings.ToLower(configured.ValueString()))...)
			case !prior.IsNull() && strings.EqualFold(prior.ValueString(), configured.ValueString()):
				resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("hostname"), prior)...)
			}
		},
	}
}

type endpointModel struct {
	Named
	URL types.String `tfsdk:"url"`
}

func urlOf(name string) types.String { return types.StringValue("https://example.com/" + name) }

// endpoint derives a computed value from one that may be unknown.
func endpoint(sound bool) resource.Resource {
	return &crud[endpointModel]{
		kind: "endpoint", sound: sound,
		attributes: attributes{"url": schema.StringAttribute{Computed: true}},
		receive:    func(m *endpointModel, o service.Object) { m.URL = urlOf(o.Name) },
		plan: func(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
			if name := get[types.String](ctx, req.Plan, "name", &resp.Diagnostics); !sound || !name.IsUnknown() {
				resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("url"), urlOf(name.ValueString()))...)
			}
		},
	}
}

type quotaModel struct {
	Named
	Limits *limits `tfsdk:"limits"`
}

type limits struct {
	Size types.Int64 `tfsdk:"size"`
}

// quota decodes its plan into a pointer, which cannot be unknown. Validation does not show it.
func quota(sound bool) resource.Resource {
	return &crud[quotaModel]{
		kind: "quota", sound: sound,
		attributes: attributes{"limits": schema.SingleNestedAttribute{Required: true, Attributes: attributes{"size": schema.Int64Attribute{Optional: true}}}},
		send:       func(m quotaModel, o *service.Object) { o.Size = m.Limits.Size.ValueInt64() },
		receive: func(m *quotaModel, o service.Object) {
			if m.Limits == nil || o.Size != m.Limits.Size.ValueInt64() {
				m.Limits = &limits{types.Int64Value(o.Size)}
			}
		},
		plan: func(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
			if sound && get[types.Object](ctx, req.Plan, "limits", &resp.Diagnostics).IsUnknown() {
				return
			}
			if l := get[*limits](ctx, req.Plan, "limits", &resp.Diagnostics); l != nil && l.Size.ValueInt64() > 90 {
				resp.Diagnostics.AddWarning("Large quota", "It is close to the account's limit.")
			}
		},
	}
}
