package funcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// A shortcut answers a call without walking its arguments, or declines. Configurations call
// these functions once for each instance, on a collection with an element for each instance.
type shortcut func(c Call) (result cty.Value, ok bool)

var shortcuts = map[string]shortcut{
	"length":  quickLength,
	"element": quickElement,
	"lookup":  quickLookup,
}

// callerFor chooses how the named function runs.
func callerFor(name string, f function.Function, options Options) caller {
	run := func(f function.Function, c Call) (cty.Value, error) {
		return budget.Of(c.scope).Call(c.Args, forecastFor(name, c.Args), func() (cty.Value, error) {
			for i, arg := range c.Args {
				if err := checkNumbers(arg, i); err != nil {
					return cty.NilVal, err
				}
			}
			return f.Call(c.Args)
		})
	}
	quick := shortcuts[name]
	choose := func(c Call) (cty.Value, error) {
		if quick != nil {
			if result, ok := quick(c); ok {
				return result, nil
			}
		}
		switch {
		case strings.HasPrefix(name, "template"):
			t := templates{directory(options.BaseDir), c}
			if name == "templatefile" && !c.Args[1].IsKnown() {
				t.preview()
			}
			return run(t.functions()[name], c)
		case strings.HasPrefix(name, "file"):
			result, err := run(f, c)
			return result, cmp.Or(c.noteRead(name, len(c.Args), true, result, err), err)
		case isLargeSearch(name, c):
			return searchLarge(name, c)
		case isWorthRemembering(c): // each function that takes a collection depends on nothing but its arguments
			subjects := make([]any, len(c.Args))
			for i, arg := range c.Args {
				subjects[i] = arg
			}
			return memo.Do("call "+name, func() (cty.Value, error) { return run(f, c) }, subjects...)
		}
		return run(f, c)
	}
	return func(c Call) (cty.Value, error) {
		result, err := choose(c)
		if err != nil {
			return cty.NilVal, presentable(err, c.Args)
		}
		return result, nil
	}
}

func isWorthRemembering(c Call) bool {
	return len(c.Args) < memo.Large && !slices.Contains(c.written, nil) &&
		slices.ContainsFunc(c.Args, func(arg cty.Value) bool { return ctyvalue.IsSequence(arg.Type()) || ctyvalue.IsMapping(arg.Type()) })
}

func isLargeSearch(name string, c Call) bool {
	if name != "contains" && name != "index" {
		return false
	}
	sequence, _ := c.Args[0].Unmark()
	ty := sequence.Type()
	return conform.IsLarge(sequence) && (ty.IsListType() || ty.IsTupleType() || ty.IsSetType() && name == "contains") && !c.Args[1].IsNull()
}

func quickLength(c Call) (cty.Value, bool) {
	collection, own := c.Args[0].Unmark()
	if !collection.IsKnown() || !collection.CanIterateElements() {
		return cty.NilVal, false
	}
	if collection.Type().IsSetType() {
		length, _ := memo.Do("size of set", func() (cty.Value, error) {
			budget.Of(c.scope).Spend(int64(collection.LengthInt()), 0)
			return collection.Length(), nil
		}, collection)
		return length.WithMarks(own), length.IsKnown()
	}
	return cty.NumberIntVal(int64(collection.LengthInt())).WithMarks(own), true
}

func quickElement(c Call) (cty.Value, bool) {
	list, own := c.Args[0].Unmark()
	position, positionMarks := c.Args[1].Unmark()
	if ty := list.Type(); !ty.IsListType() && !ty.IsTupleType() || !list.IsKnown() || !position.IsKnown() {
		return cty.NilVal, false
	}
	i, ok := whole(position)
	if !ok || i < 0 || list.LengthInt() == 0 {
		return cty.NilVal, false
	}
	return list.Index(cty.NumberIntVal(int64(i%list.LengthInt()))).WithMarks(own, positionMarks), true
}

func quickLookup(c Call) (cty.Value, bool) {
	if len(c.Args) > 3 || !ctyvalue.IsMapping(c.Args[0].Type()) || !c.Args[0].IsKnown() || !c.Args[1].IsKnown() {
		return cty.NilVal, false
	}
	ty, err := lookupType(c.Args)
	if err != nil {
		return cty.NilVal, false
	}
	result, err := lookup(c.Args, ty)
	return result, err == nil
}
