package lifecycle

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/redact"
)

// ShownID returns an import's identifier or identity, which may be sensitive, as plans and messages have it.
func ShownID(id cty.Value) string {
	if id.ContainsMarked() {
		return redact.Hidden
	}
	if id.Type() == cty.String {
		return id.AsString()
	}
	var parts []string
	for name, v := range id.Elements() {
		if !v.IsNull() {
			parts = append(parts, name.AsString()+"="+strings.Trim(ctyvalue.Literal(v), `"`))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Import finds an existing object by its identifier, a string, or its identity, an object; and reads it.
func (i *Instance) Import(id cty.Value) (Object, hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Importing, Text: ShownID(id)}, i.None())
	stub, diags := i.stub(id)
	if done(stub, diags); diags.HasErrors() {
		return i.None(), diags
	}
	o, more := i.Refresh(stub)
	if diags = append(diags, more...); !diags.HasErrors() && !o.Exists() {
		diags = append(diags, problem.Error("Cannot import non-existent remote object", nil,
			"The provider found no object with the identifier %q for %s. Check the identifier, and the provider's account or region.", ShownID(id), i.Addr)...)
	}
	return o, diags
}

func (i *Instance) stub(marked cty.Value) (Object, hcl.Diagnostics) {
	text, _ := marked.UnmarkDeep()
	var found []client.Imported
	var reported client.Diagnostics
	if text.Type() == cty.String {
		found, reported = i.client.Import(i.context(), i.Addr.Type, text.AsString())
	} else {
		found, reported = i.client.ImportByIdentity(i.context(), i.Addr.Type, text)
	}
	id, diags := ShownID(marked), problem.About(i.Addr, providers.Place(i.run.redact(reported), nil, nil))
	switch {
	case diags.HasErrors():
	case len(found) == 0:
		diags = append(diags, i.fault("Import returned no resources", "returned no object for the identifier %q.", id)...)
	case len(found) > 1 || found[0].TypeName != i.Addr.Type:
		diags = append(diags, i.fault("Multiple import states not supported", "returned objects other than this one for the identifier %q. Import them with Terraform or OpenTofu.", id)...)
	case found[0].Value.IsNull():
		diags = append(diags, i.fault("Import returned null resource", "returned null for the identifier %q.", id)...)
	default:
		o := i.object(found[0].Object, nil)
		return o, append(diags, i.blame("Import returned a non-null value for a write-only attribute", "imported a value that may not be stored",
			contract.JudgeWriteOnly(i.schema.Object, o.Value), o.Sensitive)...)
	}
	return i.None(), diags
}
