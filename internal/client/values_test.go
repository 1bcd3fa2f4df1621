package client

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

func dynamicValue(values fields) message {
	m := message{protocols[6]()[readResource].request.New()}
	m.fill(fields{"current_state": values})
	return m.child("current_state")
}

func TestDecodeRefusesWhatWouldKillTheProcess(t *testing.T) {
	for name, c := range map[string]struct {
		ty     cty.Type
		packed string
	}{
		"NaN":         {cty.Number, "\xcb\x7f\xf8\x00\x00\x00\x00\x00\x01"},
		"huge list":   {cty.List(cty.String), "\xdd\xff\xff\xff\xff"},
		"huge map":    {cty.Map(cty.String), "\xdf\x7f\xff\xff\xff"},
		"mixed types": {cty.List(cty.DynamicPseudoType), "\x92\x92\xc4\x06\"bool\"\xc3\x92\xc4\x08\"number\"\x01"},
		"deep":        {cty.DynamicPseudoType, strings.Repeat("\x92\xc4\x09\"dynamic\"", maxDepth+1) + "\xc0"},
	} {
		if v, err := decodeValue(dynamicValue(fields{"msgpack": []byte(c.packed)}), c.ty); err == nil {
			t.Errorf("%s gave %#v", name, v)
		}
	}
}

func TestDecodeGivesTheTypeOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := cty.ObjectVal(map[string]cty.Value{
			"list": cty.ListVal([]cty.Value{thing(rapid.String().Draw(t, "name")), cty.UnknownVal(noThing.Type()).RefineNotNull()}),
			"map":  cty.MapVal(map[string]cty.Value{"k": cty.NumberIntVal(rapid.Int64().Draw(t, "number"))}),
			"none": cty.SetValEmpty(cty.Bool),
		})
		encoded, err := encodeValue(v, v.Type())
		if got, decodeErr := decodeValue(dynamicValue(encoded), v.Type()); err != nil || decodeErr != nil || !got.RawEquals(v) {
			t.Fatalf("got %#v, %v, %v", got, err, decodeErr)
		}
		packed := encoded["msgpack"].([]byte)
		packed[rapid.IntRange(0, len(packed)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "damage")
		if got, err := decodeValue(dynamicValue(encoded), v.Type()); err == nil && !got.Type().Equals(v.Type()) {
			t.Fatalf("got %#v", got)
		}
	})
}
