package marks

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

func TestApply(t *testing.T) {
	a, secret := cty.StringVal("a"), cty.StringVal("a").Mark(Sensitive)
	object := func(v cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"k": v}) }
	mapOf := func(v cty.Value) cty.Value { return cty.MapVal(map[string]cty.Value{"k": v}) }
	list, set := cty.ListVal([]cty.Value{a}), cty.SetVal([]cty.Value{a})
	for name, c := range map[string]struct {
		v    cty.Value
		path cty.Path
		want cty.Value
	}{
		"whole value":        {a, nil, secret},
		"attribute of a map": {mapOf(a), cty.GetAttrPath("k"), mapOf(secret)},
		"key of an object":   {object(a), cty.IndexStringPath("k"), object(secret)},
		"into a set":         {set, cty.IndexPath(a), set.Mark(Sensitive)},
		"other marks stay":   {object(a).Mark(Ephemeral), cty.GetAttrPath("k"), object(secret).Mark(Ephemeral)},
		"missing attribute":  {object(a), cty.GetAttrPath("x"), object(a)},
		"missing element":    {list, cty.IndexIntPath(1), list},
		"into a string":      {a, cty.GetAttrPath("k"), a},
		"into null":          {cty.NullVal(list.Type()), cty.IndexIntPath(0), cty.NullVal(list.Type())},
		"into unknown":       {cty.DynamicVal, cty.IndexIntPath(0), cty.DynamicVal},
	} {
		if got := Apply(c.v, Sensitive, []cty.Path{c.path}); !got.RawEquals(c.want) {
			t.Errorf("%s: got %#v, want %#v", name, got, c.want)
		}
	}
}

func TestSplitRemovesEveryMarkAndReportsOne(t *testing.T) {
	refined := cty.UnknownVal(cty.List(cty.String)).Mark(Sensitive).RefineNotNull()
	v := cty.TupleVal([]cty.Value{cty.True.Mark(Ephemeral), refined})
	if Has(v, Sensitive) || !Contains(v, Sensitive) || Contains(v, Type) {
		t.Errorf("Has or Contains is wrong about %#v", v)
	}
	bare, paths := Split(v, Sensitive)
	if bare.ContainsMarked() || !slices.EqualFunc(paths, []cty.Path{cty.IndexIntPath(1)}, cty.Path.Equals) {
		t.Errorf("got %#v and %#v", bare, paths)
	}
}

func draw(t *rapid.T, depth int) cty.Value {
	v := rapid.SampledFrom([]cty.Value{cty.True, cty.DynamicVal, cty.NullVal(cty.String), cty.SetVal([]cty.Value{cty.Zero})}).Draw(t, "leaf")
	switch rapid.IntRange(0, min(depth, 1)*4).Draw(t, "kind") {
	case 1:
		v = cty.TupleVal([]cty.Value{draw(t, depth-1), draw(t, depth-1)})
	case 2:
		v = cty.ObjectVal(map[string]cty.Value{"a": draw(t, depth-1), "b": draw(t, depth-1)})
	case 3:
		v = cty.ListVal([]cty.Value{draw(t, depth-1)})
	case 4:
		v = cty.MapVal(map[string]cty.Value{"k": draw(t, depth-1)})
	}
	if rapid.Bool().Draw(t, "marked") {
		return v.Mark(Sensitive)
	}
	return v
}

func TestApplyUndoesSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := draw(t, 4)
		bare, paths := Split(v, Sensitive)
		if got := Apply(bare, Sensitive, paths); !got.RawEquals(v) {
			t.Fatalf("got %#v, want %#v", got, v)
		}
	})
}
