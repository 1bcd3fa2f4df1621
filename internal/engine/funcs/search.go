package funcs

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plumb-tf/plumb/internal/engine/conform"
)

// cty's contains can look for null, and Terraform's cannot.
var containsFunc = define(cty.Bool, stdlib.ContainsFunc.Call, dynamic("list", 0), dynamic("value", 0))

// A bag holds wholly known values of one type, and tests membership in constant time.
type bag map[int][]cty.Value

// hashOf mends cty's hash, which tells -0 from 0 although they are equal.
func hashOf(v cty.Value) int {
	if holdsNumbers(v.Type()) {
		v, _ = cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
			if v.Type() == cty.Number && !v.IsNull() && v.AsBigFloat().Sign() == 0 {
				return cty.Zero, nil
			}
			return v, nil
		})
	}
	return v.Hash()
}

func (b bag) has(v cty.Value) bool {
	return slices.ContainsFunc(b[hashOf(v)], func(other cty.Value) bool { return v.Equals(other).True() })
}

func (b bag) add(v cty.Value) (added bool) {
	if b.has(v) {
		return false
	}
	b[hashOf(v)] = append(b[hashOf(v)], v)
	return true
}

// cty's distinct compares every pair.
var distinctFunc = function.New(&function.Spec{
	Params:       []function.Parameter{param("list", anyList, 0)},
	Type:         typeOfFirst,
	RefineResult: notNull,
	Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(ty), nil
		}
		seen := bag{}
		return listOf(ty.ElementType(), slices.DeleteFunc(args[0].AsValueSlice(), func(v cty.Value) bool {
			return !seen.add(v)
		})), nil
	},
})

var errNotInList = refuse(wholeCall, "the list has no element with that value and type")

func index(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, refuse(wholeCall, "the first argument must be a list or a tuple")
	}
	for position, element := range args[0].Elements() {
		switch same := element.Equals(args[1]); {
		case !same.IsKnown():
			return cty.UnknownVal(cty.Number), nil
		case same.True():
			return position, nil
		}
	}
	return cty.NilVal, errNotInList
}

var matchKeysFunc = function.New(&function.Spec{
	Params:       []function.Parameter{param("values", anyList, 0), param("keys", anyList, 0), param("searchset", anyList, 0)},
	RefineResult: notNull,
	Type: func(args []cty.Value) (cty.Type, error) {
		if commonType(args[1], args[2]) == cty.NilType {
			return cty.NilType, refuse(wholeCall, "keys and searchset must hold the same type")
		}
		return args[0].Type(), nil
	},
	Impl: matchKeys,
})

func commonType(a, b cty.Value) cty.Type {
	return conform.Unify([]cty.Type{a.Type(), b.Type()})
}

func matchKeys(args []cty.Value, ty cty.Type) (cty.Value, error) {
	if values, keys := args[0].LengthInt(), args[1].LengthInt(); values != keys {
		return cty.NilVal, fmt.Errorf("there are %d values and %d keys, and each value needs one key", values, keys)
	}
	if args[2].LengthInt() == 0 {
		return cty.ListValEmpty(ty.ElementType()), nil
	}
	if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
		return cty.UnknownVal(ty), nil
	}
	common := commonType(args[1], args[2])
	keys, err := conform.To(args[1], common)
	if err != nil {
		return cty.NilVal, err
	}
	search, err := conform.To(args[2], common)
	if err != nil {
		return cty.NilVal, err
	}
	// Terraform searches in order, and matches nothing if it meets an unknown before it finds a key.
	wanted, complete := bag{}, true
	for _, key := range search.Elements() {
		if complete = key.IsWhollyKnown(); !complete {
			break
		}
		wanted.add(key)
	}
	var matched []cty.Value
	for position, key := range keys.Elements() {
		if wanted.has(key) {
			matched = append(matched, args[0].Index(position))
		} else if !complete {
			return cty.ListValEmpty(ty.ElementType()), nil
		}
	}
	return listOf(ty.ElementType(), matched), nil
}
