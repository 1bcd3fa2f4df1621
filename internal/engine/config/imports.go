package config

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

type importBlock struct {
	Import
	provider *providerRef
}

var importSchema = schema("to! id identity for_each provider")

const (
	invalidImport         = "Invalid import block"
	invalidImportProvider = "Invalid import provider argument"
)

func (d *directory) importing(block *hcl.Block) {
	if d.cannotOverride(block, "Cannot override 'import' blocks") {
		return
	}
	attrs := d.content(block.Body, importSchema).Attributes
	i := &importBlock{Import: Import{ID: expression(attrs["id"]), ForEach: expression(attrs["for_each"]), Range: block.DefRange}}
	switch identity := attrs["identity"]; {
	case (identity == nil) == (i.ID == nil):
		d.fail(i.Range, invalidImport, "An import names its object by id or by identity. Give exactly one of the two.")
	case identity != nil:
		i.ID, i.ByIdentity = identity.Expr, true
	}
	if attr := attrs["provider"]; attr != nil {
		i.provider = d.providerRef(attr.Expr)
	}
	if attrs["to"] == nil || !d.importTarget(i, attrs["to"].Expr) {
		return
	}
	if i.provider != nil && i.Resource.Module != "" {
		d.fail(i.provider.Range, invalidImportProvider, "%s gets its provider from its module. Remove this argument, and use the providers of the module block.", i.Resource)
	}
	d.imports = append(d.imports, i)
}

func (d *directory) importTarget(i *importBlock, to hcl.Expression) bool {
	var ok bool
	if i.To, ok = d.native(to, "Invalid reference expression"); !ok {
		return false
	}
	var target addr.Target
	traversal, diags := withAnyKeys(i.To)
	if !diags.HasErrors() {
		target, diags = addr.ParseTarget(traversal)
	}
	if d.add(diags) && target.IsModule() {
		d.fail(to.Range(), "Invalid address", "%s is a module. Name a resource in it.", withoutKeys(target))
	}
	if target.IsModule() || target.Resource.Mode != addr.Managed {
		d.fail(to.Range(), "Invalid import address", "An object is imported to an instance of a resource block, such as TYPE.NAME or module.a.TYPE.NAME[each.key].")
		return false
	}
	i.Resource = target.Config("")
	return true
}

// withAnyKeys reads an address, with a stand-in for each key that is yet to be evaluated.
func withAnyKeys(expr hcl.Expression) (hcl.Traversal, hcl.Diagnostics) {
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		traversal, diags := withAnyKeys(expr.Collection)
		return append(slices.Clip(traversal), hcl.TraverseIndex{Key: cty.Zero, SrcRange: expr.BracketRange}), diags
	case *hclsyntax.RelativeTraversalExpr:
		traversal, diags := withAnyKeys(expr.Source)
		return slices.Concat(traversal, expr.Traversal), diags
	}
	return hcl.AbsTraversalForExpr(expr)
}

// compareImports holds the import blocks to each other and to their resources' providers.
func (d *directory) compareImports() {
	seen := map[addr.Instance]hcl.Range{}
	for _, i := range d.imports {
		if traversal, diags := hcl.AbsTraversalForExpr(i.To); !diags.HasErrors() {
			target, _ := addr.ParseTarget(traversal)
			if first, taken := seen[target.Instance()]; taken {
				d.fail(i.To.Range(), fmt.Sprintf("Duplicate import configuration for %q", i.Resource.String()), "The block at %s already imports %s. Remove one of the two.", line(first), target)
			}
			seen[target.Instance()] = i.Range
		}
		resource := d.resources[i.Resource.Resource]
		if i.provider == nil || resource == nil || i.Resource.Module != "" {
			continue
		}
		if resource.provider == nil || resource.provider.LocalProvider != i.provider.LocalProvider {
			d.fail(i.provider.Range, invalidImportProvider, "An import uses the provider of its resource. Move this argument to the block at %s.", line(resource.Range))
		}
	}
}

func (l *loader) checkImports() {
	for _, i := range l.config.Root.Imports {
		if i.Resource.Module != "" {
			l.checkImportTarget(l.config, i)
		} else if refersTo(i.ID, i.Resource.Resource) {
			l.fail(i.ID.Range(), "Invalid import id argument", "The id is needed before %s is imported, so it cannot come from it.", i.Resource)
		}
	}
}

func (r *report) checkImportTarget(c *Config, i *Import) {
	var declared map[addr.Resource]*Resource
	if module := c.Modules[i.Resource.Module]; module != nil {
		declared = module.Resources
	}
	if declared[i.Resource.Resource] != nil {
		return
	}
	r.fail(i.To.Range(), "Configuration for import target does not exist", "No block declares %s. Write one for the object to be imported to.%s",
		i.Resource, closest(r, i.Resource.Resource.String(), declared))
}
