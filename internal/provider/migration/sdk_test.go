package migration

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func newSDKProvider(client *Client) *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"region": {Type: schema.TypeString, Required: true, Description: "Where to work."},
			"token":  {Type: schema.TypeString, Optional: true, Sensitive: true},
		},
		ResourcesMap:         map[string]*schema.Resource{"shop_queue": sdkQueue(), "shop_old_queue": sdkQueue()},
		ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) { return client, nil },
	}
}

func sdkQueueSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
		"note":  {Type: schema.TypeString, Optional: true},
		"fifo":  {Type: schema.TypeBool, Optional: true},
		"delay": {Type: schema.TypeInt, Optional: true},
		"tags":  {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"zones": {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"retry": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"limit":  {Type: schema.TypeInt, Optional: true, Default: 3},
			"target": {Type: schema.TypeString, Optional: true},
		}}},
		"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"match": {Type: schema.TypeString, Required: true},
			"drop":  {Type: schema.TypeBool, Optional: true},
		}}},
	}
}

func sdkQueue() *schema.Resource {
	return &schema.Resource{
		Schema:        sdkQueueSchema(),
		SchemaVersion: 1,
		Timeouts:      &schema.ResourceTimeout{Create: new(10 * time.Minute), Update: new(10 * time.Minute)},
		CreateContext: sdkPutQueue,
		UpdateContext: sdkPutQueue,
		ReadContext:   sdkReadQueue,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, client any) diag.Diagnostics {
			return diag.FromErr(as[*Client](client).Delete(d.Id()))
		},
	}
}

func as[T any](v any) T {
	typed, _ := v.(T)
	return typed
}

func sdkPutQueue(ctx context.Context, d *schema.ResourceData, client any) diag.Diagnostics {
	q := Queue{Name: as[string](d.Get("name")), Note: as[string](d.Get("note")), FIFO: as[bool](d.Get("fifo")), Delay: as[int](d.Get("delay")), Tags: map[string]string{}}
	for key, tag := range as[map[string]any](d.Get("tags")) {
		q.Tags[key] = as[string](tag)
	}
	for _, zone := range as[*schema.Set](d.Get("zones")).List() {
		q.Zones = append(q.Zones, as[string](zone))
	}
	if d.Get("retry.#") == 1 {
		q.Retry = &Retry{Limit: as[int](d.Get("retry.0.limit")), Target: as[string](d.Get("retry.0.target"))}
	}
	for _, element := range as[*schema.Set](d.Get("rule")).List() {
		rule := as[map[string]any](element)
		q.Rules = append(q.Rules, Rule{Match: as[string](rule["match"]), Drop: as[bool](rule["drop"])})
	}
	d.SetId(as[*Client](client).PutQueue(q).ID)
	return sdkReadQueue(ctx, d, client)
}

func sdkReadQueue(_ context.Context, d *schema.ResourceData, client any) diag.Diagnostics {
	q, err := as[*Client](client).Queue(d.Id())
	var retry, rules []any
	if q.Retry != nil {
		retry = []any{map[string]any{"limit": q.Retry.Limit, "target": q.Retry.Target}}
	}
	for _, rule := range q.Rules {
		rules = append(rules, map[string]any{"match": rule.Match, "drop": rule.Drop})
	}
	for name, v := range map[string]any{"name": q.Name, "note": q.Note, "fifo": q.FIFO, "delay": q.Delay, "tags": q.Tags, "zones": q.Zones, "retry": retry, "rule": rules} {
		if err == nil {
			err = d.Set(name, v)
		}
	}
	return diag.FromErr(err)
}
