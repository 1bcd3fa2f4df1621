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
	return Pure(e) && !slices.ContainsFunc(e.Variables(), func(t hcl.Traversal) bool { return !r.Fixed(t) })
}

// Pure reports whether an expression is known to give the same value whenever its variables are the same.
func Pure(e hcl.Expression) bool {
	native, pure := e.(hclsyntax.Expression)
	if !pure {
		return false
	}
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && varies(strings.TrimPrefix(call.Name, "core::")) {
			pure = false
		}
		return nil
	})
	return pure
}

// varies reports whether a function can answer the same arguments differently.
func varies(function string) bool {
	return function == "uuid" || function == "timestamp" || function == "bcrypt" || strings.HasPrefix(function, "file") || strings.HasPrefix(function, "template")
}

// Share returns the function that makes a part shared, or nil if the part differs between instances or is not worth it.
func (r *Rewriter) Share(e hclsyntax.Expression) func(hclsyntax.Expression) hclsyntax.Expression {
	switch e.(type) {
	case *hclsyntax.SplatExpr, *hclsyntax.ForExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr:
		if r.Invariant(e) {
			r.Found = true
			return func(part hclsyntax.Expression) hclsyntax.Expression { return &shared{part} }
		}
	}
	return nil
}
