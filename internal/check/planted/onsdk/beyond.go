package onsdk

import (
	"context"
	"encoding/base64"
	"log"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

func withPassword() crud {
	return crud{fields: fields{"password_wo": {Type: schema.TypeString, Optional: true, WriteOnly: true}}}
}

// login logs a header that has its secret in base64.
func login(sound bool) crud {
	c := withPassword()
	c.fields["password_wo_version"] = &schema.Schema{Type: schema.TypeInt, Optional: true}
	c.send = func(d *schema.ResourceData, _ *service.Object) {
		if password, _ := d.GetRawConfigAt(cty.GetAttrPath("password_wo")); !sound && d.Id() != "" && d.HasChange("password_wo_version") && !password.IsNull() {
			log.Printf("[DEBUG] Authorization: Basic %s", base64.StdEncoding.EncodeToString([]byte("ada:"+password.AsString())))
		}
	}
	return c
}

// safe is correct. The fault is in leaky.
func safe(bool) crud { return withPassword() }

// PlanResourceChange plans the secret of an sdk_safe, which the SDK by itself makes null.
func (s leaky) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp, err := s.GRPCProviderServer.PlanResourceChange(ctx, req)
	if err != nil || req.TypeName != "sdk_safe" || resp.PlannedState == nil {
		return resp, err
	}
	ty := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"id": tftypes.String, "name": tftypes.String, "password_wo": tftypes.String}}
	if config := attributesOf(req.Config, ty); config != nil {
		err = replace(resp.PlannedState, ty, "password_wo", config["password_wo"])
	}
	return resp, err
}

// identifiedBy returns a resource whose identity is one value of its object, and is imported by it.
func identifiedBy(key func(service.Object) string) crud {
	return crud{
		identity: fields{"key": {Type: schema.TypeString, RequiredForImport: true}},
		importer: schema.ImportStatePassthroughWithIdentity("key"),
		receive: func(d *schema.ResourceData, o service.Object) error {
			identity, err := d.Identity()
			if err != nil {
				return err
			}
			return identity.Set("key", key(o))
		},
	}
}

func idOf(o service.Object) string { return o.ID }

// bucket has an identity that a rename changes. It has no import, which is no fault.
func bucket(sound bool) crud {
	if sound {
		return identifiedBy(idOf)
	}
	c := identifiedBy(func(o service.Object) string { return o.Name })
	c.noImport = true
	return c
}

// zone has an identity, and the importer from before it had one.
func zone(sound bool) crud {
	c := identifiedBy(idOf)
	if !sound {
		c.importer = nil
	}
	return c
}
