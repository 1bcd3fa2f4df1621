package value

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can override.
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

var (
	texts = rapid.OneOf(rapid.String(), rapid.StringN(30, 300, -1),
		rapid.SampledFrom([]string{"", "e\u0301", "\u00e9", "\u1112\u1161\u11ab", "\u212b", "a\"\\\n<\u2028", "null", "type", "value"}))
	decimals = rapid.StringMatching(`[-+]?[0-9]{1,40}(\.[0-9]{1,40})?([eE][-+]?[0-9]{1,2})?`)
)

type generator struct {
	*rapid.T
	storable bool // no unknown and no infinity
}

func (g generator) pick(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "choice") }

// ctyType draws a type. As in a schema, only an object or a tuple has dynamic parts.
func (g generator) ctyType(depth int, dynamic bool) cty.Type {
	if depth == 0 || g.pick(4) == 3 {
		simple := []cty.Type{cty.DynamicPseudoType, cty.Number, cty.String, cty.Bool}
		if !dynamic {
			simple = simple[1:]
		}
		return simple[g.pick(len(simple))]
	}
	switch g.pick(5) {
	case 0:
		attributes := map[string]cty.Type{}
		for range g.pick(5) {
			attributes[cty.NormalizeString(texts.Draw(g.T, "name"))] = g.ctyType(depth-1, dynamic)
		}
		return cty.Object(attributes)
	case 1:
		return cty.List(g.ctyType(depth-1, false))
	case 2:
		return cty.Set(g.ctyType(depth-1, false))
	case 3:
		return cty.Map(g.ctyType(depth-1, false))
	}
	parts := make([]cty.Type, g.pick(4))
	for i := range parts {
		parts[i] = g.ctyType(depth-1, dynamic)
	}
	return cty.Tuple(parts)
}

func (g generator) value(t cty.Type) cty.Value {
	switch choice := g.pick(12); {
	case choice == 9:
		return cty.NullVal(t)
	case choice == 10 && !g.storable:
		return g.unknown(t)
	case t == cty.DynamicPseudoType:
		return g.value(g.ctyType(2, true))
	case t == cty.Bool:
		return cty.BoolVal(g.pick(2) == 1)
	case t == cty.String:
		return cty.StringVal(texts.Draw(g.T, "text"))
	case t == cty.Number:
		return g.number()
	case t.IsObjectType():
		attributes := map[string]cty.Value{}
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			attributes[name] = g.value(t.AttributeType(name))
		}
		return cty.ObjectVal(attributes)
	case t.IsTupleType():
		var parts []cty.Value
		for _, part := range t.TupleElementTypes() {
			parts = append(parts, g.value(part))
		}
		return cty.TupleVal(parts)
	}
	return g.collection(t)
}

func (g generator) collection(t cty.Type) cty.Value {
	elems, entries := make([]cty.Value, g.pick(4)), map[string]cty.Value{}
	for i := range elems {
		if elems[i] = g.value(t.ElementType()); t.IsMapType() {
			entries[cty.NormalizeString(texts.Draw(g.T, "key"))] = elems[i]
		}
	}
	switch empty := len(elems) == 0; {
	case t.IsListType() && empty:
		return cty.ListValEmpty(t.ElementType())
	case t.IsListType():
		return cty.ListVal(elems)
	case t.IsSetType() && empty:
		return cty.SetValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetVal(elems)
	case empty:
		return cty.MapValEmpty(t.ElementType())
	}
	return cty.MapVal(entries)
}

func (g generator) unknown(t cty.Type) cty.Value {
	v := cty.UnknownVal(t)
	switch {
	case t == cty.DynamicPseudoType || g.pick(2) == 0:
		return v
	case t == cty.String:
		return v.Refine().StringPrefixFull(texts.Draw(g.T, "prefix")).NewValue()
	case t == cty.Number:
		return v.Refine().NumberRangeInclusive(cty.Zero, cty.MustParseNumberVal("10.1")).NewValue()
	case t.IsCollectionType():
		return v.Refine().CollectionLengthLowerBound(1).CollectionLengthUpperBound(300).NewValue()
	}
	return v.RefineNotNull()
}

func (g generator) number() cty.Value {
	switch choice := g.pick(5); {
	case choice == 0:
		return cty.MustParseNumberVal(decimals.Draw(g.T, "decimal"))
	case choice == 1:
		return cty.NumberFloatVal(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(g.T, "float"))
	case choice == 2:
		return cty.NumberUIntVal(rapid.Uint64().Draw(g.T, "unsigned"))
	case choice == 3 && !g.storable:
		return []cty.Value{cty.PositiveInfinity, cty.NegativeInfinity}[g.pick(2)]
	}
	return cty.NumberIntVal(rapid.Int64().Draw(g.T, "integer"))
}

// fatal is the part of a test that both testing and rapid have.
type fatal interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](result T, err error) func(fatal) T {
	return func(t fatal) T {
		if t.Helper(); err != nil {
			t.Fatalf("%v", err)
		}
		return result
	}
}

// roundTrip checks that v survives being written and read, and returns it as written.
func (c codec) roundTrip(t fatal, v Value, ours *Type) []byte {
	t.Helper()
	written := must(c.encode(v, ours))(t)
	again := must(c.decode(written, ours))(t)
	if rewritten := must(c.encode(again, ours))(t); !again.Identical(v) || string(rewritten) != string(written) {
		t.Fatalf("%q reads as another value, which is written %q", written, rewritten)
	}
	return written
}

// agree checks that a message of cty's means the same here, and the same to cty when it comes back.
func (c codec) agree(t fatal, message []byte, theirs cty.Type) Value {
	t.Helper()
	ours, want := typeFromCty(theirs), must(c.ctyDecode(message, theirs))(t)
	v := must(c.decode(message, ours))(t)
	if !holds(v, ours, want) {
		t.Fatalf("%q reads as %#v, want %#v", message, v.Untyped(), want)
	}
	written := c.roundTrip(t, v, ours)
	if got := must(c.ctyDecode(written, theirs))(t); !got.Type().Equals(want.Type()) || !holds(v, ours, got) {
		t.Fatalf("cty reads %q as %#v, want %#v", written, got, want)
	}
	return v
}

func TestMsgpackAgreesWithCty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{T: t}
		theirs := g.ctyType(3, true)
		msgpackCodec.agree(t, must(msgpackCodec.ctyEncode(g.value(theirs), theirs))(t), theirs)
	})
}

func TestJSONAgreesWithCtyAndWithMsgpack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{t, true}
		theirs := g.ctyType(3, true)
		stored := must(jsonCodec.ctyEncode(g.value(theirs), theirs))(t)
		v, ours := jsonCodec.agree(t, stored, theirs), typeFromCty(theirs)
		upgraded := must(msgpackCodec.ctyDecode(msgpackCodec.roundTrip(t, v, ours), theirs))(t)
		if want := must(jsonCodec.ctyDecode(stored, theirs))(t); !upgraded.RawEquals(want) {
			t.Fatalf("%s is upgraded to %#v", stored, upgraded)
		}
	})
}

// Blocks that hold dynamic values travel as a dynamic tuple, but are a list of objects here.
func TestBoxedBlocksAgreeWithCty(t *testing.T) {
	block := cty.Object(map[string]cty.Type{"any": cty.DynamicPseudoType, "names": cty.Set(cty.String), "size": cty.Number})
	rapid.Check(t, func(t *rapid.T) {
		g := generator{t, rapid.Bool().Draw(t, "stored")}
		c := map[bool]codec{false: msgpackCodec, true: jsonCodec}[g.storable]
		var blocks []cty.Value
		labelled := map[string]cty.Value{}
		for i := range g.pick(4) {
			if v := g.value(block); v.IsKnown() && !v.IsNull() {
				blocks, labelled[fmt.Sprint(i)] = append(blocks, v), v
			}
		}
		for _, boxed := range []struct {
			kind Kind
			sent cty.Value
		}{{List, cty.TupleVal(blocks)}, {Map, cty.ObjectVal(labelled)}} {
			ours := &Type{Kind: boxed.kind, Elem: typeFromCty(block), Boxed: true}
			message := must(c.ctyEncode(boxed.sent, cty.DynamicPseudoType))(t)
			v, want := must(c.decode(message, ours))(t), must(c.ctyDecode(message, cty.DynamicPseudoType))(t)
			got := must(c.ctyDecode(c.roundTrip(t, v, ours), cty.DynamicPseudoType))(t)
			if v.Kind() != boxed.kind || !holds(v, ours, want) || !holds(v, ours, got) || !got.Type().Equals(want.Type()) {
				t.Fatalf("%#v comes back as %#v", want, got)
			}
		}
	})
}

func TestEqualNumbersHaveEqualTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := decimals.Draw(t, "decimal")
		exact, _ := new(big.Rat).SetString(text)
		digits, _ := exact.FloatPrec()
		if got, want := must(ParseNumber(text))(t).Text(), exact.FloatString(digits); got != want {
			t.Fatalf("ParseNumber(%q) = %s, want %s", text, got, want)
		}
	})
}
