// Package hoist lets the instances of a block or module, and the turns of a loop, share the parts of an expression that are the same
// for all of them. Without it, element(a[*].id, count.index) costs the square of the instances.
package hoist

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/ambient"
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

// Sharing says where the shared parts of one evaluation are kept.
type Sharing struct {
	// Depth returns how deep the innermost module is whose instance decides one of these variables.
	Depth func([]hcl.Traversal) int
	// Cache returns the cache of the module instance at a depth.
	Cache func(depth int) *Cache
}

var sharingKey = ambient.NewKey[Sharing]("sharing")

// Attach makes the expressions that are evaluated in ctx share their parts.
func (s Sharing) Attach(ctx *hcl.EvalContext) { sharingKey.Set(ctx, &s) }

type shared struct {
	hclsyntax.Expression
	outer     *shared // the nearest shared part around it, unless a loop may lie between
	findDepth sync.Once
	depth     int
}

func (s *shared) depthIn(sharing *Sharing) int {
	s.findDepth.Do(func() { s.depth = sharing.Depth(s.Variables()) })
	return s.depth
}

func (s *shared) UnwrapExpression() hcl.Expression { return s.Expression }

func (s *shared) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// A part of a shared part is worth keeping only if more module instances have it in common.
	if sharing := sharingKey.Get(ctx); sharing != nil && (s.outer == nil || s.depthIn(sharing) < s.outer.depthIn(sharing)) {
		return sharing.Cache(s.depthIn(sharing)).Once(s, func() (cty.Value, hcl.Diagnostics) { return s.Expression.Value(ctx) })
	}
	return s.Expression.Value(ctx)
}

// Rewriter finds the parts to share. Fixed reports whether a traversal means the same in every instance.
type Rewriter struct {
	Fixed func(hcl.Traversal) bool
	// Found is set once anything is shared, and so needs a cache.
	Found bool

	inner *shared // the part whose operands are being rewritten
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
// That function is to be called once the part's operands have been rewritten.
func (r *Rewriter) Share(e hclsyntax.Expression) func(hclsyntax.Expression) hclsyntax.Expression {
	_, isLoop := e.(*hclsyntax.ForExpr)
	s := &shared{outer: r.inner}
	if isLoop {
		r.inner = nil
	}
	if !mayBeCostly(e) || !r.Invariant(e) {
		return nil
	}
	r.Found = true
	if !isLoop {
		r.inner = s
	}
	return func(part hclsyntax.Expression) hclsyntax.Expression {
		s.Expression, r.inner = part, s.outer
		return s
	}
}

func mayBeCostly(e hclsyntax.Expression) bool {
	const manyItems = 8
	switch e := e.(type) {
	case *hclsyntax.SplatExpr, *hclsyntax.ForExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr:
		return true
	case *hclsyntax.BinaryOpExpr:
		return e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
	case *hclsyntax.TupleConsExpr:
		return len(e.Exprs) >= manyItems
	case *hclsyntax.ObjectConsExpr:
		return len(e.Items) >= manyItems
	}
	return false
}
