package onsdk

import (
	"errors"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// quirks is correct, and breaks the contract in each harmless way that SDKv2 has.
func quirks() crud {
	rule := &schema.Resource{Schema: fields{
		"action": {Type: schema.TypeString, Required: true, ValidateFunc: validation.StringInSlice([]string{"allow", "log"}, false)},
		"port":   {Type: schema.TypeInt, Optional: true, Default: 443},
		"alert":  {Type: schema.TypeString, Computed: true},
	}}
	return crud{
		timeouts: &schema.ResourceTimeout{Create: schema.DefaultTimeout(time.Minute)},
		fields: fields{
			"hostname": {Type: schema.TypeString, Optional: true, Computed: true, StateFunc: func(v any) string { return strings.ToLower(v.(string)) }},
			"document": {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringIsJSON,
				DiffSuppressFunc: func(_, old, new string, _ *schema.ResourceData) bool { return service.SameJSON(old, new) }},
			"note":   {Type: schema.TypeString, Optional: true, ForceNew: true, ConflictsWith: []string{"size"}},
			"size":   {Type: schema.TypeInt, Optional: true},
			"secret": {Type: schema.TypeString, Optional: true, WriteOnly: true},
			"rule":   {Type: schema.TypeList, Optional: true, Elem: rule},
		},
		send: func(d *schema.ResourceData, o *service.Object) {
			o.Hostname, o.Document, o.Note, o.Size = d.Get("hostname").(string), d.Get("document").(string), d.Get("note").(string), int64(d.Get("size").(int))
			for _, element := range d.Get("rule").([]any) {
				block := element.(map[string]any)
				o.Rules = append(o.Rules, service.Rule{Action: block["action"].(string), Port: int64(block["port"].(int))})
			}
		},
		receive: func(d *schema.ResourceData, o service.Object) error {
			var rules []any
			for _, r := range o.Rules {
				rules = append(rules, map[string]any{"action": r.Action, "port": int(r.Port), "alert": r.Alert})
			}
			return errors.Join(d.Set("hostname", o.Hostname), d.Set("document", o.Document), d.Set("note", o.Note), d.Set("size", o.Size), d.Set("rule", rules))
		},
	}
}
