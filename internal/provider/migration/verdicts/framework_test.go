package verdicts

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	fw "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// fitsFramework is false of group and map blocks and of min items, which terraform-plugin-framework lacks.
func fitsFramework(f *schema.Field) bool {
	return f.Nesting != schema.Group && f.Nesting != schema.Map && f.MinItems == 0 && (f.Nesting != schema.Leaf || f.Type == cty.String)
}

func onFramework(_ string, config declaration, types []declaration) newServer {
	p := frameworkProvider{config: config.object}
	for _, d := range types {
		if d.at == inDataSource {
			p.dataSources = append(p.dataSources, func() datasource.DataSource { return frameworkData(d) })
		} else {
			p.resources = append(p.resources, func() resource.Resource { return frameworkResource(d) })
		}
	}
	return providerserver.NewProtocol6(p)
}

// frameworkFields uses a resource's kinds of attribute and block, which also fit the other schemas' interfaces.
func frameworkFields[Attribute, Block any](o *schema.Object) (map[string]Attribute, map[string]Block) {
	attributes, blocks := map[string]Attribute{}, map[string]Block{}
	for _, f := range o.Fields {
		if f.Block {
			blocks[f.Name] = frameworkField(f).(Block)
		} else {
			attributes[f.Name] = frameworkField(f).(Attribute)
		}
	}
	return attributes, blocks
}

func frameworkField(f *schema.Field) any {
	if f.Nesting == schema.Leaf {
		return fw.StringAttribute{Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly}
	}
	attributes, blocks := frameworkFields[fw.Attribute, fw.Block](f.Object)
	switch {
	case f.Block && f.Nesting == schema.Single:
		return fw.SingleNestedBlock{Attributes: attributes, Blocks: blocks}
	case f.Block && f.Nesting == schema.Set:
		return fw.SetNestedBlock{NestedObject: fw.NestedBlockObject{Attributes: attributes, Blocks: blocks}}
	case f.Block:
		return fw.ListNestedBlock{NestedObject: fw.NestedBlockObject{Attributes: attributes, Blocks: blocks}}
	case f.Nesting == schema.Single:
		return fw.SingleNestedAttribute{Attributes: attributes, Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive}
	}
	return fw.ListNestedAttribute{
		NestedObject: fw.NestedAttributeObject{Attributes: attributes},
		Required:     f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
	}
}

type frameworkProvider struct {
	config      *schema.Object
	resources   []func() resource.Resource
	dataSources []func() datasource.DataSource
}

func (frameworkProvider) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {
}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (p frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkFields[providerschema.Attribute, providerschema.Block](p.config)
}

func (p frameworkProvider) Resources(context.Context) []func() resource.Resource { return p.resources }

func (p frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return p.dataSources
}

type frameworkResource declaration

func (r frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkFields[fw.Attribute, fw.Block](r.object)
}

func (r frameworkResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = withResults(r.object, req.Plan.Raw)
}

func (r frameworkResource) Read(_ context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.State.Raw = withResults(r.object, req.State.Raw)
}

func (r frameworkResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = withResults(r.object, req.Plan.Raw)
}

func (frameworkResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

type frameworkData declaration

func (d frameworkData) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.name
}

func (d frameworkData) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkFields[dataschema.Attribute, dataschema.Block](d.object)
}

func (d frameworkData) Read(_ context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.State.Raw = withResults(d.object, req.Config.Raw)
}

// withResults gives each computed attribute that has none a value, as an API would.
func withResults(o *schema.Object, v tftypes.Value) tftypes.Value {
	return must(tftypes.Transform(v, func(at *tftypes.AttributePath, part tftypes.Value) (tftypes.Value, error) {
		var path cty.Path
		for _, step := range at.Steps() {
			if name, isName := step.(tftypes.AttributeName); isName {
				path = path.GetAttr(string(name))
			}
		}
		if f := o.FieldAt(path); f != nil && f.Computed && (part.IsNull() || !part.IsKnown()) {
			return result(part.Type()), nil
		}
		return part, nil
	}))
}

func result(ty tftypes.Type) tftypes.Value {
	switch ty := ty.(type) {
	case tftypes.List:
		return tftypes.NewValue(ty, []tftypes.Value{result(ty.ElementType)})
	case tftypes.Object:
		parts := map[string]tftypes.Value{}
		for name, part := range ty.AttributeTypes {
			parts[name] = result(part)
		}
		return tftypes.NewValue(ty, parts)
	}
	return tftypes.NewValue(ty, "result")
}
