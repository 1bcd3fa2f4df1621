package client

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// maxDepth is how deeply a provider's value may nest.
const maxDepth = 2000

// encodeValue returns a DynamicValue. cty.NilVal is null.
func encodeValue(v cty.Value, ty cty.Type) (_ fields, err error) {
	defer recoverInto(&err)
	if v.Type() == cty.NilType {
		v = cty.NullVal(ty)
	}
	packed, err := ctymsgpack.Marshal(v, ty)
	return fields{"msgpack": packed}, err
}

// decodeValue reads a DynamicValue. An absent one is null.
func decodeValue(m message, ty cty.Type) (v cty.Value, err error) {
	defer recoverInto(&err)
	switch packed, text := m.bytes("msgpack"), m.bytes("json"); {
	case len(packed) > 0:
		if err = checkFraming(packed); err == nil {
			v, err = ctymsgpack.Unmarshal(packed, ty)
		}
	case len(text) > 0:
		v, err = ctyjson.Unmarshal(text, ty)
	default:
		return cty.NullVal(ty), nil
	}
	if err != nil {
		return v, err
	}
	// cty reads an empty map or array as an empty object or tuple, whatever type was asked for.
	if mismatches := v.Type().TestConformance(ty); len(mismatches) > 0 {
		return v, mismatches[0]
	}
	return v, nil
}

// recoverInto is for cty's codecs, which panic on a NaN or a collection of mixed types.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// checkFraming guards against what no recover can: cty allocates whatever length a header claims,
// and recurses as deep as the bytes go.
func checkFraming(packed []byte) error {
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(bytes.NewReader(packed))
	for remaining := append(make([]int, 0, 16), 1); len(remaining) > 0; {
		top := len(remaining) - 1
		if remaining[top] <= 0 {
			remaining = remaining[:top]
			continue
		}
		remaining[top]--
		children, err := skipHeader(decoder)
		switch {
		case err != nil:
			return errors.New("the bytes are not complete msgpack")
		case top == maxDepth:
			return fmt.Errorf("it nests more than %d levels deep", maxDepth)
		}
		remaining = append(remaining, children)
	}
	return nil
}

// skipHeader passes a scalar or the head of a collection, and says how many values that holds.
func skipHeader(decoder *msgpack.Decoder) (children int, err error) {
	switch code, err := decoder.PeekCode(); {
	case err != nil:
		return 0, err
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		return decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		entries, err := decoder.DecodeMapLen()
		return 2 * entries, err
	}
	return 0, decoder.Skip()
}

// decodePath reads an AttributePath, as far as its steps are understood.
func decodePath(m message) cty.Path {
	var path cty.Path
	for step := range m.list("steps") {
		switch {
		case step.has("attribute_name"):
			path = append(path, cty.GetAttrStep{Name: step.text("attribute_name")})
		case step.has("element_key_string"):
			path = append(path, cty.IndexStep{Key: cty.StringVal(step.text("element_key_string"))})
		case step.has("element_key_int"):
			path = append(path, cty.IndexStep{Key: cty.NumberIntVal(step.number("element_key_int"))})
		default:
			return path
		}
	}
	return path
}
