// Package ambient hands the engine's own values, such as the meter, to expressions and functions.
// HCL gives those nothing but a context, so each value is a variable whose name no identifier can spell.
package ambient

import (
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A Key names one such value.
type Key[T any] struct {
	variable string
	capsule  cty.Type
}

// NewKey returns the key with a name, which must be its own.
func NewKey[T any](name string) Key[T] {
	return Key[T]{"(" + name + ")", cty.Capsule(name, reflect.TypeFor[T]())}
}

// Set gives the value to all that is evaluated in ctx or in its children.
func (k Key[T]) Set(ctx *hcl.EvalContext, value *T) {
	ctx.Variables[k.variable] = cty.CapsuleVal(k.capsule, value)
}

// Get returns the value that was set nearest to ctx, or nil.
func (k Key[T]) Get(ctx *hcl.EvalContext) *T {
	for ; ctx != nil; ctx = ctx.Parent() {
		if v, found := ctx.Variables[k.variable]; found {
			return v.EncapsulatedValue().(*T)
		}
	}
	return nil
}

// WithoutVariables returns a context with the functions and the engine's values of ctx, and nothing else.
func WithoutVariables(ctx *hcl.EvalContext) *hcl.EvalContext {
	if ctx == nil {
		return &hcl.EvalContext{}
	}
	bare := WithoutVariables(ctx.Parent()).NewChild()
	bare.Functions, bare.Variables = ctx.Functions, map[string]cty.Value{}
	for name, v := range ctx.Variables {
		if strings.HasPrefix(name, "(") {
			bare.Variables[name] = v
		}
	}
	return bare
}
