package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

type implementation func(args []cty.Value) (cty.Value, error)

// A tolerance is a kind of argument that a function handles itself, instead of leaving it to cty.
type tolerance int

const (
	nulls tolerance = 1 << iota
	unknowns
	untyped
	marked
	anything = nulls | unknowns | untyped | marked
)

func param(name string, ty cty.Type, tolerates tolerance) function.Parameter {
	return function.Parameter{
		Name:             name,
		Type:             ty,
		AllowNull:        tolerates&nulls != 0,
		AllowUnknown:     tolerates&unknowns != 0,
		AllowDynamicType: tolerates&untyped != 0,
		AllowMarked:      tolerates&marked != 0,
	}
}

func text(name string) function.Parameter   { return param(name, cty.String, 0) }
func number(name string) function.Parameter { return param(name, cty.Number, 0) }

func dynamic(name string, tolerates tolerance) function.Parameter {
	return param(name, cty.DynamicPseudoType, tolerates)
}

// define declares a function whose result has a fixed type and is never null.
func define(result cty.Type, impl implementation, params ...function.Parameter) function.Function {
	return function.New(specify(result, impl, params...))
}

func specify(result cty.Type, impl implementation, params ...function.Parameter) *function.Spec {
	return &function.Spec{
		Params:       params,
		Type:         function.StaticReturnType(result),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
}

// nullable declares a function that promises nothing about an unknown result but its type.
func nullable(result cty.Type, impl implementation, params ...function.Parameter) function.Function {
	spec := specify(result, impl, params...)
	spec.RefineResult = nil
	return function.New(spec)
}

// failing declares a function that refuses every call.
func failing(reason string) function.Function {
	return function.New(&function.Spec{
		VarParam: new(dynamic("vals", nulls|unknowns|untyped)),
		Type:     func([]cty.Value) (cty.Type, error) { return cty.NilType, refusal{wholeCall, reason} },
	})
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

func typeOfFirst(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil }

// transform declares a function from one string to another.
func transform(name string, f func(string) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		result, err := f(args[0].AsString())
		return cty.StringVal(result), err
	}, text(name))
}

func infallible(f func(string) string) func(string) (string, error) {
	return func(s string) (string, error) { return f(s), nil }
}

// neverNull adds to a library's function of one string the promise that its result is not null.
func neverNull(f function.Function) function.Function {
	return define(cty.String, f.Call, f.Params()...)
}

// checked is f, but first passes the arguments to check, without their own marks. Any of them
// may be null or unknown.
func checked(f function.Function, check func(args []cty.Value) error) function.Function {
	return passThrough(f, func(args []cty.Value) (cty.Value, error) {
		bare := make([]cty.Value, len(args))
		for i, arg := range args {
			bare[i], _ = arg.Unmark()
		}
		if err := check(bare); err != nil {
			return cty.NilVal, err
		}
		return f.Call(args)
	})
}

// passThrough has the parameters of f, and leaves all but null arguments to impl.
func passThrough(f function.Function, impl implementation) function.Function {
	spec := specify(cty.DynamicPseudoType, impl)
	spec.RefineResult = nil
	spec.Params, spec.VarParam = mapParams(f, func(p function.Parameter) function.Parameter {
		p.AllowUnknown, p.AllowDynamicType, p.AllowMarked = true, true, true
		return p
	})
	return function.New(spec)
}

// mapParams returns the parameters of f, each changed.
func mapParams(f function.Function, change func(function.Parameter) function.Parameter) ([]function.Parameter, *function.Parameter) {
	params, rest := f.Params(), f.VarParam()
	for i := range params {
		params[i] = change(params[i])
	}
	if rest != nil {
		*rest = change(*rest)
	}
	return params, rest
}

// whole reads a known number as an int.
func whole(v cty.Value) (n int, ok bool) {
	err := gocty.FromCtyValue(v, &n)
	return n, err == nil
}

func listOf(element cty.Type, values []cty.Value) cty.Value {
	if len(values) == 0 {
		return cty.ListValEmpty(element)
	}
	return cty.ListVal(values)
}
