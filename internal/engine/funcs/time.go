package funcs

import (
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func timeFunctions() library {
	return library{
		"formatdate": stdlib.FormatDateFunc,
		"timeadd":    stdlib.TimeAddFunc,
		"timecmp":    define(cty.Number, compareTimes, text("timestamp_a"), text("timestamp_b")),
	}
}

func clockFunctions(options Options) library {
	return library{
		"plantimestamp": nullable(cty.String, func([]cty.Value) (cty.Value, error) {
			if options.PlanTime.IsZero() {
				return cty.UnknownVal(cty.String), nil
			}
			return timestamp(options.PlanTime), nil
		}),
		"timestamp": impure(options, define(cty.String, func([]cty.Value) (cty.Value, error) {
			return timestamp(time.Now()), nil
		})),
	}
}

// impure holds back the result of f until apply.
func impure(options Options, f function.Function) function.Function {
	if options.Pure {
		return function.Unpredictable(f)
	}
	return f
}

func timestamp(t time.Time) cty.Value { return cty.StringVal(t.UTC().Format(time.RFC3339)) }

func compareTimes(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		if times[i], err = time.Parse(time.RFC3339, arg.AsString()); err != nil {
			return cty.NilVal, refuse(i, "must be an RFC 3339 timestamp, such as 2006-01-02T15:04:05Z")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
