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
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/conform"
	"github.com/plumb-tf/plumb/internal/engine/marks"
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

func TestCollectAgreesWithCty(t *testing.T) {
	collected := 0
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(nested(oddLeaf, 2), 1, 3).Draw(t, "kinds")
		elements := rapid.SliceOfN(rapid.SampledFrom(kinds), 2, 6).Draw(t, "elements")
		attributes := map[string]cty.Value{}
		for i, element := range elements {
			attributes[fmt.Sprint(i)] = element
		}
		element := rapid.SampledFrom([]cty.Type{cty.DynamicPseudoType, cty.String, cty.Bool, cty.List(cty.String)}).Draw(t, "element")
		for _, want := range []cty.Type{cty.List(element), cty.Set(element), cty.Map(element)} {
			v := cty.TupleVal(elements)
			if want.IsMapType() {
				v = cty.ObjectVal(attributes)
			}
			got, ok := conform.Collect(v, want)
			if !ok {
				continue
			}
			collected++
			if expected, err := convert.Convert(v, want); err != nil || showResult(got) != showResult(expected) {
				t.Fatalf("%#v to %#v:\n got %#v\nwant %#v, %v", v, want, got, expected, err)
			}
		}
	})
	if collected == 0 {
		t.Error("collect always declined")
	}
}

func TestDistinctAgreesWithCty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := listOf(cty.Number, rapid.SliceOf(rapid.Map(rapid.Int64Range(1e15, 1e15+9), cty.NumberIntVal)).Draw(t, "list"))
		if got, want := must(distinctFunc.Call([]cty.Value{list})), must(stdlib.Distinct(list)); !got.RawEquals(want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
