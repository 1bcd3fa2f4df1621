package onsdk

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

type fields = map[string]*schema.Schema

// crud is a correct resource, but for what its functions and its last fields make of it.
type crud struct {
	fields   fields
	send     func(*schema.ResourceData, *service.Object)
	receive  func(*schema.ResourceData, service.Object) error
	validate func(config cty.Value) error
	diff     schema.CustomizeDiffFunc
	timeouts *schema.ResourceTimeout
	identity fields
	importer schema.StateContextFunc // in place of the usual one

	noImport      bool
	keepsWhenGone bool
	// resizes makes a create set the size in a second call, and setsIDLast call SetId after it.
	resizes, setsIDLast bool
}

func (c crud) resource(kind string) *schema.Resource {
	r := &schema.Resource{
		Schema: fields{"name": {Type: schema.TypeString, Required: true}}, CustomizeDiff: c.diff, Timeouts: c.timeouts,
		ReadContext: c.read, UpdateContext: c.update, DeleteContext: c.delete,
		CreateContext: func(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
			if err := c.create(d, api.(service.Client), kind); err != nil {
				return diag.FromErr(err)
			}
			return c.read(ctx, d, api)
		},
	}
	maps.Copy(r.Schema, c.fields)
	if !c.noImport {
		r.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	}
	if c.importer != nil && !c.noImport {
		r.Importer.StateContext = c.importer
	}
	if c.identity != nil {
		r.Identity = &schema.ResourceIdentity{SchemaFunc: func() fields { return c.identity }}
	}
	if c.validate != nil {
		r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{
			func(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
				resp.Diagnostics = diag.FromErr(c.validate(req.RawConfig))
			},
		}
	}
	return r
}

func (c crud) request(d *schema.ResourceData) service.Object {
	o := service.Object{ID: d.Id(), Name: d.Get("name").(string)}
	if c.send != nil {
		c.send(d, &o)
	}
	return o
}

func (c crud) create(d *schema.ResourceData, api service.Client, kind string) error {
	o := c.request(d)
	size := o.Size
	if o.Kind = kind; c.resizes {
		o.Size = 0
	}
	o, err := api.Create(o)
	if err != nil {
		return err
	}
	if !c.setsIDLast {
		d.SetId(o.ID)
	}
	if o.Size = size; c.resizes {
		if _, err := api.Update(o); err != nil {
			return err
		}
	}
	d.SetId(o.ID)
	return nil
}

func (c crud) read(_ context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
	o, err := api.(service.Client).Get(d.Id())
	if errors.Is(err, service.ErrNotFound) {
		if !c.keepsWhenGone {
			d.SetId("")
		}
		return nil
	}
	if err == nil && c.receive != nil {
		err = c.receive(d, o)
	}
	return diag.FromErr(errors.Join(err, d.Set("name", o.Name)))
}

func (c crud) update(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
	if _, err := api.(service.Client).Update(c.request(d)); err != nil {
		d.Partial(true)
		return diag.FromErr(err)
	}
	return c.read(ctx, d, api)
}

func (crud) delete(_ context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
	if err := api.(service.Client).Delete(d.Id()); !errors.Is(err, service.ErrNotFound) {
		return diag.FromErr(err)
	}
	return nil
}

// noted returns a resource that keeps one string in the object's note.
func noted(name string, field *schema.Schema) crud {
	field.Type = schema.TypeString
	return crud{
		fields:  fields{name: field},
		send:    func(d *schema.ResourceData, o *service.Object) { o.Note = d.Get(name).(string) },
		receive: func(d *schema.ResourceData, o service.Object) error { return d.Set(name, o.Note) },
	}
}

// withMembers returns a resource with a list or a set of strings.
func withMembers(kind schema.ValueType) crud {
	return crud{
		fields: fields{"members": {Type: kind, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}},
		send: func(d *schema.ResourceData, o *service.Object) {
			elements, isList := d.Get("members").([]any)
			if !isList {
				elements = d.Get("members").(*schema.Set).List()
			}
			for _, element := range elements {
				member, _ := element.(string)
				o.Members = append(o.Members, member)
			}
		},
		receive: func(d *schema.ResourceData, o service.Object) error { return d.Set("members", o.Members) },
	}
}
