package value

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// nested puts the faults at a path.
const nested = `["object", {"rules": ["list", ["map", ` + pair + `]]}]`

// fault is a message and its error. Where it holds the word "secret", the error must not.
type fault struct{ name, notation, message, path, complaint string }

const msgpackRule = "\x81\xa5rules\x92\x80\x81\xa1k"

var msgpackFaults = []fault{
	{"nothing", number, "", "", "unexpected EOF"},
	{"more after the value", number, "\x01\x02", "", "more data follows"},
	{"a wrong type", nested, msgpackRule + "\x82\xa1a\x01\xa1b\x01", `rules[1]["k"].b`, "expected a value of type string"},
	{"not a number", nested, msgpackRule + "\x82\xa1a\xa6secret\xa1b\xc0", `rules[1]["k"].a`, "not a decimal number"},
	{"NaN", nested, msgpackRule + "\x82\xa1a\xca\x7f\xc0\x00\x00\xa1b\xc0", `rules[1]["k"].a`, "not a decimal number"},
	{"invalid UTF-8", nested, msgpackRule + "\x82\xa1a\x01\xa1b\xa7secret\xff", `rules[1]["k"].b`, "not valid UTF-8"},
	{"a missing attribute", nested, msgpackRule + "\x81\xa1a\x01", `rules[1]["k"].b`, "missing"},
	{"an extra attribute", nested, msgpackRule + "\x83\xa1a\x01\xa1b\xc0\xa1c\x01", `rules[1]["k"]`, `no attribute "c"`},
	{"an attribute twice", nested, msgpackRule + "\x82\xa1a\x01\xa1a\x01", `rules[1]["k"].a`, "twice"},
	{"a cut string", nested, msgpackRule + "\x82\xa1a\x01\xa1b\xa9secret", `rules[1]["k"].b`, "unexpected EOF"},
	{"keys that are equal in normal form", numberMap, "\x82\xa2\u00e9\x01\xa3e\u0301\x02", "", "twice"},
	{"a null key", numberMap, "\x81\xc0\x01", "", "found null"},
	{"a map for a list", numberList, "\x80", "", "expected a value of type list"},
	{"a short tuple", `["tuple", ["bool", "bool"]]`, "\x91\xc3", "", "tuple of 2 elements, found 1"},
	{"a bare dynamic value", dynamic, "\xa6secret", "", "expected a dynamic value"},
	{"an unheard-of type", dynamic, "\x92\xc4\x08\"secret\"\x01", "", "type of the dynamic value is malformed"},
	{"a name that a dynamic type lacks", dynamic, "\x92\xc4\x0d[\"object\",{}]\x81\xa6secret\x01", "", "its type lacks"},
}

const jsonRule = `{"rules": [{}, {"k": %s}]}`

var jsonFaults = []fault{
	{"nothing", number, "", "", "malformed at byte 0"},
	{"bad syntax", pair, `{"b": secret}`, "", "malformed at byte 7"},
	{"cut short", pair, `{"b": "secret`, "", "malformed at byte 13"},
	{"more after the value", number, "1 2", "", "malformed at byte 3"},
	{"not a number", nested, fmt.Sprintf(jsonRule, `{"a": "secret"}`), `rules[1]["k"].a`, "not a decimal number"},
	{"an array for a string", nested, fmt.Sprintf(jsonRule, `{"b": ["secret"]}`), `rules[1]["k"].b`, "expected a value of type string, found an array"},
	{"an object for a number", nested, fmt.Sprintf(jsonRule, `{"a": {}}`), `rules[1]["k"].a`, "expected a value of type number, found an object"},
	{"a string for an object", nested, fmt.Sprintf(jsonRule, `"secret"`), `rules[1]["k"]`, "expected a value of type object, found a string"},
	{"invalid UTF-8", nested, fmt.Sprintf(jsonRule, "{\"b\": \"secret\xff\"}"), `rules[1]["k"].b`, "not valid UTF-8"},
	{"an attribute twice", nested, fmt.Sprintf(jsonRule, `{"a": 1, "a": 2}`), `rules[1]["k"].a`, "twice"},
	{"a key twice", numberMap, `{"secret": 1, "secret": 2}`, "", "twice"},
	{"a long tuple", `["tuple", ["bool"]]`, `[true, true]`, "", "tuple of 1 elements"},
	{"a short tuple", `["tuple", ["bool"]]`, `[]`, "", "tuple of 1 elements"},
	{"a bare dynamic value", dynamic, `"secret"`, "", "expected a dynamic value"},
	{"a dynamic value with no type", dynamic, `{"value": "secret"}`, "", "expected a dynamic value"},
	{"a dynamic value of another type", dynamic, `{"value": [true, "secret"], "type": ["list", "bool"]}`, "[1]", "expected a value of type bool"},
}

func (c codec) runFaults(t *testing.T, faults []fault) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			_, err := c.decode([]byte(f.message), typeOf(t, f.notation))
			var path Path
			if located, ok := errors.AsType[*Error](err); ok {
				path = located.Path
			}
			if text := fmt.Sprint(err); path.String() != f.path || !strings.Contains(text, f.complaint) || strings.Contains(text, "secret") {
				t.Errorf("got %q at %q, want %q at %q", text, path, f.complaint, f.path)
			}
		})
	}
}

func TestMalformedMsgpack(t *testing.T) { msgpackCodec.runFaults(t, msgpackFaults) }
func TestMalformedJSON(t *testing.T)    { jsonCodec.runFaults(t, jsonFaults) }

func TestEveryCutMessageIsRefused(t *testing.T) {
	for _, e := range msgpackExamples {
		for end := range len(e.message) {
			if v, err := DecodeMsgpack([]byte(e.message[:end]), typeOf(t, e.notation)); err == nil {
				t.Errorf("%s: the first %d bytes read as %s", e.name, end, describe(v))
			}
		}
	}
}

func listsOfDepth(depth int) *Type {
	if depth == 0 {
		return NumberType
	}
	return &Type{Kind: List, Elem: listsOfDepth(depth - 1)}
}

func TestLimitsAdmitWhatIsWithinThem(t *testing.T) {
	deepest := listsOfDepth(MaxDepth)
	fromMsgpack := must(DecodeMsgpack([]byte(strings.Repeat("\x91", MaxDepth)+"\x01"), deepest))(t)
	fromJSON := must(DecodeJSON([]byte(strings.Repeat("[", MaxDepth)+"1"+strings.Repeat("]", MaxDepth)), deepest))(t)
	if !fromMsgpack.Identical(fromJSON) {
		t.Error("the two forms of the deepest value differ")
	}
	for _, text := range []string{fmt.Sprint("1e", maxDigits-1), fmt.Sprint("-1e-", maxDigits)} {
		msgpackCodec.roundTrip(t, must(ParseNumber(text))(t), NumberType)
	}
}

// Memory stands in for time here, since it can be counted exactly.
func TestLimitsRefuseCheaply(t *testing.T) {
	const many = 1_000_000
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("a", i)
	}
	wide := &Type{Kind: List, Elem: ObjectType(names, slices.Repeat([]*Type{BoolType}, len(names)))}
	numbers := listsOfDepth(1)
	const small, wholeBudget = 1 << 20, 2 * maxValues * digitsPerValue

	for _, c := range []struct {
		name    string
		codec   codec
		t       *Type
		message string
		err     error
		memory  uint64 // beyond a few copies of the message
	}{
		{"a huge array", msgpackCodec, numbers, "\xdd\x7f\xff\xff\xff\x01", io.ErrUnexpectedEOF, small},
		{"a huge map", msgpackCodec, typeOf(t, numberMap), "\xdf\xff\xff\xff\xff\x01", io.ErrUnexpectedEOF, small},
		{"a huge string", msgpackCodec, StringType, "\xdb\xff\xff\xff\xffx", io.ErrUnexpectedEOF, small},
		{"a huge extension", msgpackCodec, StringType, "\xc9\xff\xff\xff\xff\x0cx", io.ErrUnexpectedEOF, small},
		{"arrays that all claim the same bytes", msgpackCodec, listsOfDepth(150), strings.Repeat("\xdc\x40\x00", 150) + strings.Repeat("\x01", 0x4000), io.ErrUnexpectedEOF, small},
		{"too many values", msgpackCodec, numbers, "\xdd\x00\x98\x96\x81" + strings.Repeat("\x01", maxValues+1), errTooLarge, small},
		{"too deep", msgpackCodec, listsOfDepth(MaxDepth + 1), strings.Repeat("\x91", MaxDepth+1) + "\x01", errTooDeep, small},
		{"dynamic in dynamic", msgpackCodec, DynamicType, strings.Repeat("\x92\xc4\x09\"dynamic\"", many), errTooDeep, small},
		{"a huge exponent", msgpackCodec, NumberType, "\xab1e999999999", errLongNumber, small},
		{"a huge negative exponent", jsonCodec, NumberType, "1e-99999", errLongNumber, small},
		{"one digit too many", jsonCodec, NumberType, strings.Repeat("1", maxDigits+1), errLongNumber, small},
		{"a million digits", jsonCodec, NumberType, strings.Repeat("1", many), errLongNumber, small},
		{"too deep JSON", jsonCodec, untyped, strings.Repeat("[", 5000) + strings.Repeat("]", 5000), errTooDeep, 2 * small},
		{"too deep a type", jsonCodec, DynamicType, `{"value":null,"type":` + strings.Repeat(`["list",`, 5000) + `"bool"` + strings.Repeat("]", 5000) + "}", errTooDeep, 2 * small},
		{"exponents that add up", jsonCodec, numbers, "[" + strings.Repeat("1e9999,", many) + "1]", errTooLarge, 2 * wholeBudget},
		{"empty objects that add up", jsonCodec, wide, "[" + strings.Repeat("{},", many) + "{}]", errTooLarge, wholeBudget},
	} {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := c.codec.decode([]byte(c.message), c.t)
			runtime.ReadMemStats(&after)
			if !errors.Is(err, c.err) {
				t.Errorf("got %v, want %v", err, c.err)
			}
			if used := after.TotalAlloc - before.TotalAlloc; used > c.memory+3*uint64(len(c.message)) {
				t.Errorf("used %d bytes on a message of %d", used, len(c.message))
			}
		})
	}
}
