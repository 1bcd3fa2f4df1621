package value

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func typeOf(t fatal, notation string) *Type {
	var parsed cty.Type
	if err := parsed.UnmarshalJSON([]byte(notation)); err != nil {
		t.Fatalf("%s: %v", notation, err)
	}
	return typeFromCty(parsed)
}

// describe spells a value with its kinds.
func describe(v Value) string {
	if !v.IsPresent() {
		return v.Kind().String()
	}
	parts := []string{v.Text()}
	if !v.Kind().IsScalar() {
		parts = nil
	}
	for i, part := range v.Elems() {
		if parts = append(parts, describe(part)); v.Kind() == Map {
			parts[i] = v.Keys()[i] + "=" + parts[i]
		}
	}
	return v.Kind().String() + "(" + strings.Join(parts, " ") + ")"
}

// The types of the examples. An object declares its attributes in reverse: b, then a.
const (
	number     = `"number"`
	str        = `"string"`
	dynamic    = `"dynamic"`
	numberList = `["list", "number"]`
	numberSet  = `["set", "number"]`
	numberMap  = `["map", "number"]`
	pair       = `["object", {"a": "number", "b": "string"}]`
)

// wireExample is a message, what it reads as and, if that differs, how it is written back.
type wireExample struct{ name, notation, message, read, written string }

var msgpackExamples = []wireExample{
	{"null at any type", pair, "\xc0", "null", ""},
	{"int8", number, "\xd0\xff", "number(-1)", "\xff"},
	{"int16", number, "\xd1\x00\x01", "number(1)", "\x01"},
	{"int32", number, "\xd2\x00\x00\x00\x01", "number(1)", "\x01"},
	{"the least int64", number, "\xd3\x80\x00\x00\x00\x00\x00\x00\x00", "number(-9223372036854775808)", ""},
	{"uint8", number, "\xcc\xff", "number(255)", ""},
	{"uint16", number, "\xcd\x00\x01", "number(1)", "\x01"},
	{"uint32", number, "\xce\xff\xff\xff\xff", "number(4294967295)", ""},
	{"uint64 past int64", number, "\xcf\x80\x00\x00\x00\x00\x00\x00\x00", "number(9223372036854775808)", "\xb39223372036854775808"},
	{"a float32 is widened", number, "\xca\x3d\xcc\xcc\xcd", "number(0.10000000149011612)", "\xb30.10000000149011612"},
	{"a float64 has its shortest form", number, "\xcb\x3f\xb9\x99\x99\x99\x99\x99\x9a", "number(0.1)", "\xa30.1"},
	{"a whole float64 is exact", number, "\xcb\x44\xb5\x2d\x02\xc7\xe1\x4a\xf6", "number(99999999999999991611392)", "\xb799999999999999991611392"},
	{"negative zero", number, "\xcb\x80\x00\x00\x00\x00\x00\x00\x00", "number(0)", "\x00"},
	{"infinity", number, "\xcb\xff\xf0\x00\x00\x00\x00\x00\x00", "number(-Inf)", ""},
	{"a fraction as a string", number, "\xa30.1", "number(0.1)", ""},
	{"an exponent", number, "\xa41e30", "number(1" + strings.Repeat("0", 30) + ")", "\xbf1" + strings.Repeat("0", 30)},
	{"more digits than a float has", number, "\xb80.3333333333333333333333", "number(0.3333333333333333333333)", ""},
	{"str8", str, "\xd9\x01x", "string(x)", "\xa1x"},
	{"str16", str, "\xda\x00\x01x", "string(x)", "\xa1x"},
	{"str32", str, "\xdb\x00\x00\x00\x01x", "string(x)", "\xa1x"},
	{"one byte too long for a fixstr", str, "\xd9\x20" + strings.Repeat("x", 32), "string(" + strings.Repeat("x", 32) + ")", ""},
	{"array16", numberList, "\xdc\x00\x01\x07", "list(number(7))", "\x91\x07"},
	{"array32", numberList, "\xdd\x00\x00\x00\x01\x07", "list(number(7))", "\x91\x07"},
	{"map16", numberMap, "\xde\x00\x01\xa1k\x07", "map(k=number(7))", "\x81\xa1k\x07"},
	{"map32", numberMap, "\xdf\x00\x00\x00\x01\xa1k\x07", "map(k=number(7))", "\x81\xa1k\x07"},
	{"sorted attributes", pair, "\x82\xa1a\x01\xa1b\xc0", "object(null number(1))", "\x82\xa1b\xc0\xa1a\x01"},
	{"unsorted attributes", pair, "\x82\xa1b\xc0\xa1a\x01", "object(null number(1))", ""},
	{"unsorted keys", numberMap, "\x82\xa1l\x02\xa1k\x01", "map(k=number(1) l=number(2))", "\x82\xa1k\x01\xa1l\x02"},
	{"unknown", pair, "\xd4\x00\x00", "unknown", ""},
	{"any extension is unknown", number, "\xd4\x05\x01", "unknown", unknownOnWire},
	{"refinements are dropped", numberList, "\x92\xc7\x03\x0c\x81\x01\xc2\x07", "list(unknown number(7))", "\x92" + unknownOnWire + "\x07"},
	{"a set keeps its unknowns apart", numberSet, "\x92" + unknownOnWire + unknownOnWire, "set(unknown unknown)", ""},
	{"a set keeps duplicates", numberSet, "\x92\x01\x01", "set(number(1) number(1))", ""},
	{"a string is normalised", str, "\xa3e\u0301", "string(\u00e9)", "\xa2\u00e9"},
	{"a key is normalised", numberMap, "\x81\xa3e\u0301\x01", "map(\u00e9=number(1))", "\x81\xa2\u00e9\x01"},
	{"a dynamic value", dynamic, "\x92\xc4\x08\"number\"\x07", "number(7)", ""},
	{"a dynamic set stays one", dynamic, "\x92\xc4\x0e[\"set\",\"bool\"]\x91\xc3", "set(bool(true))", ""},
	{"a dynamic object has names", dynamic, "\x92\xc4\x17[\"object\",{\"a\":\"bool\"}]\x81\xa1a\xc2", "map(a=bool(false))", ""},
	{"which are normalised", dynamic, "\x92\xc4\x19[\"object\",{\"e\u0301\":\"bool\"}]\x81\xa2\u00e9\xc2", "map(\u00e9=bool(false))",
		"\x92\xc4\x18[\"object\",{\"\u00e9\":\"bool\"}]\x81\xa2\u00e9\xc2"},
	{"a typed null", dynamic, "\x92\xc4\x08\"string\"\xc0", "null", ""},
	{"a typed unknown", dynamic, "\x92\xc4\x08\"string\"" + unknownOnWire, "unknown", ""},
	{"a null of no type", dynamic, "\xc0", "null", ""},
	{"an unknown of no type", dynamic, unknownOnWire, "unknown", ""},
}

var jsonExamples = []wireExample{
	{"a missing attribute is null", pair, `{"a":1}`, "object(null number(1))", `{"a":1,"b":null}`},
	{"a removed attribute is skipped", pair, `{"old":[{"x":"]}\"\\"},1],"b":"x","z":2}`, "object(string(x) null)", `{"a":null,"b":"x"}`},
	{"any precision", number, `9007199254740993.000000000000000000001`, "number(9007199254740993.000000000000000000001)", ""},
	{"spacing", numberList, "\r\n[ 1.50 ,\t-0 , 1E2 ]\n", "list(number(1.5) number(0) number(100))", `[1.5,0,100]`},
	{"a set is an array", numberSet, `[2,1]`, "set(number(2) number(1))", ""},
	{"escapes and normal form", str, `"e\u0301\ud83d\ude00\n"`, "string(\u00e9\U0001f600\n)", "\"\u00e9\U0001f600\\n\""},
	{"scalars convert", pair, `{"a":"01","b":1.10}`, "object(string(1.10) number(1))", `{"a":1,"b":"1.10"}`},
	{"strings become bools", `["list", "bool"]`, `["true","0"]`, "list(bool(true) bool(false))", `[true,false]`},
	{"a dynamic value, as Terraform orders it", dynamic, `{"value":[1],"type":["set","number"]}`, "set(number(1))", `{"type":["set","number"],"value":[1]}`},
	{"a typed null", dynamic, `{"type":"string","value":null}`, "null", ""},
	{"a null of no type", dynamic, `null`, "null", ""},
}

func (c codec) runExamples(t *testing.T, examples []wireExample) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			ours := typeOf(t, e.notation)
			v := must(c.decode([]byte(e.message), ours))(t)
			if got := describe(v); got != e.read {
				t.Errorf("read %s, want %s", got, e.read)
			}
			if got, want := string(c.roundTrip(t, v, ours)), cmp.Or(e.written, e.message); got != want {
				t.Errorf("wrote %q, want %q", got, want)
			}
		})
	}
}

func TestMsgpackExamples(t *testing.T) { msgpackCodec.runExamples(t, msgpackExamples) }
func TestJSONExamples(t *testing.T)    { jsonCodec.runExamples(t, jsonExamples) }

func TestAFloatIsWhatItsAuthorWouldWrite(t *testing.T) {
	for want, got := range map[string]Value{
		"0.1": NewFloat(float64(float32(0.1)), 32), "0.3333333333333333": NewFloat(1.0/3, 64),
		"0": NewFloat(math.Copysign(0, -1), 64), "100000000000000000000000": NewFloat(1e23, 64),
	} {
		if got.Text() != want {
			t.Errorf("got %s, want %s", got.Text(), want)
		}
	}
}

func TestPowersOfTwoComeBackAsCtySentThem(t *testing.T) {
	for exponent := -1074; exponent < 1024; exponent += 3 {
		power := cty.NumberFloatVal(math.Ldexp(1, exponent))
		msgpackCodec.agree(t, must(msgpackCodec.ctyEncode(power, cty.Number))(t), cty.Number)
	}
}

func TestInfinityCannotBeStored(t *testing.T) {
	if stored, err := EncodeJSON(NewFloat(math.Inf(1), 64), NumberType); err == nil {
		t.Errorf("stored %s", stored)
	}
}

func TestUntypedJSONIsSentAsItsLiteralWouldBe(t *testing.T) {
	v := must(ParseUntypedJSON([]byte(`{"k": "lost", "l": [1, "x", null, {}], "k": true}`)))(t)
	got := must(msgpackCodec.ctyDecode(msgpackCodec.roundTrip(t, v, DynamicType), cty.DynamicPseudoType))(t)
	want := cty.ObjectVal(map[string]cty.Value{
		"k": cty.True,
		"l": cty.TupleVal([]cty.Value{cty.NumberIntVal(1), cty.StringVal("x"), cty.NullVal(cty.DynamicPseudoType), cty.EmptyObjectVal}),
	})
	if !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}

func TestADecodedValueOutlivesItsMessage(t *testing.T) {
	message := []byte("\xa1x")
	v := must(DecodeMsgpack(message, StringType))(t)
	written := must(EncodeMsgpack(v, StringType))(t)
	clear(message)
	must(EncodeMsgpack(NewString("y"), StringType))(t)
	if v.Text() != "x" || string(written) != "\xa1x" {
		t.Errorf("the value is now %q, and its encoding %q", v.Text(), written)
	}
}
