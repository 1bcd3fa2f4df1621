package decode

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Range returns the place for a provider's diagnostic about the path: the deepest expression or
// static block that the text shows to be on it. With false, the caller uses the block's header.
func (b *Body) Range(path cty.Path) (hcl.Range, bool) {
	if _, w := b.first(path); len(path) == 1 && w != nil && w.argument == nil {
		return hcl.Range{}, false
	}
	return b.deepest(path)
}

// Source returns the place where the value at a path is written, or else that of the body.
func (b *Body) Source(path cty.Path) hcl.Range {
	if at, found := b.deepest(path); found {
		return at
	}
	return b.missing
}

func (b *Body) deepest(path cty.Path) (hcl.Range, bool) {
	f, w := b.first(path)
	switch {
	case w == nil:
		return hcl.Range{}, false
	case w.argument != nil:
		return narrow(w.argument.Expr, path[1:]).Range(), true
	}
	static := slices.DeleteFunc(slices.Clone(w.blocks), func(b *block) bool { return b.dynamic != nil })
	nested, rest := selectBlock(f, static, path[1:])
	if nested == nil {
		return hcl.Range{}, false
	}
	if at, ok := nested.body.deepest(rest); ok {
		return at, true
	}
	return nested.body.missing, true
}

// first returns the field that the path starts with, and what the body says about it.
func (b *Body) first(path cty.Path) (*field, *written) {
	if len(path) == 0 {
		return nil, nil
	}
	name, _ := schema.StepName(path[0])
	if i, found := b.layout.index[name]; found {
		return b.layout.fields[i], &b.written[i]
	}
	return nil, nil
}

// selectBlock returns the block that the path leads into, if its start names one, and the path inside it.
func selectBlock(f *field, blocks []*block, path cty.Path) (*block, cty.Path) {
	if len(blocks) == 0 || len(path) == 0 && f.Nesting == schema.Map {
		return nil, nil
	}
	if len(path) == 0 || f.Block && !f.IsCollection() {
		return blocks[0], path
	}
	if i, ok := schema.StepIndex(path[0]); ok && i < len(blocks) && f.Nesting != schema.Map {
		return blocks[i], path[1:]
	}
	if key, ok := schema.StepName(path[0]); ok && f.Nesting == schema.Map {
		if i := slices.IndexFunc(blocks, func(b *block) bool { return b.key == key }); i >= 0 {
			return blocks[i], path[1:]
		}
	}
	return nil, nil
}

// narrow follows the path through tuple and object constructors for as long as it can.
func narrow(expr hcl.Expression, path cty.Path) hcl.Expression {
	for _, step := range path {
		part := partOf(expr, step)
		if part == nil {
			break
		}
		expr = part
	}
	return expr
}

func partOf(expr hcl.Expression, step cty.PathStep) (part hcl.Expression) {
	if i, ok := schema.StepIndex(step); ok {
		if elements, _ := hcl.ExprList(expr); i < len(elements) {
			return elements[i]
		}
		return nil
	}
	name, ok := schema.StepName(step)
	if !ok {
		return nil
	}
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		if key, diags := pair.Key.Value(nil); !diags.HasErrors() && key.RawEquals(cty.StringVal(name)) {
			part = pair.Value // of equal keys, the last one counts
		}
	}
	return part
}

// Expressions returns the expressions that make the value at the path, as narrowly as the text
// tells, with the for_each of each dynamic block on the way. Their Variables omit iterators.
func (b *Body) Expressions(path cty.Path) []hcl.Expression {
	return b.appendExpressions(nil, path, nil)
}

func (b *Body) appendExpressions(exprs []hcl.Expression, path cty.Path, iterators []string) []hcl.Expression {
	if f, w := b.first(path); w != nil {
		return w.appendExpressions(exprs, f, path[1:], iterators)
	}
	if len(path) == 0 {
		for i := range b.written {
			exprs = b.written[i].appendExpressions(exprs, b.layout.fields[i], nil, iterators)
		}
	}
	return exprs
}

func (w *written) appendExpressions(exprs []hcl.Expression, f *field, path cty.Path, iterators []string) []hcl.Expression {
	if w.argument != nil {
		return append(exprs, within(narrow(w.argument.Expr, addressable(f.Type, path)), iterators))
	}
	blocks := w.blocks
	// The order of a set is not that of the text, and a dynamic block may give any position.
	if !f.Type.IsSetType() && !slices.ContainsFunc(blocks, func(b *block) bool { return b.dynamic != nil }) && len(path) > 0 {
		if nested, rest := selectBlock(f, blocks, path); nested != nil {
			return nested.body.appendExpressions(exprs, rest, iterators)
		}
		return exprs
	}
	if (f.IsCollection() || !f.Block) && len(path) > 0 {
		path = path[1:]
	}
	for _, nested := range blocks {
		inner := iterators
		if d := nested.dynamic; d != nil {
			exprs = append(exprs, within(d.forEach, iterators))
			inner = append(slices.Clip(iterators), d.iterator)
			if d.label != nil {
				exprs = append(exprs, within(d.label, inner))
			}
		}
		exprs = nested.body.appendExpressions(exprs, path, inner)
	}
	return exprs
}

// addressable cuts a path where it enters a set.
func addressable(ty cty.Type, path cty.Path) cty.Path {
	for i, step := range path {
		switch name, _ := schema.StepName(step); {
		case ty.IsSetType():
			return path[:i]
		case ty.IsCollectionType():
			ty = ty.ElementType()
		case ty.IsObjectType() && ty.HasAttribute(name):
			ty = ty.AttributeType(name)
		default:
			return path
		}
	}
	return path
}

// templated is an expression inside dynamic blocks.
type templated struct {
	hcl.Expression
	iterators []string
}

func within(expr hcl.Expression, iterators []string) hcl.Expression {
	if len(iterators) == 0 {
		return expr
	}
	return templated{expr, iterators}
}

func (t templated) Variables() []hcl.Traversal {
	return slices.DeleteFunc(t.Expression.Variables(), func(v hcl.Traversal) bool { return slices.Contains(t.iterators, v.RootName()) })
}

// Value takes the iterators to be unknown, as no one element is meant.
func (t templated) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	ctx = ctx.NewChild()
	ctx.Variables = make(map[string]cty.Value, len(t.iterators))
	for _, name := range t.iterators {
		ctx.Variables[name] = cty.DynamicVal
	}
	return t.Expression.Value(ctx)
}

func (t templated) UnwrapExpression() hcl.Expression { return t.Expression }
