package value

import (
	"encoding/json"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"
)

// unified returns the elements of a JSON array as cty reads them from a list of dynamic values. It panics on two types.
func unified(text []byte) (cty.Value, error) {
	list, err := ParseUntypedJSON(text)
	if err != nil {
		return cty.NilVal, err
	}
	cells := make([]*Value, list.Len())
	for i := range cells {
		cells[i] = &list.Elems()[i]
	}
	if _, err := Unify(cells); err != nil {
		return cty.NilVal, err
	}
	data, err := EncodeMsgpack(list, &Type{Kind: List, Elem: DynamicType})
	if err != nil {
		return cty.NilVal, err
	}
	return ctymsgpack.Unmarshal(data, cty.List(cty.DynamicPseudoType))
}

func TestUnifyFindsTheNarrowestType(t *testing.T) {
	for text, want := range map[string]string{
		`[1, null]`:                    `"number"`,
		`[1, true, "a"]`:               `"string"`,
		`[null, null]`:                 `"dynamic"`,
		`[[1, "a"], [2, null]]`:        `["tuple",["number","string"]]`,
		`[[1], [], [2, 3]]`:            `["list","number"]`,
		`[{"a": 1}, {"a": null}]`:      `["object",{"a":"number"}]`,
		`[{"a": [1]}, {"b": ["x"]}]`:   `["map",["tuple",["string"]]]`,
		`[1, true]`:                    "no type holds both a bool and a number",
		`[{"a": "x"}, {"a": {"b":1}}]`: "no type holds both a string and a map",
	} {
		var got string
		if list, err := unified([]byte(text)); err != nil {
			got = err.Error()
		} else {
			notation, _ := list.Type().ElementType().MarshalJSON()
			got = string(notation)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestValuesOfOneDepthAlwaysUnify(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		elems := rapid.SampledFrom([]any{nil, 1, "a"})
		for _, isMap := range rapid.SliceOfN(rapid.Bool(), 0, 3).Draw(t, "levels") {
			level := rapid.SliceOfN(elems, 0, 2).AsAny()
			if isMap {
				level = rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c"}), elems, 0, 2).AsAny()
			}
			elems = rapid.OneOf(level, level, rapid.Just[any](nil))
		}
		drawn := rapid.SliceOfN(elems, 1, 4).Draw(t, "elements")
		text, _ := json.Marshal(drawn)
		if list, err := unified(text); err != nil || list.LengthInt() != len(drawn) {
			t.Fatalf("%s: got %#v, %v", text, list, err)
		}
	})
}
