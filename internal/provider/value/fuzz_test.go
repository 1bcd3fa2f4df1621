package value

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

var fuzzTypes = []string{dynamic, number, str, numberList, numberSet, numberMap, pair, nested, `["list", "bool"]`, `["tuple", ["dynamic", "bool"]]`}

func FuzzMsgpack(f *testing.F) { msgpackCodec.fuzz(f, msgpackExamples, msgpackFaults) }
func FuzzJSON(f *testing.F)    { jsonCodec.fuzz(f, jsonExamples, jsonFaults) }

func (c codec) fuzz(f *testing.F, examples []wireExample, faults []fault) {
	for _, e := range examples {
		f.Add(uint8(slices.Index(fuzzTypes, e.notation)), []byte(e.message))
	}
	for _, e := range faults {
		f.Add(uint8(slices.Index(fuzzTypes, e.notation)), []byte(e.message))
	}
	types := make([]cty.Type, len(fuzzTypes))
	for i, notation := range fuzzTypes {
		if err := types[i].UnmarshalJSON([]byte(notation)); err != nil {
			f.Fatal(err)
		}
	}
	for i, theirs := range types {
		messages := rapid.Custom(func(t *rapid.T) []byte { return must(c.ctyEncode(generator{t, true}.value(theirs), theirs))(t) })
		for seed := range 5 {
			f.Add(uint8(i), messages.Example(seed))
		}
	}
	boxed := &Type{Kind: List, Boxed: true, Elem: typeOf(f, `["object", {"a": "dynamic", "b": ["map", "number"]}]`)}

	f.Fuzz(func(t *testing.T, choice uint8, message []byte) {
		if v, err := c.decode(message, boxed); err == nil {
			c.roundTrip(t, v, boxed)
		}
		theirs := types[int(choice)%len(types)]
		ours := typeFromCty(theirs)
		v, err := c.decode(message, ours)
		if err != nil {
			c.checkRefusal(t, message, theirs, err)
			return
		}
		c.roundTrip(t, v, ours)
		if isQuickForCty(v) {
			if want, err := guarded(c.ctyDecode, message, theirs); err == nil && !holds(v, ours, want) {
				t.Fatalf("read %s, and cty %#v", describe(v), want)
			}
		}
	})
}

// isQuickForCty leaves out the numbers that cty takes seconds to compare.
func isQuickForCty(v Value) bool {
	return (v.Kind() != Number || len(v.Text()) < 400) && !slices.ContainsFunc(v.Elems(), func(part Value) bool { return !isQuickForCty(part) })
}

// checkRefusal fails if cty accepts the message, and would write just that. It is lax about much that it never writes.
func (c codec) checkRefusal(t *testing.T, message []byte, theirs cty.Type, refusal error) {
	// cty sets aside whatever length a message claims, expands any exponent, and writes invalid UTF-8.
	if slices.ContainsFunc(message, hasLongLength) || longExponent.Match(message) || errors.Is(refusal, errInvalidUTF8) {
		return
	}
	if v, err := guarded(c.ctyDecode, message, theirs); err == nil {
		if written, err := c.ctyEncode(v, theirs); err == nil && bytes.Equal(written, message) {
			t.Fatalf("refused what cty writes: %v", refusal)
		}
	}
}

var longExponent = regexp.MustCompile(`[eEpP][-+]?\d{3}`)

func hasLongLength(code byte) bool {
	return slices.Contains([]byte{msgpcode.Array32, msgpcode.Map32, msgpcode.Str32, msgpcode.Bin32, msgpcode.Ext32}, code)
}
