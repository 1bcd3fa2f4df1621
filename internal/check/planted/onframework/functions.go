package onframework

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// pure is a function that returns a string. It sets no result if run returns nil.
type pure struct {
	name       string
	definition function.Definition
	run        func(context.Context, function.ArgumentsData) (any, *function.FuncError)
}

func (f pure) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f pure) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = f.definition
	resp.Definition.Return = function.StringReturn{}
}

func (f pure) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var result any
	if result, resp.Error = f.run(ctx, req.Arguments); result != nil && resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, result)
	}
}

func (fw) Functions(context.Context) (all []func() function.Function) {
	for name, planted := range map[string]func(sound bool) pure{
		"initial": initial, "join": join, "address": address, "label": label, "salt": salt, "stamp": stamp, "region": region, "size": size, "account": account,
	} {
		for _, sound := range []bool{false, true} {
			f := planted(sound)
			f.name = twinName(name, sound)
			all = append(all, func() function.Function { return f })
		}
	}
	return all
}

// unary returns a function of one parameter, which it decodes as T.
func unary[T any](parameter function.Parameter, run func(T) (any, *function.FuncError)) pure {
	return pure{definition: function.Definition{Parameters: []function.Parameter{parameter}}, run: func(ctx context.Context, arguments function.ArgumentsData) (any, *function.FuncError) {
		var argument T
		if err := arguments.Get(ctx, &argument); err != nil {
			return nil, err
		}
		return run(argument)
	}}
}

var text = function.StringParameter{Name: "text"}

// initial indexes a string that may be empty.
func initial(sound bool) pure {
	return unary(text, func(text string) (any, *function.FuncError) {
		if sound && text == "" {
			return nil, function.NewArgumentFuncError(0, "It is empty.")
		}
		return fmt.Sprintf("%q", text[0]), nil
	})
}

// join decodes variadic arguments that may be null into strings.
func join(sound bool) pure {
	f := unary(nil, func(parts []string) (any, *function.FuncError) { return strings.Join(parts, "/"), nil })
	if sound {
		f = unary(nil, func(parts []types.String) (any, *function.FuncError) { return fmt.Sprint(parts), nil })
	}
	f.definition = function.Definition{VariadicParameter: function.StringParameter{Name: "parts", AllowNullValue: true}}
	return f
}

type peer[Port any] struct {
	Port Port `tfsdk:"port"`
}

// address decodes an attribute of an element, which may be null, into a number. Its twin refuses the null.
func address(sound bool) pure {
	peers := function.ListParameter{Name: "peers", ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{"port": types.Int64Type}}}
	if !sound {
		return unary(peers, func(all []*peer[int64]) (any, *function.FuncError) { return fmt.Sprint(len(all)), nil })
	}
	return unary(peers, func(all []*peer[*int64]) (any, *function.FuncError) {
		for _, p := range all {
			if p == nil || p.Port == nil {
				return nil, function.NewArgumentFuncError(0, "A null is no peer, and no port.")
			}
		}
		return fmt.Sprint(len(all)), nil
	})
}

// label asks for unknowns, and cannot decode one. Its twin refuses them.
func label(sound bool) pure {
	maybe := function.StringParameter{Name: "text", AllowUnknownValues: true}
	if !sound {
		return unary(maybe, func(text string) (any, *function.FuncError) { return text, nil })
	}
	return unary(maybe, func(text types.String) (any, *function.FuncError) {
		if text.IsUnknown() {
			return nil, function.NewArgumentFuncError(0, "A label is needed for the plan.")
		}
		return text, nil
	})
}

// suffixed returns a function that appends something to its argument, unless it is sound.
func suffixed(sound bool, suffix func() string) pure {
	return unary(text, func(text string) (any, *function.FuncError) {
		if !sound {
			text += suffix()
		}
		return text, nil
	})
}

// salt is random.
func salt(sound bool) pure { return suffixed(sound, rand.Text) }

// stamp tells the time, to the second.
func stamp(sound bool) pure {
	return suffixed(sound, func() string { return time.Now().Format(time.RFC3339) })
}

// region sets no result for what it does not know. Its twin sets null.
func region(sound bool) pure {
	return unary(text, func(text string) (any, *function.FuncError) {
		switch {
		case text != "":
			return text, nil
		case sound:
			return types.StringNull(), nil
		}
		return nil, nil
	})
}

// account splits what has a prefix that only its example tells.
func account(sound bool) pure {
	return unary(text, func(text string) (any, *function.FuncError) {
		parts := strings.Split(text, "/")
		if parts[0] != "acct" || sound && len(parts) < 2 {
			return nil, function.NewArgumentFuncError(0, "It is no account.")
		}
		return parts[1], nil
	})
}

// size is correct. The fault is in mistyping.
func size(bool) pure { return suffixed(true, nil) }

// mistyping has size return a number. The framework lets no function do that by itself.
type mistyping struct{ tfprotov6.ProviderServer }

func (s mistyping) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	if req.Name != "size" {
		return s.ProviderServer.CallFunction(ctx, req)
	}
	result, err := tfprotov6.NewDynamicValue(tftypes.Number, tftypes.NewValue(tftypes.Number, 1))
	return &tfprotov6.CallFunctionResponse{Result: &result}, err
}
