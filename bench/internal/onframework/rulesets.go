package onframework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/bench/internal/api"
)

type rule struct {
	Name    types.String `tfsdk:"name"`
	Host    types.String `tfsdk:"host"`
	Port    types.Int64  `tfsdk:"port"`
	Enabled types.Bool   `tfsdk:"enabled"`
	Comment types.String `tfsdk:"comment"`
	Weight  types.Int64  `tfsdk:"weight"`
	ID      types.String `tfsdk:"id"`
	Etag    types.String `tfsdk:"etag"`
}

type ruleset struct {
	ID    types.String `tfsdk:"id"`
	Rules []rule       `tfsdk:"rules"`
}

type rulesets struct {
	name string
	set  bool
}

func (r rulesets) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r rulesets) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	// A computed field in Plumb keeps its value, which here takes a modifier.
	kept := schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}}
	element := schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"name":    schema.StringAttribute{Required: true},
		"host":    schema.StringAttribute{Required: true},
		"port":    schema.Int64Attribute{Required: true},
		"enabled": schema.BoolAttribute{Required: true},
		"comment": schema.StringAttribute{Optional: true},
		"weight":  schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1)},
		"id":      kept,
		"etag":    kept,
	}}
	var rules schema.Attribute = schema.ListNestedAttribute{Required: true, NestedObject: element}
	if r.set {
		rules = schema.SetNestedAttribute{Required: true, NestedObject: element}
	}
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"id": kept, "rules": rules}}
}

func (r rulesets) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var want ruleset
	resp.Diagnostics.Append(req.Plan.Get(ctx, &want)...)
	want.ID = types.StringValue("ruleset")
	for i := range want.Rules {
		id, etag := api.Assign(i)
		want.Rules[i].ID, want.Rules[i].Etag = types.StringValue(id), types.StringValue(etag)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, r.answer(want))...)
}

func (r rulesets) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var have ruleset
	resp.Diagnostics.Append(req.State.Get(ctx, &have)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, r.answer(have))...)
}

func (r rulesets) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var want ruleset
	resp.Diagnostics.Append(req.Plan.Get(ctx, &want)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, r.answer(want))...)
}

func (rulesets) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (r rulesets) answer(stored ruleset) ruleset {
	if r.set {
		api.Shuffle(stored.Rules)
	}
	return stored
}
