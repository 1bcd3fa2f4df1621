package onframework

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// guarded is a resource with a write-only value, which it passes to a function after a create or an update.
type guarded[M any] struct {
	*crud[M]
	at      path.Path
	created func(ctx context.Context, secret string, resp *resource.CreateResponse)
	updated func(ctx context.Context, secret string, resp *resource.UpdateResponse)
}

func (r guarded[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var secret types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, r.at, &secret)...)
	if r.crud.Create(ctx, req, resp); r.created != nil && !resp.Diagnostics.HasError() {
		r.created(ctx, secret.ValueString(), resp)
	}
}

func (r guarded[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var secret types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, r.at, &secret)...)
	if r.crud.Update(ctx, req, resp); r.updated != nil && !resp.Diagnostics.HasError() {
		r.updated(ctx, secret.ValueString(), resp)
	}
}

type passwordModel struct {
	Named
	Password types.String `tfsdk:"password_wo"`
}

func withPassword(kind string, sound bool) guarded[passwordModel] {
	return guarded[passwordModel]{at: path.Root("password_wo"), crud: &crud[passwordModel]{
		kind: kind, sound: sound,
		// The validator quotes what it refuses, as the framework's all do.
		attributes: attributes{"password_wo": schema.StringAttribute{Optional: true, WriteOnly: true, Validators: []validator.String{stringvalidator.LengthAtMost(18)}}},
	}}
}

// hashedIf returns what a sound type keeps of a secret, or else the secret.
func hashedIf(sound bool, secret string) string {
	if sound {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(secret)))
	}
	return secret
}

type vaultModel struct {
	Named
	Login *struct {
		Password types.String `tfsdk:"password_wo"`
	} `tfsdk:"login"`
	DSN types.String `tfsdk:"dsn"`
}

// vault puts a nested secret into a sensitive attribute.
func vault(sound bool) resource.Resource {
	r := guarded[vaultModel]{at: path.Root("login").AtName("password_wo"), crud: &crud[vaultModel]{
		kind: "vault", sound: sound,
		attributes: attributes{
			"login": schema.SingleNestedAttribute{Optional: true, Attributes: attributes{"password_wo": schema.StringAttribute{Optional: true, WriteOnly: true}}},
			"dsn":   schema.StringAttribute{Computed: true, Sensitive: true},
		},
	}}
	r.created = func(ctx context.Context, secret string, resp *resource.CreateResponse) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("dsn"), "vault://:"+hashedIf(sound, secret)+"@example.com")...)
	}
	r.updated = func(ctx context.Context, _ string, resp *resource.UpdateResponse) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("dsn"), "vault://example.com")...)
	}
	return r
}

// keyring keeps its secret in private state, and only after an update.
func keyring(sound bool) resource.Resource {
	r := withPassword("keyring", sound)
	r.updated = func(ctx context.Context, secret string, resp *resource.UpdateResponse) {
		text, _ := json.Marshal(hashedIf(sound, secret))
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, "last", text)...)
	}
	return r
}

// login logs its request.
func login(sound bool) resource.Resource {
	r := withPassword("login", sound)
	r.created = func(ctx context.Context, secret string, _ *resource.CreateResponse) {
		if sound {
			ctx = tflog.MaskFieldValuesWithFieldKeys(ctx, "password")
		}
		tflog.Debug(ctx, "Sent the request", map[string]any{"password": secret})
	}
	return r
}

// database quotes its secret in a warning.
func database(sound bool) resource.Resource {
	r := withPassword("database", sound)
	r.created = func(_ context.Context, secret string, resp *resource.CreateResponse) {
		resp.Diagnostics.AddWarning("Weak password", hashedIf(sound, secret)+" has no symbol in it.")
	}
	return r
}

// wallet hands its secret from the plan to the apply in private state, which a saved plan holds.
func wallet(sound bool) resource.Resource {
	r := withPassword("wallet", sound)
	r.plan = func(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
		if req.State.Raw.IsNull() {
			text, _ := json.Marshal(hashedIf(sound, get[types.String](ctx, req.Config, "password_wo", &resp.Diagnostics).ValueString()))
			resp.Diagnostics.Append(resp.Private.SetKey(ctx, "next", text)...)
		}
	}
	return r
}
