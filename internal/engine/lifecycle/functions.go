package lifecycle

import (
	"crypto/sha256"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/engine/secret"
)

func (r *Run) functions(provider addr.Provider) map[string]function.Function {
	schema, diags := r.setup.Pool.Schema(r.calls, provider)
	if !r.Problems.Add(diags) || len(schema.FunctionNames()) == 0 {
		return nil
	}
	instance, diags := r.setup.Pool.Any(r.calls, provider)
	if !r.Problems.Add(diags) {
		return nil
	}
	functions := map[string]function.Function{}
	for _, name := range schema.FunctionNames() {
		if f, found := instance.Function(r.calls, name); found {
			functions[name] = r.guarded(provider.String()+"::"+name, f)
		}
	}
	return functions
}

// guarded returns a provider's function that must be pure, and whose errors do not quote a marked argument.
func (r *Run) guarded(name string, f function.Function) function.Function {
	lenient := func(p function.Parameter) function.Parameter {
		p.AllowMarked, p.AllowNull, p.AllowUnknown, p.AllowDynamicType = true, true, true, true
		return p
	}
	spec := &function.Spec{Description: f.Description(), Type: function.StaticReturnType(cty.DynamicPseudoType)}
	spec.Params, spec.VarParam = funcs.MapParams(f, lenient)
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		result, err := f.Call(args)
		if err == nil {
			if r.Console || r.consistent(name, args, result) {
				return result, nil
			}
			return cty.NilVal, errImpure
		}
		r.Secrets.Add(secretsOfCall(f, args)...)
		shown := errors.New(r.Secrets.Hide(err.Error()))
		if blamed, is := errors.AsType[function.ArgError](err); is {
			return result, function.NewArgError(blamed.Index, shown)
		}
		return result, shown
	}
	return function.New(spec)
}

func secretsOfCall(f function.Function, args []cty.Value) (texts []string) {
	for i, arg := range args {
		parameter := f.VarParam()
		if i < len(f.Params()) {
			parameter = &f.Params()[i]
		}
		texts = append(texts, secret.InValue(arg, parameter.Type)...)
	}
	return texts
}

var errImpure = errors.New("a function must be pure, and this one gave another result for the same arguments earlier; use a data source for what may change")

// consistent notes a call's result, and reports whether each earlier call like it had the same.
func (r *Run) consistent(name string, args []cty.Value, result cty.Value) bool {
	call, knownCall := digest(cty.TupleVal([]cty.Value{cty.StringVal(name), cty.TupleVal(args)}))
	answer, knownAnswer := digest(result)
	if !knownCall || !knownAnswer {
		return true
	}
	first, _ := r.Answers.LoadOrStore(call, answer)
	return first == answer
}

func digest(v cty.Value) (sum [sha256.Size]byte, known bool) {
	if v, _ = v.UnmarkDeep(); !v.IsWhollyKnown() {
		return sum, false
	}
	encoded, err := ctymsgpack.Marshal(v, cty.DynamicPseudoType)
	return sha256.Sum256(encoded), err == nil
}
