package onframework

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

type leaseModel struct {
	Name    types.String `tfsdk:"name"`
	TopicID types.String `tfsdk:"topic_id"`
	Renews  types.Bool   `tfsdk:"renews"`
	Secret  types.String `tfsdk:"secret"`
}

// leased is an ephemeral resource that has an object of the service while it is open. kind chooses its fault.
type leased struct {
	api   service.Client
	kind  string
	sound bool
}

const (
	token   = "token"   // returns its name in lower case
	session = "session" // leaves its secret unknown if it is renewed
	lease   = "lease"   // reads private state that Open did not write
	permit  = "permit"  // takes an unknown name for the empty one
)

func (p fw) EphemeralResources(context.Context) (all []func() ephemeral.EphemeralResource) {
	for _, kind := range []string{token, session, lease, permit} {
		for _, sound := range []bool{false, true} {
			all = append(all, func() ephemeral.EphemeralResource { return leased{p.api, kind, sound} })
		}
	}
	return all
}

func (e leased) has(fault string) bool { return e.kind == fault && !e.sound }

func (e leased) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "fw_" + twinName(e.kind, e.sound)
}

func (e leased) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"name":     schema.StringAttribute{Required: true},
		"topic_id": schema.StringAttribute{Optional: e.kind == token, Computed: e.kind != token},
		"renews":   schema.BoolAttribute{Optional: true},
		"secret":   schema.StringAttribute{Computed: true},
	}
}

func (e leased) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	if name := get[types.String](ctx, req.Config, "name", &resp.Diagnostics); name.ValueString() == "" && (e.has(permit) || !name.IsUnknown()) {
		resp.Diagnostics.AddError("Missing name", "It may not be empty.")
	}
}

func (e leased) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m leaseModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	o, err := e.api.Create(service.Object{Kind: twinName(e.kind, e.sound), Name: m.Name.ValueString(), Parent: m.TopicID.ValueString()})
	if failed(&resp.Diagnostics, err) {
		return
	}
	id, _ := json.Marshal(o.ID)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "id", id)...)
	m.Secret = types.StringValue("never-shown")
	if e.has(token) {
		m.Name = types.StringValue(strings.ToLower(o.Name))
	}
	if m.Renews.ValueBool() {
		if resp.RenewAt = time.Now().Add(100 * time.Millisecond); e.has(session) {
			m.Secret = types.StringUnknown()
		}
	}
	resp.Diagnostics.Append(resp.Result.Set(ctx, m)...)
}

// privateID returns the identifier that Open kept.
func privateID(text []byte, diags diag.Diagnostics) (id *string) {
	if !diags.HasError() {
		_ = json.Unmarshal(text, &id)
	}
	return id
}

func (e leased) Renew(ctx context.Context, req ephemeral.RenewRequest, resp *ephemeral.RenewResponse) {
	key := "id"
	if e.has(lease) {
		key = "lease_id"
	}
	_, err := e.api.Get(*privateID(req.Private.GetKey(ctx, key)))
	failed(&resp.Diagnostics, err)
}

func (e leased) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	failed(&resp.Diagnostics, e.api.Delete(*privateID(req.Private.GetKey(ctx, "id"))))
}
