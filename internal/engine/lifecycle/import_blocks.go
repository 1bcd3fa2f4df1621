package lifecycle

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Imports returns the identifiers that import blocks give the instances of a resource. Validation
// checks as much of the blocks as is known.
func (r *Run) Imports(n *graph.Node) (ids map[addr.Instance]cty.Value, diags hcl.Diagnostics) {
	if len(n.Imports) == 0 {
		return nil, nil
	}
	ids = map[addr.Instance]cty.Value{}
	for _, block := range n.Imports {
		each, failures := r.Root().ImportInstances(block.ForEach)
		diags = append(diags, failures...)
		for _, b := range each {
			failures = r.addImport(ids, n, block, b)
			if diags = append(diags, failures...); failures.HasErrors() {
				break
			}
		}
	}
	return ids, diags
}

var keyAdvice = map[addr.KeyKind]string{
	addr.Single:   "neither count nor for_each, so its address takes no key",
	addr.Numbered: "count, so its address ends with a number, such as [0]",
	addr.Named:    `for_each, so its address ends with a string, such as ["name"]`,
}

func (r *Run) addImport(ids map[addr.Instance]cty.Value, n *graph.Node, block graph.Import, b eval.Bindings) hcl.Diagnostics {
	traversal, diags := r.Root().Address(block.To, b, "Invalid import key")
	if traversal == nil {
		return diags
	}
	target, diags := addr.ParseTarget(traversal)
	if diags.HasErrors() {
		return diags
	}
	to := target.Instance()
	if kind := n.Resource.KeyKind(); to.Key.Kind != kind {
		return problem.Error("Invalid import 'to' expression", traversal.SourceRange().Ptr(), "%s has %s.", n, keyAdvice[kind])
	}
	if _, repeated := ids[to]; repeated {
		return problem.Error("Duplicate import configuration for "+addr.Quote(to.String()), &block.Range, "An instance stands for one remote object. Remove one of its imports.")
	}
	if s, _ := r.Instance(to); s == nil && r.Phase != eval.Validating {
		return problem.Error("Configuration for import target does not exist", nil,
			"The import block at %s:%d names %s, which is not among the resource's instances. Check its keys against count and for_each.", block.Range.Filename, block.Range.Start.Line, to)
	}
	if block.ByIdentity {
		ids[to], diags = r.importIdentity(n, block.ID, b)
	} else {
		ids[to], diags = r.importID(block.ID, b)
	}
	r.noteImportID(to, ids[to])
	return diags
}

func (r *Run) importID(e *graph.Expr, b eval.Bindings) (cty.Value, hcl.Diagnostics) {
	v, diags := r.Root().Expr(e, b)
	if diags.HasErrors() {
		return v, diags
	}
	var fault string
	v, secret := v.Unmark()
	switch id, err := convert.Convert(v, cty.String); {
	case err != nil:
		return v, append(diags, problem.Error("Incorrect value type", e.Range().Ptr(), "The identifier is the text by which the provider finds the object, and this is a %s.", v.Type().FriendlyName())...)
	case secret.Has(marks.Ephemeral):
		fault = "is ephemeral, and the object that it finds is stored"
	case !id.IsKnown() && r.Phase == eval.Validating:
		return id, diags
	case !id.IsKnown():
		fault = "is not known until apply, and the object is read during the plan"
	case id.IsNull() || id.AsString() == "":
		fault = "is null or empty"
	default:
		return id.WithMarks(secret), diags
	}
	return v, append(diags, problem.Error("Invalid import id argument", e.Range().Ptr(), "The identifier %s. Give the text by which the provider finds the object.", fault)...)
}

func (r *Run) importIdentity(n *graph.Node, e *graph.Expr, b eval.Bindings) (cty.Value, hcl.Diagnostics) {
	identity := n.ProviderSchema.Identity(n.Resource.Addr.Type)
	if identity == nil && r.Phase == eval.Validating { // Terraform's validate lets it pass
		return r.Root().Expr(e, b)
	}
	if identity == nil {
		return cty.NilVal, problem.Error("Invalid import identity argument", e.Range().Ptr(), "%s has no identity. Import it with id.", n.Resource.Addr.Type)
	}
	v, diags := r.Root().Expr(e, b)
	if diags.HasErrors() {
		return v, diags
	}
	var optional []string
	for _, f := range identity.Fields {
		if !f.Required {
			optional = append(optional, f.Name)
		}
	}
	var fault string
	switch v, err := convert.Convert(v, cty.ObjectWithOptionalAttrs(identity.Type.AttributeTypes(), optional)); {
	case err != nil:
		fault = "does not fit the provider's schema for it: " + err.Error()
	case marks.Contains(v, marks.Ephemeral):
		fault = "is ephemeral, and the object that it finds is stored"
	case v.IsNull() || !v.IsWhollyKnown() && r.Phase != eval.Validating:
		fault = "is null or not known until apply, and the object is read during the plan"
	default:
		return v, diags
	}
	return v, append(diags, problem.Error("Invalid import identity argument", e.Range().Ptr(), "The identity %s.", fault)...)
}
