package example

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// renamer rewrites the blocks that an example depends on, so that their objects have names of the
// check's own, and go when they are destroyed.
type renamer struct {
	*Fixture
	planned  *plan.Plan      // of the example as it is written
	provider client.Provider // to validate
	marker   string
	styles   map[string]naming.Style // by type
}

// renamedDeclarations returns those that the example needs, renamed, and then its target.
func (r renamer) renamedDeclarations(ctx context.Context) (all []source.Declaration) {
	names := map[string]cty.Value{} // the new ones, by the old
	edits := map[string][]source.Edit{}
	for _, d := range r.needed {
		edits[d.Address] = r.edits(ctx, d, names)
	}
	for _, d := range r.declarations() {
		// Mentions come first, and so win over a name that the same block got.
		all = append(all, d.With(append(mentions(d, names), edits[d.Address]...)...))
	}
	return all
}

// edits returns the changes that rename the objects of one block, and adds their names to names.
func (r renamer) edits(ctx context.Context, d source.Declaration, names map[string]cty.Value) (edits []source.Edit) {
	// Each instance has its own value of an expression, and so its own new one.
	replacements := map[hclsyntax.Expression]map[string]cty.Value{}
	changed := map[hclsyntax.Expression]bool{}
	for _, change := range r.planned.Changes {
		if change.Addr.Resource.String() != d.Address || r.job.Schema.Resource(change.Addr.Type) == nil {
			continue
		}
		before := r.configured(d.Block, change.After)
		after := r.rename(ctx, d.Block, before)
		for path, place := range before.All() {
			expression := expressionAt(d.Body, path)
			if expression == nil || !place.IsScalar() || !place.Value().IsKnown() {
				continue
			}
			old, v := naming.Text(place), cty.NullVal(place.Type)
			if after.Get(path) != nil {
				v = after.Get(path).Value()
			}
			if replacements[expression] == nil {
				replacements[expression] = map[string]cty.Value{}
			}
			replacements[expression][old] = v
			changed[expression] = changed[expression] || !v.RawEquals(place.Value())
			if r.ledger.Markers.In(ctyvalue.Text(v)) {
				names[old] = v
			}
		}
	}
	for expression, values := range replacements {
		if changed[expression] {
			edits = append(edits, source.Edit{At: expression.Range(), Text: lookup(values, source.Slice(d.Text, expression.Range()))})
		}
	}
	return edits
}

// configured returns a planned object without what its block does not set.
func (r renamer) configured(block *hclsyntax.Block, planned cty.Value) *values.Tree {
	planned, _ = planned.UnmarkDeep()
	config := values.From(values.Root(r.job.Schema.Resource(block.Labels[0]).Object), planned)
	for path, place := range config.All() {
		unset := len(path) == 1 && !place.IsBlock() && block.Body.Attributes[path[0]] == nil
		if (unset || place.Field.IsReadOnly()) && config.Get(path) != nil {
			config = config.With(path, nil)
		}
	}
	return config
}

func (r renamer) rename(ctx context.Context, block *hclsyntax.Block, config *values.Tree) *values.Tree {
	typeName := block.Labels[0]
	objections := func(t *values.Tree) int {
		diags := r.provider.ValidateResource(ctx, typeName, t.Value())
		return len(slices.DeleteFunc(slices.Clone(diags), func(d client.Diagnostic) bool { return d.Warning }))
	}
	// A plan is not quite a configuration, so there may be some to begin with.
	inevitable := objections(config)
	valid := func(t *values.Tree) bool { return objections(t) <= inevitable }
	renamed := r.ledger.Rename(naming.Request{
		Type: typeName, Config: config, Style: r.styles[typeName], Valid: valid,
		Fixed: func(path values.Path) bool {
			expression := expressionAt(block.Body, path)
			return expression == nil || r.IsInputFile(naming.Text(config.Get(path))) || r.usesResource(block, expression)
		},
	})
	return naming.Fill(renamed, r.marker)
}

// lookup returns an expression that gives the value whose key the written expression gives.
func lookup(values map[string]cty.Value, written string) string {
	var entries []string
	for key, v := range values {
		if len(values) == 1 {
			return ctyvalue.Literal(v)
		}
		entries = append(entries, ctyvalue.Literal(cty.StringVal(key))+" = "+ctyvalue.Literal(v))
	}
	slices.Sort(entries)
	return "{ " + strings.Join(entries, ", ") + " }[" + written + "]"
}

// mentions renames an object where a block that waits for it with depends_on spells its name out.
func mentions(d source.Declaration, names map[string]cty.Value) (edits []source.Edit) {
	for _, text := range source.Nodes[*hclsyntax.TemplateExpr](d.Block) {
		if name, found := names[source.Constant(text)]; found && d.Body.Attributes["depends_on"] != nil {
			edits = append(edits, source.Edit{At: text.Range(), Text: ctyvalue.Literal(name)})
		}
	}
	return edits
}

// usesResource reports whether an expression of a block takes anything from a resource, at any remove.
func (e *Example) usesResource(block *hclsyntax.Block, expression hclsyntax.Expression) bool {
	wanted := source.References(expression)
	if each := block.Body.Attributes["for_each"]; each != nil && slices.ContainsFunc(wanted, func(address string) bool { return strings.HasPrefix(address, "each.") }) {
		wanted = append(wanted, source.References(each.Expr)...)
	}
	return slices.ContainsFunc(source.Reachable(e.needed, wanted), func(d source.Declaration) bool {
		return d.Type == "resource" && implied(d.Labels[0]) != "terraform"
	})
}

// expressionAt returns the expression that a body has for a scalar, or nil if that is not written by itself.
func expressionAt(body *hclsyntax.Body, path values.Path) hclsyntax.Expression {
	if attribute := body.Attributes[path[0]]; attribute != nil {
		return within(attribute.Expr, path[1:])
	}
	blocks := slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return b.Type != path[0] })
	rest := path[1:]
	if len(rest) > 0 && rest[0] == "0" {
		rest = rest[1:]
	}
	if len(blocks) != 1 || len(rest) == 0 {
		return nil
	}
	return expressionAt(blocks[0].Body, rest)
}

func within(expression hclsyntax.Expression, path values.Path) hclsyntax.Expression {
	if len(path) == 0 {
		return expression
	}
	if object, ok := expression.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if source.Constant(item.KeyExpr) == path[0] {
				return within(item.ValueExpr, path[1:])
			}
		}
	}
	return nil
}
