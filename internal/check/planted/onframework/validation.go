package onframework

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

type routeModel struct {
	Named
	Target types.String `tfsdk:"target"`
}

// route takes an unknown for the empty string.
func route(sound bool) resource.Resource {
	return &crud[routeModel]{
		kind: "route", sound: sound,
		attributes: attributes{"target": schema.StringAttribute{Required: true}},
		send:       func(m routeModel, o *service.Object) { o.Note = m.Target.ValueString() },
		receive:    func(m *routeModel, o service.Object) { m.Target = types.StringValue(o.Note) },
		validate: func(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) {
			target := get[types.String](ctx, config, "target", diags)
			if sound && target.IsUnknown() {
				return
			}
			if target.ValueString() == "" {
				diags.AddAttributeError(path.Root("target"), "Missing target", "A route needs a target.")
			}
		},
	}
}

// allowlist decodes a list that may hold null into []string.
func allowlist(sound bool) resource.Resource {
	r := members("allowlist", sound, true)
	r.validate = func(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) {
		list := get[types.List](ctx, config, "members", diags)
		if list.IsNull() || list.IsUnknown() || slices.ContainsFunc(list.Elements(), attr.Value.IsUnknown) {
			return
		}
		if sound && slices.ContainsFunc(list.Elements(), attr.Value.IsNull) {
			diags.AddAttributeError(path.Root("members"), "Null member", "Leave it out, as with compact().")
			return
		}
		var all []string
		if diags.Append(list.ElementsAs(ctx, &all, false)...); slices.Contains(all, "root") {
			diags.AddAttributeError(path.Root("members"), "Reserved member", "root is always allowed.")
		}
	}
	return r
}

type mailboxModel struct {
	Named
	Address types.String `tfsdk:"address"`
}

// mailbox indexes what it has split.
func mailbox(sound bool) resource.Resource {
	return &crud[mailboxModel]{
		kind: "mailbox", sound: sound,
		attributes: attributes{"address": schema.StringAttribute{Required: true, Description: "Email address."}},
		send:       func(m mailboxModel, o *service.Object) { o.Note = m.Address.ValueString() },
		receive:    func(m *mailboxModel, o service.Object) { m.Address = types.StringValue(o.Note) },
		validate: func(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) {
			address := get[types.String](ctx, config, "address", diags)
			if address.IsUnknown() || address.IsNull() {
				return
			}
			if parts := strings.Split(address.ValueString(), "@"); sound && len(parts) != 2 || parts[1] == "" {
				diags.AddAttributeError(path.Root("address"), "Invalid address", "It has no domain.")
			}
		},
	}
}
