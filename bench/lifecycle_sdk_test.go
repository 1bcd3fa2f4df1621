package bench

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

// sdkNotes is the provider notes on SDKv2, with one attribute of each kind that the SDK plans in its own way.
func sdkNotes(service *notes) func() tfprotov5.ProviderServer {
	return func() tfprotov5.ProviderServer {
		text := &schema.Schema{Type: schema.TypeString}
		block := func() *schema.Resource {
			return &schema.Resource{Schema: map[string]*schema.Schema{
				"name":  {Type: schema.TypeString, Required: true},
				"level": {Type: schema.TypeInt, Optional: true, Default: 1},
			}}
		}
		fields := map[string]*schema.Schema{
			"title": {Type: schema.TypeString, Required: true, ForceNew: true},
			"text":  {Type: schema.TypeString, Required: true, ValidateFunc: validation.StringIsNotEmpty},
			"tags":  {Type: schema.TypeSet, Optional: true, Elem: text},
			"lines": {Type: schema.TypeList, Optional: true, Elem: text},
			"meta":  {Type: schema.TypeMap, Optional: true, Elem: text},
			"color": {Type: schema.TypeString, Optional: true, Computed: true},
			"owner": {Type: schema.TypeString, Optional: true, DiffSuppressFunc: func(_, a, b string, _ *schema.ResourceData) bool { return strings.EqualFold(a, b) }},
			"cover": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: block()},
			"link":  {Type: schema.TypeList, Optional: true, Elem: block()},
			"share": {Type: schema.TypeSet, Optional: true, Elem: block()},
		}
		save := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			if d.Id() == "" {
				d.SetId(service.newID())
			}
			note := map[string]any{}
			for name := range fields {
				note[name] = d.Get(name)
			}
			service.Store(d.Id(), note)
			return nil
		}
		return (&schema.Provider{ResourcesMap: map[string]*schema.Resource{"notes_note": {
			Schema: fields, CreateContext: save, UpdateContext: save,
			Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) (diags diag.Diagnostics) {
				note, found := service.Load(d.Id())
				if !found {
					d.SetId("")
					return nil
				}
				for name, value := range note.(map[string]any) {
					diags = append(diags, diag.FromErr(d.Set(name, value))...)
				}
				return diags
			},
			DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				service.Delete(d.Id())
				return nil
			},
		}}}).GRPCProvider()
	}
}
