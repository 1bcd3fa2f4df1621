package planted

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
)

// unusual is a correct provider that uses identity, moves, write-only values, ephemeral resources and functions in rarer ways.
type unusual struct{ names map[string]bool }

func (unusual) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "u"
}
func (unusual) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (unusual) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (unusual) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (u unusual) Resources(context.Context) (all []func() resource.Resource) {
	for _, kind := range []string{"by_identity", "by_id", "picky"} {
		all = append(all, func() resource.Resource { return member{u, kind} })
	}
	return all
}

func (unusual) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return grant{} }}
}

func (unusual) Functions(context.Context) (all []func() function.Function) {
	loose := function.DynamicParameter{Name: "v", AllowNullValue: true, AllowUnknownValues: true}
	shape := map[string]attr.Type{"any": types.DynamicType}
	for _, f := range []parrot{
		{"same", function.Definition{Parameters: []function.Parameter{loose}, Return: function.DynamicReturn{}}, nil},
		{"strict", function.Definition{Parameters: []function.Parameter{function.DynamicParameter{Name: "v"}}, Return: function.DynamicReturn{}}, nil},
		{"nothing", function.Definition{VariadicParameter: loose, Return: function.DynamicReturn{}}, types.DynamicNull()},
		{"no_text", function.Definition{Parameters: []function.Parameter{loose}, Return: function.StringReturn{}}, types.StringNull()},
		{"holder", function.Definition{Parameters: []function.Parameter{function.ObjectParameter{Name: "v", AttributeTypes: shape}}, Return: function.ObjectReturn{AttributeTypes: shape}}, nil},
		{"numbers", function.Definition{Parameters: []function.Parameter{function.SetParameter{Name: "v", ElementType: types.NumberType}}, Return: function.SetReturn{ElementType: types.NumberType}}, nil},
	} {
		all = append(all, func() function.Function { return f })
	}
	return all
}

// parrot returns its result, or else its argument.
type parrot struct {
	name       string
	definition function.Definition
	result     attr.Value
}

func (e parrot) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = e.name
}

func (e parrot) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = e.definition
}

func (e parrot) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	if e.result == nil {
		resp.Error = req.Arguments.GetArgument(ctx, 0, &e.result)
	}
	resp.Result = function.NewResultData(e.result)
}

// grant leaves most of what it could compute null.
type grant struct{}

func (grant) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "u_grant"
}

func (grant) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	inner := map[string]ephemeralschema.Attribute{"role": ephemeralschema.StringAttribute{Optional: true, Computed: true}, "key": ephemeralschema.StringAttribute{Computed: true}}
	resp.Schema.Attributes = map[string]ephemeralschema.Attribute{
		"token": ephemeralschema.StringAttribute{Computed: true}, "extra": ephemeralschema.DynamicAttribute{Optional: true, Computed: true},
		"scopes": ephemeralschema.SetNestedAttribute{Optional: true, Computed: true, NestedObject: ephemeralschema.NestedAttributeObject{Attributes: inner}},
	}
	resp.Schema.Blocks = map[string]ephemeralschema.Block{"owner": ephemeralschema.SingleNestedBlock{Attributes: inner}}
}

func (grant) Open(ctx context.Context, _ ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Diagnostics.Append(resp.Result.SetAttribute(ctx, path.Root("token"), rand.Text())...)
}

// member is found by its name, and its id is only a token.
type member struct {
	unusual
	kind string
}

type memberModel struct {
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"name"`
	Password types.String `tfsdk:"password_wo"`
}

func (m member) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "u_" + m.kind
}

func (member) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":          schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":        schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"password_wo": schema.StringAttribute{Optional: true, WriteOnly: true},
	}
}

func (member) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"name": identityschema.StringAttribute{RequiredForImport: true}, "zones": identityschema.ListAttribute{ElementType: types.Int64Type, OptionalForImport: true},
	}
}

// ModifyPlan refuses a weak password, after it has set a plan that Terraform then discards.
func (m member) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var config memberModel
	if m.kind == "picky" && !req.Config.Raw.IsNull() && !req.Config.Get(ctx, &config).HasError() && strings.Contains(config.Password.ValueString(), "SECRET") {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, config)...)
		resp.Diagnostics.AddError("The password is weak", "")
	}
}

func (m member) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var model memberModel
	req.Config.Get(ctx, &model)
	m.names[model.Name.ValueString()], model.ID = true, model.Name
	if m.kind == "by_identity" {
		model.ID = types.StringValue(rand.Text())
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...) // the framework takes the password out
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), model.Name)...)
}

func (m member) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model memberModel
	if req.State.Get(ctx, &model); !m.names[model.Name.ValueString()] {
		resp.State.RemoveResource(ctx)
		return
	}
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), model.Name)...)
}

func (member) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (m member) Delete(ctx context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	var model memberModel
	req.State.Get(ctx, &model)
	delete(m.names, model.Name.ValueString())
}

func (m member) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	model := memberModel{ID: types.StringValue(req.ID), Name: types.StringValue(req.ID)}
	switch {
	case (m.kind == "by_identity") != (req.ID == ""):
		resp.Diagnostics.AddError("Unsupported import", fmt.Sprintf("A %s can only be imported in the other way.", m.kind))
		return
	case req.ID == "":
		req.Identity.GetAttribute(ctx, path.Root("name"), &model.Name)
		model.ID = types.StringValue(rand.Text())
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
}

// MoveState leaves the identity to Read.
func (m member) MoveState(ctx context.Context) []resource.StateMover {
	var own resource.SchemaResponse
	m.Schema(ctx, resource.SchemaRequest{}, &own)
	return []resource.StateMover{{SourceSchema: &own.Schema, StateMover: func(_ context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName == "u_by_id" {
			resp.TargetState.Raw = req.SourceState.Raw
		}
	}}}
}

func TestUnusualButCorrectProviderRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	u := unusual{map[string]bool{}}
	examples := map[string]string{"ephemeral.u_grant": `ephemeral "u_grant" "a" {}`}
	for _, name := range []string{"u_by_identity", "u_by_id", "u_picky"} {
		examples[name] = fmt.Sprintf("resource %q \"a\" {\n  name = \"one\"\n  password_wo = \"secret\"\n}\n", name)
	}
	report, err := check.Run(t.Context(), client.InProcess6(providerserver.NewProtocol6(u)), check.Options{Live: true, Budget: "500", Examples: writeExamples(t.TempDir(), examples)})
	if err != nil || len(u.names) > 0 {
		t.Errorf("%v; the API has %v", err, u.names)
	}
	expectFindings(t, report)
	expectCovered(t, report, 3+1+6)
}
