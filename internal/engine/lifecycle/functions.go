package lifecycle

import (
	"cmp"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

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
		f, found := instance.Function(r.calls, name)
		switch {
		case !found:
		case provider == addr.Builtin: // its functions are the engine's own
			functions[name] = f
		default:
			functions[name] = r.guarded(provider.String()+"::"+name, f)
		}
	}
	return functions
}

// guarded returns a provider's function that must be pure, and whose errors do not quote a marked argument.
func (r *Run) guarded(name string, f function.Function) function.Function {
	return funcs.Provided(f, func(c funcs.Call) (cty.Value, error) {
		result, err := f.Call(c.Args)
		if err != nil {
			err = r.withoutSecrets(err, f, c.Args)
		}
		if r.Calls == nil {
			return result, err
		}
		return result, cmp.Or(r.Calls.Answer(name, c.Args, c.Ephemeral(), result, err), err)
	})
}

func (r *Run) withoutSecrets(err error, f function.Function, args []cty.Value) error {
	r.Secrets.Add(secretsOfCall(f, args)...)
	shown := errors.New(r.Secrets.Hide(err.Error()))
	if blamed, is := errors.AsType[function.ArgError](err); is {
		return function.NewArgError(blamed.Index, shown)
	}
	return shown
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
