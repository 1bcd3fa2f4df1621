package validate

import (
	"context"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/erased"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Input decodes a value for the author, as a t. It fails for a null that t cannot show.
func Input(n *attrtree.Node, t reflect.Type, v value.Value) (decoded any, ok bool) {
	decoded, err := n.As(t, v)
	return decoded, err == nil && (!v.IsNull() || n.CanShowNull(t))
}

// Custom adds the author's check, which has a parameter for each input. It is skipped if one of them cannot be decoded.
func Custom(s *attrtree.Scope, description string, advice bool, run erased.Func, inputs []*attrtree.Node) {
	check := &attrtree.Check{
		Inputs:     inputs,
		Advice:     advice,
		Doc:        func() string { return attrtree.Sentence(attrtree.EscapeMarkdown(description)) },
		Decode:     func(i int, input value.Value) (any, bool) { return Input(inputs[i], run.Type().In(i), input) },
		RunDecoded: func(decoded []any) error { return run.Run(decoded...) },
	}
	check.Run = func(inputs []value.Value) error {
		return runDecoded(check, func(i int) (any, bool) { return check.Decode(i, inputs[i]) })
	}
	s.AddCheck(check)
}

// Inspecting adds a check of n's value, to which the author's function is given a pointer, and a
// context through which it can ask what is configured.
func Inspecting(s *attrtree.Scope, n *attrtree.Node, description string, run erased.Func) {
	t := run.Type().In(1).Elem()
	s.AddCheck(&attrtree.Check{
		Inputs: []*attrtree.Node{n},
		Doc:    func() string { return attrtree.Sentence(attrtree.EscapeMarkdown(description)) },
		Decode: func(_ int, input value.Value) (any, bool) { return Input(n, t, input) },
		// A default is not configured, so there is nothing to hold it to at start-up.
		Run: func([]value.Value) error { return nil },
		Inspect: func(ctx context.Context, decoded any) error {
			pointer := reflect.New(t)
			if decoded != nil {
				pointer.Elem().Set(reflect.ValueOf(decoded))
			}
			return run.Run(ctx, pointer.Interface())
		},
	})
}

func (v validator) inspect(at *cursor.Cursor, check *attrtree.Check) error {
	decoded, ok := v.decodings.get(check, 0, at.Planned())
	if !ok {
		return nil
	}
	return check.Inspect(call.With(context.Background(), &call.Call{Report: v.report, Root: at}), decoded)
}

func runDecoded(check *attrtree.Check, input func(i int) (any, bool)) error {
	decoded := make([]any, len(check.Inputs))
	for i := range decoded {
		var ok bool
		decoded[i], ok = input(i)
		if !ok {
			return nil
		}
	}
	return check.RunDecoded(decoded)
}

// decodings remembers the collection or object that each parameter was last given. A check on each
// of n elements that also reads a list of n would otherwise take quadratic time.
type decodings map[parameterID]decoding

type parameterID struct {
	check *attrtree.Check
	i     int
}

type decoding struct {
	of      *value.Value // the first part of what was decoded
	decoded any
	ok      bool
}

// get decodes input i of an author's check, if it is whole.
func (d decodings) get(check *attrtree.Check, i int, input value.Value) (any, bool) {
	var result decoding
	if input.Len() > 0 {
		result.of = &input.Elems()[0]
		if last := d[parameterID{check, i}]; last.of == result.of {
			return last.decoded, last.ok
		}
	}
	if isWhole(check.Inputs[i], input) {
		result.decoded, result.ok = check.Decode(i, input)
	}
	if result.of != nil {
		d[parameterID{check, i}] = result
	}
	return result.decoded, result.ok
}
