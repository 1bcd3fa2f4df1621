package funcs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/memo"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

var (
	anyString = rapid.Map(rapid.String(), cty.StringVal)
	anyNumber = rapid.Map(rapid.Int64(), cty.NumberIntVal)
	plainLeaf = rapid.OneOf(anyString, anyNumber, rapid.SampledFrom([]cty.Value{cty.True, cty.NullVal(cty.DynamicPseudoType)}))
	secret    = cty.StringVal("hunter2").Mark(marks.Sensitive)
	oddLeaf   = rapid.SampledFrom([]cty.Value{
		cty.StringVal(""), cty.StringVal("a"), cty.StringVal("%d%s"), cty.StringVal("10.0.0.0/8"), cty.StringVal("/(/"), cty.StringVal("only.tpl"),
		cty.Zero, cty.NumberIntVal(1), cty.NumberIntVal(-1), cty.NumberFloatVal(0.5), cty.NumberIntVal(1 << 62), cty.PositiveInfinity, cty.True,
		cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String), cty.NullVal(cty.List(cty.String)),
		cty.DynamicVal, cty.UnknownVal(cty.String), cty.UnknownVal(cty.Map(cty.Number)), secret, secret,
		cty.SetVal([]cty.Value{cty.Zero, cty.UnknownVal(cty.Number)}), cty.ListVal([]cty.Value{secret}), cty.MapVal(map[string]cty.Value{"a": secret}),
	})
)

// nested draws tuples and objects of leaves.
func nested(leaf *rapid.Generator[cty.Value], depth int) *rapid.Generator[cty.Value] {
	if depth == 0 {
		return leaf
	}
	inner := nested(leaf, depth-1)
	return rapid.OneOf(leaf, leaf,
		rapid.Map(rapid.SliceOfN(inner, 0, 3), cty.TupleVal),
		rapid.Map(rapid.MapOfN(rapid.StringMatching(`[a-c]`), inner, 0, 3), cty.ObjectVal))
}

func with(scope *hcl.EvalContext, variables map[string]cty.Value) *hcl.EvalContext {
	child := scope.NewChild()
	child.Variables = variables
	return child
}

func TestDecodingUndoesEncoding(t *testing.T) {
	scope := newScope(Options{})
	readable := rapid.Map(rapid.StringMatching(`[ -~\n\té日😀]*`), cty.StringVal)
	for src, values := range map[string]*rapid.Generator[cty.Value]{
		`jsondecode(jsonencode(v))`:                                                         nested(plainLeaf, 3),
		`yamldecode(yamlencode([v]))[0]`:                                                    nested(rapid.OneOf(readable, anyNumber), 3),
		`base64decode(base64encode(v))`:                                                     anyString,
		`textdecodebase64(textencodebase64(v, "UTF-16BE"), "UTF-16BE")`:                     readable,
		`provider::terraform::decode_tfvars(provider::terraform::encode_tfvars({a = v})).a`: nested(rapid.OneOf(readable, anyNumber), 3),
		`parseint(format("%x", v), 16)`:                                                     anyNumber,
		`join(",", split(",", v))`:                                                          anyString,
	} {
		t.Run(src, rapid.MakeCheck(func(t *rapid.T) {
			v := values.Draw(t, "v")
			if got, diags := parse(src).Value(with(scope, map[string]cty.Value{"v": v})); !got.RawEquals(v) {
				t.Fatalf("got %#v, %v", got, diags)
			}
		}))
	}
}

func TestAnyArgumentsGiveAResultOrACleanError(t *testing.T) {
	scope := newScope(Options{BaseDir: workDir(t), Pure: true})
	values := nested(oddLeaf, 2)
	for _, name := range slices.Sorted(maps.Keys(scope.Functions)) {
		if strings.HasPrefix(name, "core::") || name == "nonsensitive" || name == "unknown" {
			continue
		}
		f := scope.Functions[name]
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			count := len(f.Params())
			if f.VarParam() != nil {
				count += rapid.IntRange(0, 3).Draw(t, "extra")
			}
			args := rapid.SliceOfN(values, count, count).Draw(t, "args")
			call := name + "("
			for i := range args {
				call += fmt.Sprintf("args[%d], ", i)
			}
			got, diags := parse(call + ")").Value(with(scope, map[string]cty.Value{"args": cty.TupleVal(args)}))
			shown := fmt.Sprint(diags.Errs()) + visible(got)
			if strings.Contains(shown, "hunter2") || strings.Contains(shown, "goroutine") || strings.Contains(shown, "runtime error") {
				t.Fatal(shown)
			}
		}))
	}
}

// visible is the text of v outside its sensitive parts.
func visible(v cty.Value) (text string) {
	_ = cty.Walk(v, func(path cty.Path, v cty.Value) (bool, error) {
		if text += fmt.Sprintf("%#v", path); ctyvalue.IsPlain(v, cty.String) {
			text += v.AsString()
		}
		return !v.IsMarked(), nil
	})
	return text
}

// sameOutcome fails unless a call gives what a plain function does with the same arguments.
func sameOutcome(t *rapid.T, scope *hcl.EvalContext, name string, plain function.Function, args ...cty.Value) {
	got, diags := parse(name + "(args...)").Value(with(scope, map[string]cty.Value{"args": cty.TupleVal(args)}))
	for range 50 { // whether two objects differ or only may differ depends on the order of a Go map
		want, err := plain.Call(args)
		if diags.HasErrors() == (err != nil) && (err != nil || showResult(got) == showResult(want)) {
			return
		}
	}
	want, err := plain.Call(args)
	t.Fatalf("%s(%#v):\n got %#v, %v\nwant %#v, %v", name, args, got, diags, want, err)
}

func TestLargeSearchesAgreeWithPlainOnes(t *testing.T) {
	scope, plain := newScope(Options{}), collectionFunctions()
	starting := rapid.Map(rapid.SampledFrom([]string{"a", "a-", "10.0."}), func(prefix string) cty.Value {
		return cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull(prefix).NewValue()
	})
	element := nested(rapid.OneOf(oddLeaf, starting), 1)
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(element, 1, 5).Draw(t, "kinds")
		tuple := cty.TupleVal(slices.Repeat(kinds, memo.Large))
		sequences := []cty.Value{tuple, tuple.Mark(marks.Ephemeral)}
		for _, ty := range []cty.Type{anyList, cty.Set(cty.DynamicPseudoType)} {
			if converted, err := conform.To(tuple, ty); err == nil {
				sequences = append(sequences, converted)
			}
		}
		for _, wanted := range append(rapid.SliceOfN(element, 3, 3).Draw(t, "others"), kinds[len(kinds)-1], cty.StringVal("a")) {
			sequence := rapid.SampledFrom(sequences).Draw(t, "sequence")
			sameOutcome(t, scope, "contains", plain["contains"], sequence, wanted)
			sameOutcome(t, scope, "index", plain["index"], sequence, wanted)
		}
	})
}

func TestManyArgumentsAgreeWithCty(t *testing.T) {
	scope := newScope(Options{})
	element := rapid.SampledFrom([]cty.Value{cty.StringVal("a"), cty.StringVal("1"), cty.NumberIntVal(1), cty.Zero, cty.True, secret, cty.UnknownVal(cty.String)})
	rapid.Check(t, func(t *rapid.T) {
		for i, plain := range []function.Function{stdlib.ConcatFunc, stdlib.SetUnionFunc, stdlib.SetIntersectionFunc} {
			name, ty := []string{"concat", "setunion", "setintersection"}[i], anyList
			if name != "concat" {
				ty = cty.Set(cty.DynamicPseudoType)
			}
			collection := rapid.Custom(func(t *rapid.T) cty.Value {
				if v, err := convert.Convert(cty.TupleVal(rapid.SliceOfN(element, 0, 3).Draw(t, "elements")), ty); err == nil {
					return v
				}
				return cty.UnknownVal(must(convert.Convert(cty.ListValEmpty(cty.String), ty)).Type())
			})
			sameOutcome(t, scope, name, plain, slices.Repeat(rapid.SliceOfN(collection, 3, 3).Draw(t, name), 11)...)
		}
	})
}

func TestDistinctAgreesWithCty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := listOf(cty.Number, rapid.SliceOf(rapid.Map(rapid.Int64Range(1e15, 1e15+9), cty.NumberIntVal)).Draw(t, "list"))
		if got, want := must(distinctFunc.Call([]cty.Value{list})), must(stdlib.Distinct(list)); !got.RawEquals(want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
