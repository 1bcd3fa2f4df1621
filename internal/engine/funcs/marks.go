package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/marks"
)

func markFunctions() library {
	return library{
		"ephemeralasnull": remarking(ephemeralAsNull),
		"issensitive":     nullable(cty.Bool, isSensitive, dynamic("value", anything)),
		"nonsensitive": remarking(func(v cty.Value) (cty.Value, error) {
			v, own := v.Unmark()
			if !v.IsKnown() {
				// Refining a marked unknown makes cty copy the marks inside it.
				v, _ = v.UnmarkDeep()
			}
			delete(own, marks.Sensitive)
			return v.WithMarks(own), nil
		}),
		"sensitive": remarking(func(v cty.Value) (cty.Value, error) { return v.Mark(marks.Sensitive), nil }),
	}
}

func remarking(change func(cty.Value) (cty.Value, error)) function.Function {
	return nullable(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
		return change(args[0])
	}, dynamic("value", anything))
}

func isSensitive(args []cty.Value) (cty.Value, error) {
	sensitive := marks.Has(args[0], marks.Sensitive)
	if !sensitive && !args[0].IsKnown() {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(sensitive), nil
}

func ephemeralAsNull(v cty.Value) (cty.Value, error) {
	return cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if !marks.Has(v, marks.Ephemeral) {
			return v, nil
		}
		others := v.Marks()
		delete(others, marks.Ephemeral)
		if !v.IsKnown() {
			return cty.UnknownVal(v.Type()).WithMarks(others), nil
		}
		return cty.NullVal(v.Type()).WithMarks(others), nil
	})
}
