package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

var (
	anyList     = cty.List(cty.DynamicPseudoType)
	stringLists = cty.Map(cty.List(cty.String))
)

func collectionFunctions() library {
	return library{
		"alltrue":         quantifier(false),
		"anytrue":         quantifier(true),
		"chunklist":       stdlib.ChunklistFunc,
		"coalesce":        coalesceFunc,
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         stdlib.CompactFunc,
		"concat":          inBatches(stdlib.ConcatFunc),
		"contains":        containsFunc,
		"distinct":        distinctFunc,
		"element":         stdlib.ElementFunc,
		"flatten":         stdlib.FlattenFunc,
		"index":           define(cty.Number, index, dynamic("list", 0), dynamic("value", 0)),
		"keys":            stdlib.KeysFunc,
		"length":          lengthFunc,
		"list":            failing("it no longer exists; write tolist([ ... ]) instead"),
		"lookup":          lookupFunc,
		"map":             failing("it no longer exists; write tomap({ ... }) instead"),
		"matchkeys":       matchKeysFunc,
		"merge":           stdlib.MergeFunc,
		"one":             oneFunc,
		"range":           stdlib.RangeFunc,
		"reverse":         stdlib.ReverseListFunc,
		"setintersection": inBatches(stdlib.SetIntersectionFunc),
		"setproduct":      checked(passThrough(stdlib.SetProductFunc, setProduct), checkProduct),
		"setsubtract":     stdlib.SetSubtractFunc,
		"setunion":        inBatches(stdlib.SetUnionFunc),
		"slice":           stdlib.SliceFunc,
		"sort":            stdlib.SortFunc,
		"transpose":       define(stringLists, transpose, param("values", stringLists, 0)),
		"values":          stdlib.ValuesFunc,
		"zipmap":          stdlib.ZipmapFunc,
	}
}

// quantifier is anytrue or alltrue: one element equal to decisive settles the answer.
func quantifier(decisive bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, element := range args[0].Elements() {
			switch {
			case !element.IsKnown():
				result = cty.UnknownVal(cty.Bool)
				if !decisive {
					return result, nil
				}
			case element.RawEquals(cty.True) == decisive:
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	}, param("list", cty.List(cty.Bool), 0))
}

var coalesceFunc = function.New(&function.Spec{
	VarParam:     new(dynamic("vals", nulls|unknowns|untyped)),
	RefineResult: notNull,
	Type: func(args []cty.Value) (cty.Type, error) {
		if common := conform.Unify(conform.TypesOf(args)); common != cty.NilType {
			return common, nil
		}
		return cty.NilType, refuse(wholeCall, "it needs arguments that can all be converted to one type")
	},
	Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
		for _, arg := range args {
			v, err := conform.To(arg, ty)
			switch {
			case err != nil:
				return cty.NilVal, err
			case !v.IsKnown():
				return cty.UnknownVal(ty), nil
			case !v.IsNull() && (ty != cty.String || v.AsString() != ""):
				return v, nil
			}
		}
		return cty.NilVal, refuse(wholeCall, "every argument is null or an empty string")
	},
})

var lengthFunc = function.New(&function.Spec{
	Params:       []function.Parameter{dynamic("value", unknowns|untyped|marked)},
	Type:         function.StaticReturnType(cty.Number),
	RefineResult: notNull,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		v, own := args[0].Unmark()
		switch ty := v.Type(); {
		case ty == cty.DynamicPseudoType:
			return cty.UnknownVal(cty.Number).WithMarks(own), nil
		case ty == cty.String:
			return stdlib.Strlen(args[0])
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))).WithMarks(own), nil
		case ty.IsTupleType() || ty.IsCollectionType():
			return v.Length().WithMarks(own), nil
		}
		return cty.NilVal, refuse(wholeCall, "a %s has no length; give a string, a collection, a tuple or an object", v.Type().FriendlyName())
	},
})

var errNotOne = refuse(0, "must be a list, a set or a tuple with one element or none")

var oneFunc = function.New(&function.Spec{
	Params: []function.Parameter{dynamic("list", 0)},
	Type: func(args []cty.Value) (cty.Type, error) {
		switch ty := args[0].Type(); {
		case ty.IsListType() || ty.IsSetType():
			return ty.ElementType(), nil
		case !ty.IsTupleType() || ty.Length() > 1:
			return cty.NilType, errNotOne
		case ty.Length() == 1:
			return ty.TupleElementType(0), nil
		}
		return cty.DynamicPseudoType, nil
	},
	Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
		switch {
		case !args[0].Length().IsKnown():
			return cty.UnknownVal(ty), nil
		case args[0].LengthInt() == 0:
			return cty.NullVal(ty), nil
		case args[0].LengthInt() == 1:
			return args[0].AsValueSlice()[0], nil
		}
		return cty.NilVal, errNotOne
	},
})

// inBatches gives a function that combines lists or sets a few at a time. It would compare the types of
// every pair of them, and copy a set for each that it adds.
func inBatches(f function.Function) function.Function {
	const batch = 8
	return passThrough(f, func(args []cty.Value) (cty.Value, error) {
		if len(args) < memo.Large {
			return f.Call(args)
		}
		alike, ok := asOneType(args)
		if !ok {
			return f.Call(args)
		}
		for len(alike) > batch {
			var results []cty.Value
			for some := range slices.Chunk(alike, batch) {
				result, err := f.Call(some)
				if err != nil {
					return f.Call(args)
				}
				results = append(results, result)
			}
			alike = results
		}
		return f.Call(alike)
	})
}

// asOneType converts lists, or sets, to the type that they have in common.
func asOneType(args []cty.Value) (converted []cty.Value, ok bool) {
	types := conform.TypesOf(slices.DeleteFunc(slices.Clone(args), cty.SetValEmpty(cty.DynamicPseudoType).RawEquals))
	common := conform.Unify(types)
	if common == cty.NilType || !common.IsCollectionType() || common.IsMapType() {
		return nil, false
	}
	for _, arg := range args {
		v, err := conform.To(arg, common)
		if err != nil || !v.Type().Equals(common) || arg.Type().IsListType() != common.IsListType() || !arg.Type().IsCollectionType() {
			return nil, false
		}
		converted = append(converted, v)
	}
	return converted, true
}

// setProduct spares cty its slow search for the element type of a large tuple.
func setProduct(args []cty.Value) (cty.Value, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if !arg.Type().IsTupleType() || !conform.IsWide(arg.Type()) {
			continue
		}
		if list, err := conform.To(arg, anyList); err == nil {
			args[i] = list
		}
	}
	return stdlib.SetProductFunc.Call(args)
}

func checkProduct(args []cty.Value) error {
	combinations := 1.0
	for _, arg := range args {
		if !ctyvalue.IsPresent(arg) || !ctyvalue.IsSequence(arg.Type()) || arg.LengthInt() == 0 {
			return nil
		}
		combinations *= float64(arg.LengthInt())
	}
	if combinations > maxCombinations {
		return refuse(wholeCall, "the product would have more than the limit of %d combinations", maxCombinations)
	}
	return nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(stringLists), nil
	}
	owners := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() {
			return cty.NilVal, refuse(wholeCall, "the map must not hold a null list")
		}
		for _, element := range list.Elements() {
			if element.IsNull() {
				return cty.NilVal, refuse(wholeCall, "the lists must not hold a null string")
			}
			owners[element.AsString()] = append(owners[element.AsString()], key)
		}
	}
	if len(owners) == 0 {
		return cty.MapValEmpty(stringLists.ElementType()), nil
	}
	lists := make(map[string]cty.Value, len(owners))
	for element, keys := range owners {
		lists[element] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}
