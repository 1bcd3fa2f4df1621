package planted

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	fw "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
)

// A provider whose API stores just what it is sent has no fault, whatever shapes its schema has.
func TestEveryShapeIsReachedAndRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]client.Factory{
		"framework": client.InProcess6(providerserver.NewProtocol6(&echo{})),
		"SDKv2":     client.InProcess5((&echo{}).sdk),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			examples := writeExamples(t.TempDir(), map[string]string{"x_echo": `resource "x_echo" "example" { name = "one" }`})
			report, err := check.Run(t.Context(), start, check.Options{Live: true, Budget: "500", Examples: examples})
			if err != nil {
				t.Fatal(err)
			}
			expectFindings(t, report)
			expectCovered(t, report, 1)
		})
	}
}

type echo struct {
	objects sync.Map
	count   atomic.Int64
}

func (e *echo) nextID() string { return strconv.FormatInt(e.count.Add(1), 10) }

func (e *echo) sdk() tfprotov5.ProviderServer {
	type fields = map[string]*schema.Schema
	text := &schema.Schema{Type: schema.TypeString}
	all := fields{
		"name":    {Type: schema.TypeString, Required: true, ForceNew: true},
		"enabled": {Type: schema.TypeBool, Optional: true, Default: true},
		"ratio":   {Type: schema.TypeFloat, Optional: true, ValidateFunc: validation.FloatBetween(10, 20), RequiredWith: []string{"tier"}},
		"tier":    {Type: schema.TypeString, Optional: true, Computed: true, ValidateFunc: validation.StringInSlice([]string{"hot", "cold"}, true)},
		"tags":    {Type: schema.TypeMap, Optional: true, Elem: text},
		"zones":   {Type: schema.TypeSet, Optional: true, Computed: true, Elem: text},
		"listener": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: fields{
			"port":     {Type: schema.TypeInt, Required: true},
			"protocol": {Type: schema.TypeString, Optional: true, Default: "tcp"},
		}}},
		"network": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
			"cidr":  {Type: schema.TypeString, Required: true, ForceNew: true, ValidateFunc: validation.IsCIDR},
			"hosts": {Type: schema.TypeList, Optional: true, Elem: text},
		}}},
	}
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		stored, exists := e.objects.Load(d.Id())
		if !exists {
			d.SetId("")
			return nil
		}
		var err error
		for name, v := range stored.(map[string]any) {
			err = errors.Join(err, d.Set(name, v))
		}
		return diag.FromErr(err)
	}
	write := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		if d.Id() == "" {
			d.SetId(e.nextID())
		}
		stored := map[string]any{}
		for name := range all {
			stored[name] = d.Get(name)
		}
		e.objects.Store(d.Id(), stored)
		return read(ctx, d, nil)
	}
	return schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_echo": {
		Schema: all, CreateContext: write, ReadContext: read, UpdateContext: write,
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			e.objects.Delete(d.Id())
			return nil
		},
	}}})
}

func (*echo) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (*echo) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (*echo) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (*echo) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (e *echo) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return echoed{e} }}
}

type echoed struct{ api *echo }

func (echoed) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "x_echo"
}

func (echoed) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	type attributes = map[string]fw.Attribute
	key := attributes{"key": fw.StringAttribute{Optional: true}}
	weight := attributes{"weight": fw.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1)}}
	resp.Schema = fw.Schema{
		Attributes: attributes{
			"id":     fw.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
			"name":   fw.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
			"any":    fw.DynamicAttribute{Optional: true},
			"grid":   fw.MapAttribute{Optional: true, ElementType: types.SetType{ElemType: types.Int64Type}},
			"pair":   fw.ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"on": types.BoolType}},
			"unique": fw.SetNestedAttribute{Optional: true, NestedObject: fw.NestedAttributeObject{Attributes: key}},
			"ranked": fw.ListNestedAttribute{Optional: true, NestedObject: fw.NestedAttributeObject{Attributes: weight}},
			"named":  fw.MapNestedAttribute{Optional: true, NestedObject: fw.NestedAttributeObject{Attributes: weight}},
		},
		Blocks: map[string]fw.Block{"outer": fw.SingleNestedBlock{Blocks: map[string]fw.Block{
			"inner": fw.SetNestedBlock{NestedObject: fw.NestedBlockObject{Attributes: key}},
		}}},
	}
}

func (r echoed) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	id := r.api.nextID()
	resp.State.Raw = req.Plan.Raw
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
	r.api.objects.Store(id, resp.State.Raw)
}

func idOf(object tftypes.Value) (id string) {
	found, _, _ := tftypes.WalkAttributePath(object, tftypes.NewAttributePath().WithAttributeName("id"))
	_ = found.(tftypes.Value).As(&id)
	return id
}

func (r echoed) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if stored, exists := r.api.objects.Load(idOf(req.State.Raw)); exists {
		resp.State.Raw = stored.(tftypes.Value)
	} else {
		resp.State.RemoveResource(ctx)
	}
}

func (r echoed) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
	r.api.objects.Store(idOf(req.State.Raw), req.Plan.Raw)
}

func (r echoed) Delete(_ context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	r.api.objects.Delete(idOf(req.State.Raw))
}

func (echoed) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
