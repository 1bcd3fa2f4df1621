package trial

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/summaries"
	"github.com/plumb-tf/plumb/internal/workspace"
)

const missingIdentity = "Missing Resource Identity"

// The errors with which the framework, SDKv2 and the library meet a wrong identity, and what each means.
var identityErrors = [][2]string{
	{missingIdentity, "%s returns no identity"},
	{"Unexpected Identity Change", "The identity changes in %s, although it is not declared mutable"},
	{summaries.ChangedIdentity, "The identity changes in %s, although it is not declared mutable"},
}

// judgeIdentity judges a call of the lifecycle, in which nothing changes an object but an apply.
func (l *Lab) judgeIdentity(c call, diags hcl.Diagnostics) []Fault {
	for _, known := range identityErrors {
		if _, said := c.said(known[0]); said {
			return []Fault{{Rule: finding.InvalidIdentity, Summary: fmt.Sprintf(known[1], c.name()), Detail: workspace.Describe(diags)}}
		}
	}
	if c.Diagnostics.Has(client.InvalidIdentity) {
		return []Fault{{Rule: finding.InvalidIdentity, Summary: c.name() + " returns an identity that is unknown, or that does not fit its schema", Detail: workspace.Describe(diags)}}
	}
	if c.Method != client.Read && c.Method != client.Apply || l.job.Schema.Identity(l.Type) == nil || c.Diagnostics.HasErrors() || c.Result.Value.IsNull() {
		return nil
	}
	fault := Fault{Rule: finding.InvalidIdentity, tolerated: true, look: []string{"terraform show -json"}, refreshed: c.Method == client.Read}
	switch before, after := c.Prior.Identity.JSON, c.Result.Identity.JSON; {
	case len(after) == 0:
		fault.Summary = fmt.Sprintf(identityErrors[0][1], c.name())
	case len(before) > 0 && !bytes.Equal(before, after):
		fault.Summary, fault.Detail = "Read changes the identity of an object that has not changed", fmt.Sprintf("  stored: %s\n  read:   %s", before, after)
		fault.look = []string{"diff kept.tfstate terraform.tfstate"}
	default:
		return nil
	}
	return []Fault{fault}
}

func importBlock(address, identity string) string {
	return fmt.Sprintf("import {\n  to       = %s\n  identity = %s\n}\n", address, identity)
}

// importByIdentity plans to import an object, as it was last read, into a second state.
func (r *run) importByIdentity(ctx context.Context, stage Stage, object client.Object) {
	declared := r.job.Schema.Identity(r.Type)
	if declared == nil {
		return
	}
	identity, err := ctyjson.Unmarshal(object.Identity.JSON, declared.Type)
	if err != nil || slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Rule == finding.InvalidIdentity }) {
		return
	}
	files := r.files(stage)
	files[workspace.TrialFile] += importBlock(r.address.String(), ctyvalue.Literal(identity))
	_, calls, diags := planFiles(ctx, r.newWorkspace(), files)
	imported, sent := last(calls, client.ImportByIdentity)
	if r.add(atIdentityImport, crashes(calls, diags)...) || !sent || ctx.Err() != nil || slices.ContainsFunc(calls, call.cutShort) {
		return
	}
	read, wasRead := last(calls, client.Read)
	fault := Fault{Rule: finding.IdentityImport, Summary: "An import by the object's identity fails", Detail: workspace.Describe(diags)}
	switch {
	case phrases.Transient.MatchString(fault.Detail):
		return
	case imported.refused() && (len(r.importID.attributes) == 0 || phrases.NoImportByIdentity.MatchString(fault.Detail)):
		return // the type has no import, or says that it has none by identity
	case imported.refused() || wasRead && (read.refused() || read.Result.Value.IsNull()):
	case wasRead && r.isAnother(object, read.Result):
		fault.Summary = "An import by the object's identity gives another object"
		fault.Detail = fmt.Sprintf("  asked for: %s\n  imported:  %s", object.Identity.JSON, read.Result.Identity.JSON)
		if bytes.Equal(object.Identity.JSON, read.Result.Identity.JSON) {
			fault.Detail = fmt.Sprintf("Both have the identity %s, and their ids differ.", object.Identity.JSON)
		}
	default:
		return
	}
	r.add(atIdentityImport, fault)
}

// isAnother reports whether two objects differ in identity, beyond spelling, or in their id. An id that no
// import has brought back may be a token, which is made anew.
func (l *Lab) isAnother(a, b client.Object) bool {
	if l.key == "id" && len(l.importID.attributes) > 0 && ctyvalue.IsPresent(a.Value.GetAttr("id")) && ctyvalue.IsPresent(b.Value.GetAttr("id")) && len(semantically.between(l.root.Child("id"), a.Value.GetAttr("id"), b.Value.GetAttr("id"))) > 0 {
		return true
	}
	declared := l.job.Schema.Identity(l.Type)
	var identities [2]cty.Value
	for i, object := range []client.Object{a, b} {
		var err error
		if identities[i], err = ctyjson.Unmarshal(object.Identity.JSON, declared.Type); err != nil {
			return false
		}
	}
	// An optional part that was null may be filled in.
	return slices.ContainsFunc(semantically.between(values.Root(declared.Object), identities[0], identities[1]), func(d difference) bool { return !isBlank(d.before) })
}
