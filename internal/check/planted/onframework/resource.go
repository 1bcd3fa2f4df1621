package onframework

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// Named is the part of every model.
type Named struct {
	ID   types.String `tfsdk:"id"`
	Name types.String `tfsdk:"name"`
}

type attributes = map[string]schema.Attribute

// crud is a correct resource, but for what its functions and its last fields make of it.
type crud[M any] struct {
	api        service.Client
	kind       string
	sound      bool
	attributes attributes
	send       func(M, *service.Object)
	receive    func(*M, service.Object) // after every call
	refresh    func(*M, service.Object) // in Read, in place of receive
	validate   func(context.Context, tfsdk.Config, *diag.Diagnostics)
	plan       func(context.Context, resource.ModifyPlanRequest, *resource.ModifyPlanResponse)

	failsWhenGone bool
	// configure is a second call that a create makes. savesFirst saves the state before it.
	configure  func(service.Client, M, service.Object) (service.Object, error)
	savesFirst bool
}

func (r *crud[M]) typeName() string { return twinName(r.kind, r.sound) }

func twinName(name string, sound bool) string {
	if sound {
		return name + "_ok"
	}
	return name
}

func (r *crud[M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "fw_" + r.typeName()
}

func (r *crud[M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = attributes{
		"id":   schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name": schema.StringAttribute{Required: true},
	}
	for name, attribute := range r.attributes {
		resp.Schema.Attributes[name] = attribute
	}
}

func (r *crud[M]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.api, _ = req.ProviderData.(service.Client)
}

func (r *crud[M]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if r.validate != nil {
		r.validate(ctx, req.Config, &resp.Diagnostics)
	}
}

func (r *crud[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.plan != nil && !req.Plan.Raw.IsNull() {
		r.plan(ctx, req, resp)
	}
}

func (r *crud[M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

// getter is a plan, a state or a configuration.
type getter interface {
	GetAttribute(context.Context, path.Path, any) diag.Diagnostics
}

func get[T any](ctx context.Context, from getter, name string, diags *diag.Diagnostics) (v T) {
	diags.Append(from.GetAttribute(ctx, path.Root(name), &v)...)
	return v
}

func (r *crud[M]) request(ctx context.Context, plan tfsdk.Plan, diags *diag.Diagnostics) (model M, o service.Object) {
	diags.Append(plan.Get(ctx, &model)...)
	o = service.Object{Kind: r.typeName(), ID: get[types.String](ctx, plan, "id", diags).ValueString(), Name: get[string](ctx, plan, "name", diags)}
	if r.send != nil && !diags.HasError() {
		r.send(model, &o)
	}
	return model, o
}

func save[M any](ctx context.Context, state *tfsdk.State, model M, o service.Object, receive func(*M, service.Object), diags *diag.Diagnostics) {
	if receive != nil {
		receive(&model, o)
	}
	diags.Append(state.Set(ctx, model)...)
	diags.Append(state.SetAttribute(ctx, path.Root("id"), o.ID)...)
	diags.Append(state.SetAttribute(ctx, path.Root("name"), o.Name)...)
}

func failed(diags *diag.Diagnostics, err error) bool {
	if err != nil {
		diags.AddError("API error", err.Error())
	}
	return err != nil
}

func (r *crud[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	model, o := r.request(ctx, req.Plan, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if r.configure != nil {
		o.Size = 0
	}
	o, err := r.api.Create(o)
	if failed(&resp.Diagnostics, err) {
		return
	}
	if r.savesFirst {
		save(ctx, &resp.State, model, o, r.receive, &resp.Diagnostics)
	}
	if r.configure != nil {
		if o, err = r.configure(r.api, model, o); failed(&resp.Diagnostics, err) {
			return
		}
	}
	save(ctx, &resp.State, model, o, r.receive, &resp.Diagnostics)
}

func (r *crud[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model M
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	o, err := r.api.Get(get[string](ctx, req.State, "id", &resp.Diagnostics))
	switch {
	case errors.Is(err, service.ErrNotFound) && !r.failsWhenGone:
		resp.State.RemoveResource(ctx)
	case failed(&resp.Diagnostics, err):
	case r.refresh != nil:
		save(ctx, &resp.State, model, o, r.refresh, &resp.Diagnostics)
	default:
		save(ctx, &resp.State, model, o, r.receive, &resp.Diagnostics)
	}
}

func (r *crud[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	model, o := r.request(ctx, req.Plan, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	if o, err := r.api.Update(o); !failed(&resp.Diagnostics, err) {
		save(ctx, &resp.State, model, o, r.receive, &resp.Diagnostics)
	}
}

func (r *crud[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if err := r.api.Delete(get[string](ctx, req.State, "id", &resp.Diagnostics)); !errors.Is(err, service.ErrNotFound) {
		failed(&resp.Diagnostics, err)
	}
}

// orNull returns what the API sent, but keeps null where that is the empty string.
func orNull(prior types.String, sent string) types.String {
	if sent == "" && prior.IsNull() {
		return prior
	}
	return types.StringValue(sent)
}

// nonce is correct, and has nothing remote: it cannot notice a deletion, and its import cannot bring keepers.
type nonce struct{}

func (nonce) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "fw_nonce_ok"
}

func (nonce) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = attributes{"id": schema.StringAttribute{Computed: true}, "salt": schema.StringAttribute{Optional: true}}
}

func (nonce) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), "nonce")...)
}

func (nonce) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), "nonce")...)
}

func (nonce) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nonce) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (nonce) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
