package planted

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
)

// renamable is correct. A rename changes its id and its identity, part of which is optional, and it has a secret in a block.
func renamable(names map[string]bool) *schema.Resource {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		if !names[d.Id()] {
			d.SetId("")
			return nil
		}
		identity := must(d.Identity())
		return diag.FromErr(errors.Join(identity.Set("name", d.Id()), identity.Set("shard", 0), d.Set("name", d.Id())))
	}
	write := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		if secret, _ := d.GetRawConfigAt(cty.GetAttrPath("password_wo")); !secret.IsNull() && strings.Contains(secret.AsString(), "SECRET") || d.Get("name") == "" {
			return diag.Errorf("400 bad request")
		}
		delete(names, d.Id())
		d.SetId(d.Get("name").(string))
		names[d.Id()] = true
		return read(ctx, d, nil)
	}
	secret := &schema.Schema{Type: schema.TypeString, Optional: true, WriteOnly: true}
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true}, "password_wo": secret,
			"credentials": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"user": {Type: schema.TypeString, Required: true}, "token_wo": secret}}},
		},
		ResourceBehavior: schema.ResourceBehavior{MutableIdentity: true},
		Identity: &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{
				"name": {Type: schema.TypeString, RequiredForImport: true}, "shard": {Type: schema.TypeInt, OptionalForImport: true}, "region": {Type: schema.TypeString, OptionalForImport: true},
			}
		}},
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughWithIdentity("name")},
		CreateContext: write, UpdateContext: write, ReadContext: read,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			delete(names, d.Id())
			return nil
		},
	}
}

func TestUnusualButCorrectSDKProviderRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	names := map[string]bool{}
	server := func() tfprotov5.ProviderServer {
		return schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"u_user": renamable(names)}})
	}
	examples := writeExamples(t.TempDir(), map[string]string{"u_user": "resource \"u_user\" \"a\" {\n  name = \"one\"\n  password_wo = \"secret\"\n}\n"})
	report, err := check.Run(t.Context(), client.InProcess5(server), check.Options{Live: true, Budget: "500", Examples: examples})
	if err != nil || len(names) > 0 {
		t.Errorf("%v; the API has %v", err, names)
	}
	expectFindings(t, report)
	expectCovered(t, report, 1)
}
