package onsdk

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// route takes an unknown for missing.
func route(sound bool) crud {
	c := noted("target", &schema.Schema{Optional: true})
	c.validate = func(config cty.Value) error {
		target := config.GetAttr("target")
		if sound && !target.IsKnown() || target.IsKnown() && !target.IsNull() {
			return nil
		}
		return errors.New("target must be set")
	}
	return c
}

// allowlist decodes a set that may hold null into []string. SDKv2 decodes into no Go types, so it
// uses the framework for that, as a provider may that is halfway through its migration.
func allowlist(sound bool) crud {
	c := withMembers(schema.TypeSet)
	c.validate = func(config cty.Value) error {
		members := config.GetAttr("members")
		if members.IsNull() || !members.IsWhollyKnown() {
			return nil
		}
		if sound && slices.ContainsFunc(members.AsValueSlice(), cty.Value.IsNull) {
			return errors.New("leave out the members that are not set, as with compact()")
		}
		var elements []attr.Value
		for _, member := range members.AsValueSlice() {
			if member.IsNull() {
				elements = append(elements, types.StringNull())
			} else {
				elements = append(elements, types.StringValue(member.AsString()))
			}
		}
		var all []string
		if diags := types.ListValueMust(types.StringType, elements).ElementsAs(context.Background(), &all, false); diags.HasError() {
			return errors.New(diags[0].Summary() + ": " + diags[0].Detail())
		}
		if !slices.Contains(all, "root") {
			return nil
		}
		return errors.New("root is always allowed")
	}
	return c
}

// mailbox indexes what it has split.
func mailbox(sound bool) crud {
	return noted("address", &schema.Schema{Required: true, Description: "Email address.", ValidateFunc: func(v any, _ string) ([]string, []error) {
		if parts := strings.Split(v.(string), "@"); sound && len(parts) != 2 || parts[1] == "" {
			return nil, []error{errors.New("address has no domain")}
		}
		return nil, nil
	}})
}

func sized(field *schema.Schema) crud {
	field.Type = schema.TypeInt
	return crud{
		fields:  fields{"size": field},
		send:    func(d *schema.ResourceData, o *service.Object) { o.Size = int64(d.Get("size").(int)) },
		receive: func(d *schema.ResourceData, o service.Object) error { return d.Set("size", o.Size) },
	}
}

// pool plans its default over a size that is configured.
func pool(sound bool) crud {
	const usual = 3
	c := sized(&schema.Schema{Optional: true, Computed: true})
	c.diff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if configured := d.GetRawConfig().GetAttr("size"); d.Id() != "" || !configured.IsKnown() || sound && !configured.IsNull() {
			return nil
		}
		return d.SetNew("size", usual)
	}
	return c
}

// endpoint derives a computed value from one that may be unknown.
func endpoint(sound bool) crud {
	const base = "https://example.com/"
	return crud{
		fields:  fields{"url": {Type: schema.TypeString, Computed: true}},
		receive: func(d *schema.ResourceData, o service.Object) error { return d.Set("url", base+o.Name) },
		diff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if sound && !d.NewValueKnown("name") {
				return d.SetNewComputed("url")
			}
			return d.SetNew("url", base+d.Get("name").(string))
		},
	}
}

// note does not plan that an update changes its revision.
func note(sound bool) crud {
	c := crud{
		fields:  fields{"revision": {Type: schema.TypeInt, Computed: true}},
		receive: func(d *schema.ResourceData, o service.Object) error { return d.Set("revision", o.Revision) },
	}
	if sound {
		c.diff = customdiff.ComputedIf("revision", func(_ context.Context, d *schema.ResourceDiff, _ any) bool { return d.HasChange("name") })
	}
	return c
}

// ticket never sets its serial, which does no harm. The fault is in leaky.
func ticket(bool) crud {
	return crud{fields: fields{"serial": {Type: schema.TypeInt, Computed: true}}, noImport: true}
}

// group has a list of what the API sorts.
func group(sound bool) crud {
	if sound {
		return withMembers(schema.TypeSet)
	}
	return withMembers(schema.TypeList)
}

// user does not read an attribute that has a default. Neither twin can read the password.
func user(sound bool) crud {
	c := noted("shell", &schema.Schema{Optional: true, Default: "sh"})
	if c.fields["password"] = (&schema.Schema{Type: schema.TypeString, Optional: true}); !sound {
		c.receive = nil
	}
	return c
}

// topic returns no error for a 404, and forgets to clear its id.
func topic(sound bool) crud { return crud{keepsWhenGone: !sound} }

// disk is made in two calls, and sets its id after the second. It cannot be imported.
func disk(sound bool) crud {
	c := sized(&schema.Schema{Required: true})
	c.resizes, c.setsIDLast, c.noImport = true, !sound, true
	return c
}
