package decode

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Site is something that a body spells out: an argument, an element or attribute written inside one,
// or a list or set of blocks. The harness gives sites other values than the configuration does.
type Site struct {
	Path cty.Path // a dynamic block counts as one block
	// Level is 0 for an argument, and one more for each element around it. A collection of blocks has -1,
	// and one less for each block around it. So no site lies inside another of its level.
	Level int

	field   *field
	written *written
	inner   cty.Path // from the argument's value
}

// Sites returns all those of the body, always in the same order.
func (b *Body) Sites() []Site { return b.appendSites(nil, nil, -1) }

func (b *Body) appendSites(sites []Site, path cty.Path, blockLevel int) []Site {
	for i, f := range b.layout.fields {
		site := Site{Path: path.GetAttr(f.Name), field: f, written: &b.written[i]}
		if site.written.argument != nil {
			sites = site.appendWithParts(sites, site.written.argument.Expr)
		}
		if !f.Block || len(site.written.blocks) == 0 {
			continue
		}
		isSequence := f.Nesting == schema.List || f.Nesting == schema.Set
		if isSequence {
			site.Level = blockLevel
			sites = append(sites, site)
		}
		for position, nested := range site.written.blocks {
			inner := site.Path
			if isSequence {
				inner = inner.IndexInt(position)
			}
			sites = nested.body.appendSites(sites, inner, blockLevel-1)
		}
	}
	return sites
}

func (s Site) appendWithParts(sites []Site, expr hcl.Expression) []Site {
	sites = append(sites, s)
	part := func(step cty.Path) Site {
		return Site{append(s.Path.Copy(), step...), s.Level + 1, s.field, s.written, append(s.inner.Copy(), step...)}
	}
	elements, _ := hcl.ExprList(expr)
	for i, element := range elements {
		sites = part(cty.IndexIntPath(i)).appendWithParts(sites, element)
	}
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		if key.Type() == cty.String && key.IsKnown() && !key.IsNull() {
			sites = part(cty.GetAttrPath(key.AsString())).appendWithParts(sites, pair.Value)
		}
	}
	return sites
}

// Replace passes the site's value through a function whenever it is evaluated, before it is converted
// to the argument's type. A collection of blocks becomes unknown, whatever the function.
// It is called before the body is shared.
func (s Site) Replace(replace func(cty.Value) cty.Value) {
	w := s.written
	if w.argument == nil {
		unknown := hcl.StaticExpr(cty.DynamicVal, w.blocks[0].header)
		first := *w.blocks[0]
		first.dynamic = &dynamic{forEach: unknown, evaluatedForEach: unknown, iterator: s.field.Name}
		w.blocks = []*block{&first}
		return
	}
	expr, isReplaced := w.evaluated.Expr.(replaced)
	if !isReplaced {
		expr = replaced{w.evaluated.Expr, map[string]func(cty.Value) cty.Value{}}
		w.evaluated, w.constant = new(*w.evaluated), cty.NilVal
		w.evaluated.Expr = expr
	}
	expr.parts[schema.FormatPath(s.inner)] = replace
}

// replaced is an expression of which some parts, by their paths, pass through functions.
type replaced struct {
	hcl.Expression
	parts map[string]func(cty.Value) cty.Value
}

func (r replaced) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, diags := r.Expression.Value(ctx)
	v, _ = cty.Transform(v, func(path cty.Path, part cty.Value) (cty.Value, error) {
		if replace := r.parts[schema.FormatPath(path)]; replace != nil {
			plain, marks := part.UnmarkDeep()
			return replace(plain).WithMarks(marks), nil
		}
		return part, nil
	})
	return v, diags
}
