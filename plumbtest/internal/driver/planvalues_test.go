package driver

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

func drawType(t *rapid.T, depth int) cty.Type {
	types := []cty.Type{cty.String, cty.Number, cty.Bool}
	if depth > 0 {
		inner := drawType(t, depth-1)
		types = append(types, cty.List(inner), cty.Map(inner), cty.Tuple([]cty.Type{cty.Bool, inner}), cty.Object(map[string]cty.Type{"a": inner, "b": cty.Set(cty.String)}))
	}
	return rapid.SampledFrom(types).Draw(t, "type")
}

func drawValue(t *rapid.T, ty cty.Type) cty.Value {
	switch choice := rapid.IntRange(0, 7).Draw(t, "choice"); {
	case choice == 7:
		return cty.UnknownVal(ty)
	case choice == 6:
		return cty.NullVal(ty)
	case ty == cty.String:
		return cty.StringVal(rapid.StringN(0, 3, -1).Draw(t, "string"))
	case ty == cty.Number:
		return cty.NumberIntVal(rapid.Int64().Draw(t, "number"))
	case ty == cty.Bool:
		return cty.BoolVal(choice%2 == 0)
	case ty.IsTupleType():
		return cty.TupleVal([]cty.Value{drawValue(t, cty.Bool), drawValue(t, ty.TupleElementType(1))})
	case ty.IsObjectType():
		return cty.ObjectVal(map[string]cty.Value{"a": drawValue(t, ty.AttributeType("a")), "b": drawValue(t, ty.AttributeType("b"))})
	case ty.IsMapType() && choice == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"k": drawValue(t, ty.ElementType())})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{drawValue(t, cty.String), drawValue(t, cty.String)})
	case choice == 0:
		return cty.ListValEmpty(ty.ElementType())
	}
	return cty.ListVal([]cty.Value{drawValue(t, ty.ElementType()), drawValue(t, ty.ElementType())})
}

func TestValuesSurviveTheJSONPlan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		decode := func(text []byte) (document any) {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			if err := decoder.Decode(&document); err != nil {
				t.Fatal(err)
			}
			return document
		}
		want := drawValue(t, drawType(t, 3))
		written := tree.New(want, nil)
		if got := convertValue(decode(written.AppendJSON(nil)), decode(written.AppendUnknown(nil)), want.Type()); !got.RawEquals(want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
	})
}
