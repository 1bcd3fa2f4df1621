package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/schema"
)

// ErrResultType is the error of a function whose result does not fit its signature.
var ErrResultType = errors.New("the provider's result does not have the type that it declares")

// Signature describes a provider's function.
type Signature struct {
	Params   []function.Parameter
	Variadic *function.Parameter
	Return   cty.Type
	Summary  string
	schema.Docs
}

func (s *Signature) param(i int) function.Parameter {
	if i < len(s.Params) {
		return s.Params[i]
	}
	return *s.Variadic
}

func (t *typeCache) signature(m message) (*Signature, error) {
	var errs []error
	parameter := func(m message) function.Parameter {
		ty, err := t.parse(m.bytes("type"))
		errs = append(errs, err)
		return function.Parameter{
			Name:             m.text("name"),
			Description:      m.text("description"),
			Type:             ty,
			AllowNull:        m.flag("allow_null_value"),
			AllowUnknown:     m.flag("allow_unknown_values"),
			AllowDynamicType: true,
		}
	}
	returns, err := t.parse(m.child("return").bytes("type"))
	s := &Signature{Return: returns.WithoutOptionalAttributesDeep(), Summary: m.text("summary"), Docs: decodeDocs(m)}
	s.Deprecated = s.DeprecationMessage != "" // a function has no flag for it
	for p := range m.list("parameters") {
		s.Params = append(s.Params, parameter(p))
	}
	if m.has("variadic_parameter") {
		s.Variadic = new(parameter(m.child("variadic_parameter")))
	}
	return s, cmp.Or(append(errs, err)...)
}

func (p *instance) Function(ctx context.Context, name string) (function.Function, bool) {
	c, _ := p.fetch(ctx)
	if c == nil || c.Signature(name) == nil {
		return function.Function{}, false
	}
	s := c.Signature(name)
	return function.New(&function.Spec{
		Description: s.Description,
		Params:      s.Params,
		VarParam:    s.Variadic,
		Type:        function.StaticReturnType(s.Return),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return p.callFunction(ctx, name, s, args)
		},
	}), true
}

func (p *instance) callFunction(ctx context.Context, name string, s *Signature, args []cty.Value) (cty.Value, error) {
	encoded := make([]fields, len(args))
	for i, arg := range args {
		if !s.param(i).AllowUnknown && !arg.IsWhollyKnown() {
			return cty.UnknownVal(s.Return), nil
		}
		var err error
		if encoded[i], err = encodeValue(arg, s.param(i).Type); err != nil {
			return cty.NilVal, function.NewArgError(i, err)
		}
	}
	x := p.begin(ctx)
	response := x.call(callFunction, fields{"name": name, "arguments": encoded})
	if x.failed() {
		return cty.NilVal, x.diags[0]
	}
	if response.has("error") {
		refusal := response.child("error")
		err := errors.New(refusal.text("text"))
		if i := refusal.number("function_argument"); refusal.has("function_argument") && 0 <= i && i < int64(len(args)) {
			err = function.NewArgError(int(i), err)
		}
		return cty.NilVal, err
	}
	result, err := decodeValue(response.child("result"), s.Return)
	if err != nil {
		return cty.NilVal, fmt.Errorf("%w: %w", ErrResultType, err)
	}
	return result, nil
}
