package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

func numberFunctions() library {
	return library{
		"abs":      stdlib.AbsoluteFunc,
		"ceil":     stdlib.CeilFunc,
		"floor":    stdlib.FloorFunc,
		"log":      stdlib.LogFunc,
		"max":      stdlib.MaxFunc,
		"min":      stdlib.MinFunc,
		"parseint": checked(stdlib.ParseIntFunc, checkDigits),
		"pow":      stdlib.PowFunc,
		"signum":   define(cty.Number, signum, number("num")),
		"sum":      define(cty.Number, sum, dynamic("list", 0)),
	}
}

func checkDigits(args []cty.Value) error {
	if ctyvalue.IsPlain(args[0], cty.String) && len(args[0].AsString()) > maxExponent {
		return refuse(0, "has more than the limit of %d digits", maxExponent)
	}
	return nil
}

func signum(args []cty.Value) (cty.Value, error) {
	if _, ok := whole(args[0]); !ok {
		return cty.NilVal, refuse(wholeCall, "the number must be whole and fit in 64 bits")
	}
	return stdlib.Signum(args[0])
}

func sum(args []cty.Value) (cty.Value, error) {
	switch list := args[0]; {
	case !ctyvalue.IsSequence(list.Type()):
		return cty.NilVal, refuse(0, "must be a list, a set or a tuple, not a %s", list.Type().FriendlyName())
	case list.LengthInt() == 0:
		return cty.NilVal, refuse(0, "must not be empty")
	case !list.IsWhollyKnown():
		return cty.UnknownVal(cty.Number), nil
	}
	var total cty.Value
	for i, element := range args[0].AsValueSlice() {
		term, err := convert.Convert(element, cty.Number)
		if err != nil || term.IsNull() {
			return cty.NilVal, refuse(0, "element %d is not a number", i)
		}
		if err := checkNumbers(term, 0); err != nil {
			return cty.NilVal, err
		}
		if i == 0 {
			total = term
			continue
		}
		if a, b := total.AsBigFloat(), term.AsBigFloat(); a.IsInf() && b.IsInf() && a.Sign() != b.Sign() {
			return cty.NilVal, refuse(wholeCall, "opposite infinities have no sum")
		}
		total = total.Add(term)
	}
	return total, nil
}
