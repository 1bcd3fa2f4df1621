// Package hoist lets the instances of a block share the parts of an expression that are the same
// for all of them. Without it, element(a[*].id, count.index) costs the square of the instances.
package hoist

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Cache holds the shared values of one module instance. Its zero value is ready.
type Cache struct {
	results sync.Map
}

// Once returns what compute returned when it was first called for this key.
func (c *Cache) Once(key any, compute func() (cty.Value, hcl.Diagnostics)) (cty.Value, hcl.Diagnostics) {
	once, found := c.results.Load(key)
	if !found {
		once, _ = c.results.LoadOrStore(key, sync.OnceValues(compute))
	}
	v, diags := once.(func() (cty.Value, hcl.Diagnostics))()
	var copies hcl.Diagnostics
	for _, d := range diags {
		copies = append(copies, new(*d)) // callers edit what they get
	}
	return v, copies
}

// No identifier can spell the variable that carries the cache.
const cacheVariable = "(cache)"

var cacheType = cty.Capsule("cache", reflect.TypeFor[Cache]())

// Attach makes the expressions that are evaluated in ctx use the cache.
func (c *Cache) Attach(ctx *hcl.EvalContext) {
	ctx.Variables[cacheVariable] = cty.CapsuleVal(cacheType, c)
}

type shared struct {
	hclsyntax.Expression
}

func (s *shared) UnwrapExpression() hcl.Expression { return s.Expression }

func (s *shared) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	for around := ctx; around != nil; around = around.Parent() {
		if cache, found := around.Variables[cacheVariable]; found {
			return cache.EncapsulatedValue().(*Cache).Once(s, func() (cty.Value, hcl.Diagnostics) { return s.Expression.Value(ctx) })
		}
	}
	return s.Expression.Value(ctx)
}

// Rewriter finds the parts to share. Fixed reports whether a traversal means the same in every instance.
type Rewriter struct {
	Fixed func(hcl.Traversal) bool
	// Found is set once anything is shared, and so needs a cache.
	Found bool
}

// Invariant reports whether all instances get the same value from an expression.
func (r *Rewriter) Invariant(e hcl.Expression) bool {
	native, ok := e.(hclsyntax.Expression)
	if !ok {
		return false
	}
	pure := true
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && varies(strings.TrimPrefix(call.Name, "core::")) {
			pure = false
		}
		return nil
	})
	return pure && !slices.ContainsFunc(e.Variables(), func(t hcl.Traversal) bool { return !r.Fixed(t) })
}

// varies reports whether a function can answer the same arguments differently.
func varies(function string) bool {
	return function == "uuid" || function == "timestamp" || function == "bcrypt" || strings.HasPrefix(function, "file") || strings.HasPrefix(function, "template")
}

// Rewrite returns an expression of the same meaning, and leaves e as it is.
func (r *Rewriter) Rewrite(e hcl.Expression) hcl.Expression {
	if native, ok := e.(hclsyntax.Expression); ok {
		return r.rewrite(native)
	}
	return e
}

func (r *Rewriter) rewrite(e hclsyntax.Expression) hclsyntax.Expression {
	switch e.(type) {
	case *hclsyntax.SplatExpr, *hclsyntax.ForExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr:
		if r.Invariant(e) {
			r.Found = true
			return &shared{e}
		}
	}
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "templatestring" || e.Name == "convert" {
			return e // these look at how their arguments are written
		}
		return edit(e, func(c *hclsyntax.FunctionCallExpr) { c.Args = r.each(c.Args) })
	case *hclsyntax.IndexExpr:
		return edit(e, func(c *hclsyntax.IndexExpr) { r.inPlace(&c.Collection, &c.Key) })
	case *hclsyntax.RelativeTraversalExpr:
		return edit(e, func(c *hclsyntax.RelativeTraversalExpr) { r.inPlace(&c.Source) })
	case *hclsyntax.ParenthesesExpr:
		return edit(e, func(c *hclsyntax.ParenthesesExpr) { r.inPlace(&c.Expression) })
	case *hclsyntax.ConditionalExpr:
		return edit(e, func(c *hclsyntax.ConditionalExpr) { r.inPlace(&c.Condition, &c.TrueResult, &c.FalseResult) })
	case *hclsyntax.BinaryOpExpr:
		return edit(e, func(c *hclsyntax.BinaryOpExpr) { r.inPlace(&c.LHS, &c.RHS) })
	case *hclsyntax.UnaryOpExpr:
		return edit(e, func(c *hclsyntax.UnaryOpExpr) { r.inPlace(&c.Val) })
	case *hclsyntax.TemplateWrapExpr:
		return edit(e, func(c *hclsyntax.TemplateWrapExpr) { r.inPlace(&c.Wrapped) })
	case *hclsyntax.TemplateExpr:
		return edit(e, func(c *hclsyntax.TemplateExpr) { c.Parts = r.each(c.Parts) })
	case *hclsyntax.TupleConsExpr:
		return edit(e, func(c *hclsyntax.TupleConsExpr) { c.Exprs = r.each(c.Exprs) })
	case *hclsyntax.ForExpr:
		return edit(e, func(c *hclsyntax.ForExpr) { r.inPlace(&c.CollExpr, &c.KeyExpr, &c.ValExpr, &c.CondExpr) })
	case *hclsyntax.ObjectConsExpr:
		return edit(e, func(c *hclsyntax.ObjectConsExpr) {
			c.Items = slices.Clone(c.Items)
			for i := range c.Items {
				r.inPlace(&c.Items[i].ValueExpr)
			}
		})
	}
	return e
}

func edit[T any](node *T, change func(*T)) *T {
	duplicate := new(*node)
	change(duplicate)
	return duplicate
}

func (r *Rewriter) inPlace(parts ...*hclsyntax.Expression) {
	for _, part := range parts {
		if *part != nil {
			*part = r.rewrite(*part)
		}
	}
}

func (r *Rewriter) each(parts []hclsyntax.Expression) []hclsyntax.Expression {
	parts = slices.Clone(parts)
	for i := range parts {
		r.inPlace(&parts[i])
	}
	return parts
}
