package conform

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/memo"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func parse(src string) hclsyntax.Expression {
	e, diags := hclsyntax.ParseExpression([]byte(src), "test", hcl.InitialPos)
	if diags.HasErrors() {
		panic(diags)
	}
	return e
}

// constraint draws the text of a type.
func constraint(t *rapid.T, depth int) string {
	forms := []string{"string", "string", "number", "bool", "any"}
	if depth > 0 {
		forms = []string{"string", "any", "list(%s)", "set(%s)", "map(%s)", "tuple([%s, %s])", "object({a = %s})", "object({a = %s, b = optional(%s)})",
			`object({a = optional(%s), b = optional(string, "b")})`, `object({a = %s, b = optional(object({a = optional(number, 7)}), {})})`}
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	var parts []any
	for _, c := range form {
		if c == '%' {
			parts = append(parts, constraint(t, depth-1))
		}
	}
	return fmt.Sprintf(form, parts...)
}

func anyType(t *rapid.T) (cty.Type, *typeexpr.Defaults) {
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(parse(constraint(t, 3)))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty, defaults
}

var leaves = []cty.Value{
	cty.StringVal("1"), cty.StringVal("x"), cty.NumberIntVal(2), cty.True, cty.NullVal(cty.DynamicPseudoType), cty.DynamicVal,
	cty.UnknownVal(cty.String).RefineNotNull(), cty.EmptyTupleVal, cty.EmptyObjectVal,
	cty.ListValEmpty(cty.DynamicPseudoType), cty.SetValEmpty(cty.DynamicPseudoType), cty.MapValEmpty(cty.DynamicPseudoType),
}

// near draws a value that is much like the type, as most random values convert to nothing.
func near(t *rapid.T, ty cty.Type, mayBeLarge bool) cty.Value {
	v := shaped(t, ty, mayBeLarge)
	switch rapid.IntRange(0, 29).Draw(t, "oddity") {
	case 11:
		return cty.NullVal(v.Type())
	case 12:
		return cty.UnknownVal(v.Type())
	case 13:
		return v.Mark("secret")
	case 14:
		return cty.NullVal(v.Type()).Mark("secret")
	case 15:
		return rapid.SampledFrom(leaves).Draw(t, "misfit")
	case 16, 17:
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return v
}

func shaped(t *rapid.T, ty cty.Type, mayBeLarge bool) cty.Value {
	var elements []cty.Value
	named := map[string]cty.Value{}
	switch {
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			elements = append(elements, near(t, element, mayBeLarge))
		}
		return cty.TupleVal(elements)
	case ty.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			if !ty.AttributeOptional(name) || rapid.Bool().Draw(t, "given") {
				named[name] = near(t, ty.AttributeType(name), mayBeLarge)
			}
		}
		return cty.ObjectVal(named)
	case ty == cty.DynamicPseudoType:
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	case !ty.IsCollectionType():
		return rapid.SampledFrom(leaves[:4]).Draw(t, "primitive")
	}
	for range rapid.IntRange(0, 3).Draw(t, "kinds") {
		elements = append(elements, near(t, ty.ElementType(), false))
	}
	if mayBeLarge && rapid.IntRange(0, 3).Draw(t, "large") == 3 {
		elements = slices.Repeat(elements, memo.Large)
	}
	for i, element := range elements {
		named[string(rune('a'+i))] = element
	}
	v, collection := cty.TupleVal(elements), rapid.SampledFrom([]func(cty.Type) cty.Type{cty.List, cty.Set}).Draw(t, "collection")
	if ty.IsMapType() {
		v, collection = cty.ObjectVal(named), cty.Map
	}
	if typed := attempt(func() (cty.Value, any) { return convert.Convert(v, collection(cty.DynamicPseudoType)) }); typed.ok() && rapid.Bool().Draw(t, "typed") {
		return typed.value
	}
	return v
}

type outcome struct {
	value    cty.Value
	failure  string
	panicked bool
}

func (o outcome) ok() bool { return o.failure == "" && !o.panicked }

// cty names whichever of several bad elements it meets first.
var namedElement = regexp.MustCompile(`element "(\\.|[^"])*"`)

func attempt(run func() (cty.Value, any)) (o outcome) {
	defer func() { o.panicked = recover() != nil }()
	v, failure := run()
	if err, is := failure.(cty.PathError); is {
		failure = fmt.Sprintf("%#v: %v", err.Path, err)
	}
	if failure != nil {
		o.failure = namedElement.ReplaceAllString(fmt.Sprint(failure), "some element")
	}
	o.value = v
	return o
}

// agree fails unless ours gives what theirs can. Some of cty's answers depend on the order of a Go map, and some are panics.
func agree(t *rapid.T, ours, theirs func() (cty.Value, any), subjects ...any) {
	got := attempt(ours)
	var want outcome
	for range 200 {
		want = attempt(theirs)
		if want.panicked || !got.panicked && got.failure == want.failure && (reflect.DeepEqual(got.value, want.value) || got.value.RawEquals(want.value)) {
			return
		}
	}
	t.Fatalf("%#v\n got %#v\nwant %#v", subjects, got, want)
}

// check runs a property ten times for each of rapid's cases, since each is quick.
func check(t *testing.T, property func(*rapid.T)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			property(t)
		}
	})
}

func TestConversionsAreCtys(t *testing.T) {
	check(t, func(t *rapid.T) {
		want, _ := anyType(t)
		v := near(t, want, true)
		if want.IsCollectionType() && rapid.Bool().Draw(t, "any") {
			want = collectionOf[kindOf(want)](cty.DynamicPseudoType)
		}
		for _, to := range []func(cty.Value, cty.Type) (cty.Value, error){To, Shared, Shared} {
			agree(t, func() (cty.Value, any) { return to(v, want) }, func() (cty.Value, any) { return convert.Convert(v, want) }, v, want)
		}
	})
}

func TestDefaultsAreHCLs(t *testing.T) {
	check(t, func(t *rapid.T) {
		ty, defaults := anyType(t)
		if v := near(t, ty, true); defaults != nil {
			agree(t, func() (cty.Value, any) { return WithDefaults(v, defaults), nil }, func() (cty.Value, any) { return defaults.Apply(v), nil }, v, ty)
		}
	})
}

func TestUnifiedTypesAreCtys(t *testing.T) {
	check(t, func(t *rapid.T) {
		ty, _ := anyType(t)
		types := TypesOf([]cty.Value{near(t, ty, true), near(t, ty, true), near(t, ty, true)})
		agree(t, func() (cty.Value, any) { return cty.NilVal, fmt.Sprintf("%#v", Unify(types)) }, func() (cty.Value, any) {
			common, _ := convert.UnifyUnsafe(types)
			return cty.NilVal, fmt.Sprintf("%#v", common)
		}, types)
	})
}

func TestConditionalsAreHCLs(t *testing.T) {
	conditions := []cty.Value{cty.True, cty.False, cty.StringVal("true").Mark("test"), cty.UnknownVal(cty.Bool), cty.NullVal(cty.Bool), cty.Zero}
	expressions := []hclsyntax.Expression{parse("c ? a : b"), parse("c ? a : b"), parse("[c, missing][0] ? [a, missing][0] : [b, absent][0]")}
	describe := func(v cty.Value, diags hcl.Diagnostics) (cty.Value, any) {
		var text string
		for _, d := range diags {
			text += fmt.Sprintln(d, d.Context, d.Expression.Variables())
		}
		return v, text
	}
	check(t, func(t *rapid.T) {
		ty, _ := anyType(t)
		e := rapid.SampledFrom(expressions).Draw(t, "expression").(*hclsyntax.ConditionalExpr)
		ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"a": near(t, ty, true), "b": near(t, ty, true)}}
		for _, ctx.Variables["c"] = range conditions {
			agree(t, func() (cty.Value, any) { return describe(Conditional(e, ctx, func(cty.Type) {})) },
				func() (cty.Value, any) { return describe(e.Value(ctx)) }, ctx.Variables)
		}
	})
}
