package bench

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// notes is a service in memory.
type notes struct {
	sync.Map
	serial atomic.Int64
	lag    time.Duration // until a Delete has effect
}

func newNotes() *notes { return new(notes) }

func (n *notes) Delete(id any) {
	if n.lag == 0 {
		n.Map.Delete(id)
	} else {
		time.AfterFunc(n.lag, func() { n.Map.Delete(id) })
	}
}

func (n *notes) newID() string { return strconv.FormatInt(n.serial.Add(1), 10) }

type frameworkNote struct {
	ID    types.String `tfsdk:"id"`
	Title types.String `tfsdk:"title"`
	Text  types.String `tfsdk:"text"`
	Tags  []string     `tfsdk:"tags"`
}

// frameworkNotes is the provider notes.
type frameworkNotes struct {
	service *notes
	// decodesEarly plants a common fault: a validation that reads the configuration into plain Go values.
	decodesEarly bool
}

func (p frameworkNotes) server() tfprotov6.ProviderServer { return providerserver.NewProtocol6(p)() }

func (frameworkNotes) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "notes"
}

func (frameworkNotes) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}
func (frameworkNotes) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}
func (frameworkNotes) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkNotes) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return noteResource(p) }}
}

type noteResource frameworkNotes

func (noteResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "notes_note"
}

func (noteResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"id":    schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"title": schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"text":  schema.StringAttribute{Required: true},
		"tags":  schema.SetAttribute{Optional: true, ElementType: types.StringType},
	}}
}

func (r noteResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if r.decodesEarly {
		resp.Diagnostics.Append(req.Config.Get(ctx, new(frameworkNote))...)
	}
}

func (r noteResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var note frameworkNote
	resp.Diagnostics.Append(req.Plan.Get(ctx, &note)...)
	note.ID = types.StringValue(r.service.newID())
	r.service.Store(note.ID, note)
	resp.Diagnostics.Append(resp.State.Set(ctx, note)...)
}

func (r noteResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var id types.String
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &id)...)
	if note, found := r.service.Load(id); found {
		resp.Diagnostics.Append(resp.State.Set(ctx, note)...)
	} else {
		resp.State.RemoveResource(ctx)
	}
}

func (r noteResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var note frameworkNote
	resp.Diagnostics.Append(req.Plan.Get(ctx, &note)...)
	r.service.Store(note.ID, note)
	resp.Diagnostics.Append(resp.State.Set(ctx, note)...)
}

func (r noteResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var note frameworkNote
	resp.Diagnostics.Append(req.State.Get(ctx, &note)...)
	r.service.Delete(note.ID)
}

func (noteResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
