package migration

import (
	"context"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// frameworkProvider serves a topic under each of its names.
type frameworkProvider struct {
	client *Client
	names  []string
}

func (*frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shop"
}

func (*frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{
		"region": providerschema.StringAttribute{Required: true, Description: "Where to work."},
		"token":  providerschema.StringAttribute{Optional: true, Sensitive: true},
	}
}

func (*frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (*frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *frameworkProvider) Resources(context.Context) (resources []func() resource.Resource) {
	for _, name := range p.names {
		resources = append(resources, func() resource.Resource { return frameworkTopic{name, p.client} })
	}
	return resources
}

type frameworkTopic struct {
	name   string
	client *Client
}

type topicModel struct {
	ID       types.String `tfsdk:"id"`
	Name     string       `tfsdk:"name"`
	Labels   []string     `tfsdk:"labels"`
	Timeouts types.Object `tfsdk:"timeouts"`
}

func (r frameworkTopic) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (frameworkTopic) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true},
		"name":   schema.StringAttribute{Required: true},
		"labels": schema.ListAttribute{Optional: true, ElementType: types.StringType},
		"timeouts": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
			"update": schema.StringAttribute{Optional: true},
		}},
	}
}

func (frameworkTopic) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"name": identityschema.StringAttribute{RequiredForImport: true}}
}

func (r frameworkTopic) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var model topicModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &model)...)
	topic, etag, err := r.client.PutTopic(Topic{Name: model.Name, Labels: model.Labels}, "")
	if err != nil {
		resp.Diagnostics.AddError("Cannot create the topic", err.Error())
		return
	}
	model.ID = types.StringValue(topic.ID)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "etag", []byte(strconv.Quote(etag)))...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), model.Name)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
}

func (frameworkTopic) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var model topicModel
	resp.Diagnostics.Append(req.State.Get(ctx, &model)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("name"), model.Name)...)
}

func (frameworkTopic) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.AddError("Unexpected update", "No test changes a topic that the framework serves.")
}

func (frameworkTopic) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
