package example

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/vary"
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

// edits returns the changes to the example's text.
func (r renamer) edits(ctx context.Context) (edits []edit) {
	renamed := map[string]cty.Value{}
	for _, d := range r.needed {
		block, _ := d.node.(*hclsyntax.Block)
		if block == nil || block.Type != "resource" || r.job.Schema.Resource(block.Labels[0]) == nil {
			continue
		}
		// Each instance has its own value of an expression.
		changes := map[hclsyntax.Expression][][2]cty.Value{}
		for _, change := range r.planned.Changes {
			if change.Addr.Resource.String() != d.address {
				continue
			}
			before := r.arguments(block, change.After)
			after := r.rename(ctx, block, before)
			for path, place := range before.All() {
				if expression := expressionAt(block.Body, path); expression != nil && place.IsScalar() && place.Value().IsKnown() {
					pair := [2]cty.Value{place.Value(), cty.NullVal(place.Type)}
					if after.Get(path) != nil {
						pair[1] = after.Get(path).Value()
					}
					changes[expression] = append(changes[expression], pair)
				}
			}
		}
		for expression, pairs := range changes {
			if slices.ContainsFunc(pairs, func(pair [2]cty.Value) bool { return !pair[0].RawEquals(pair[1]) }) {
				edits = append(edits, edit{expression.Range(), r.substitute(expression, pairs)})
			}
		}
		for _, expression := range slices.SortedFunc(maps.Keys(changes), byPosition) {
			for _, pair := range changes[expression] {
				if r.ledger.Markers.In(ctyvalue.Text(pair[1])) {
					renamed[ctyvalue.Text(pair[0])] = pair[1]
				}
			}
		}
	}
	// These come first, and so win over a name that the same block got.
	return append(r.mentions(renamed), edits...)
}

func byPosition(a, b hclsyntax.Expression) int { return a.Range().Start.Byte - b.Range().Start.Byte }

// arguments returns a planned object without what its block does not set.
func (r renamer) arguments(block *hclsyntax.Block, planned cty.Value) *values.Tree {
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
	if destroyable := vary.Destroyable(config); valid(destroyable) {
		config = destroyable
	}
	renamed := naming.Assign(naming.Request{
		Type: typeName, Config: config, Style: r.styles[typeName], Valid: valid,
		Fixed: func(path values.Path) bool {
			expression := expressionAt(block.Body, path)
			return expression == nil || r.usesResource(block, expression)
		},
	})
	r.ledger.NoteRenamed(typeName, config, renamed)
	return naming.Fill(renamed, r.marker)
}

// substitute returns an expression that gives the second of each pair where the written one gives the first.
func (r renamer) substitute(written hclsyntax.Expression, pairs [][2]cty.Value) string {
	var entries []string
	for _, pair := range pairs {
		entries = append(entries, ctyvalue.Literal(cty.StringVal(ctyvalue.Text(pair[0])))+" = "+ctyvalue.Literal(pair[1]))
	}
	slices.Sort(entries)
	if entries = slices.Compact(entries); len(entries) == 1 {
		return ctyvalue.Literal(pairs[0][1])
	}
	return "{ " + strings.Join(entries, ", ") + " }[" + r.source(written.Range()) + "]"
}

// mentions renames an object where a block that waits for it with depends_on spells its name out.
func (r renamer) mentions(renamed map[string]cty.Value) (edits []edit) {
	for _, d := range append(slices.Clone(r.needed), declaration{node: r.target}) {
		block, _ := d.node.(*hclsyntax.Block)
		if block == nil || block.Body.Attributes["depends_on"] == nil {
			continue
		}
		_ = hclsyntax.VisitAll(block, func(n hclsyntax.Node) hcl.Diagnostics {
			if text, ok := n.(*hclsyntax.TemplateExpr); ok && text.IsStringLiteral() {
				v, _ := text.Value(nil)
				if name, found := renamed[v.AsString()]; found {
					edits = append(edits, edit{text.Range(), ctyvalue.Literal(name)})
				}
			}
			return nil
		})
	}
	return edits
}

// usesResource reports whether an expression of a block takes anything from a resource, at any remove.
func (e *Example) usesResource(block *hclsyntax.Block, expression hclsyntax.Expression) bool {
	wanted := references(expression)
	if each := block.Body.Attributes["for_each"]; each != nil && slices.ContainsFunc(wanted, func(address string) bool { return strings.HasPrefix(address, "each.") }) {
		wanted = append(wanted, references(each.Expr)...)
	}
	return slices.ContainsFunc(reachable(e.needed, wanted), func(d declaration) bool {
		other, _ := d.node.(*hclsyntax.Block)
		return other != nil && other.Type == "resource" && implied(other) != "terraform"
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
			if key, _ := item.KeyExpr.Value(nil); ctyvalue.Text(key) == path[0] {
				return within(item.ValueExpr, path[1:])
			}
		}
	}
	return nil
}
