package graph

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/localexec"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Provisioner is a provisioner block.
type Provisioner struct {
	*config.Provisioner
	Body       *Body
	Connection *Body // nil without one; it is validated, and never used
}

// provisionerSchemas has the arguments of each built-in provisioner. Plumb validates all, and runs only local-exec.
var provisionerSchemas = map[string]*schema.Object{
	"local-exec":  localexec.Schema,
	"file":        arguments("destination", map[cty.Type][]string{cty.String: {"source", "content"}}),
	"remote-exec": arguments("", map[cty.Type][]string{cty.String: {"script"}, cty.List(cty.String): {"inline", "scripts"}}),
}

// connectionSchema has the arguments of both SSH and WinRM.
var connectionSchema = arguments("host", map[cty.Type][]string{
	cty.String: {
		"type", "user", "password", "timeout", "script_path", "target_platform", "private_key", "certificate", "host_key", "agent_identity", "cacert",
		"proxy_scheme", "proxy_host", "proxy_user_name", "proxy_user_password",
		"bastion_host", "bastion_host_key", "bastion_user", "bastion_password", "bastion_private_key", "bastion_certificate",
	},
	cty.Number: {"port", "proxy_port", "bastion_port"},
	cty.Bool:   {"agent", "https", "insecure", "use_ntlm"},
})

// arguments returns a schema with at most one required string, and optional arguments by type.
func arguments(required string, optional map[cty.Type][]string) *schema.Object {
	var fields []*schema.Field
	if required != "" {
		fields = append(fields, &schema.Field{Name: required, Type: cty.String, Required: true})
	}
	for ty, names := range optional {
		for _, name := range names {
			fields = append(fields, &schema.Field{Name: name, Type: ty, Optional: true})
		}
	}
	return schema.NewObject(fields...)
}

func (s site) provisioners(blocks []*config.Provisioner) []Provisioner {
	s.self = true
	var provisioners []Provisioner
	for _, block := range blocks {
		p := Provisioner{Provisioner: block, Body: s.body(block.Body, provisionerSchemas[block.Type])}
		if block.Connection != nil {
			p.Connection = s.body(block.Connection, connectionSchema)
		}
		provisioners = append(provisioners, p)
	}
	return provisioners
}

// connection links the references of a resource's connection block, which may be nil. They order the
// resource even if it has no provisioner.
func (s site) connection(body hcl.Body) {
	if body == nil {
		return
	}
	attrs, _ := body.JustAttributes()
	for _, attr := range sorted(attrs) {
		s.uses(attr.Expr.Variables(), Reference)
	}
}
