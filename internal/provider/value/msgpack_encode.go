package value

import (
	"bytes"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
)

// unknownOnWire is an extension of type 0: an unknown with no refinements.
var unknownOnWire = []byte{0xd4, 0, 0}

// EncodeMsgpack writes v, which must have type t, in Terraform's msgpack form.
func EncodeMsgpack(v Value, t *Type) ([]byte, error) {
	var out bytes.Buffer
	err := encode(msgpack.NewEncoder(&out), v, t)
	return out.Bytes(), err
}

func encode(wire *msgpack.Encoder, v Value, t *Type) error {
	if t.Boxed && v.IsPresent() {
		return encodeDynamic(wire, v, looseType(v, func(int) *Type { return t.Elem }))
	}
	if t.Kind == Dynamic {
		if concrete := v.concreteType(); concrete.Kind != Dynamic {
			return encodeDynamic(wire, v, concrete)
		}
	}
	switch v.kind {
	case Null:
		return wire.EncodeNil()
	case Unknown:
		_, err := wire.Writer().Write(unknownOnWire)
		return err
	case Bool:
		return wire.EncodeBool(v.text == "true")
	case Number:
		return encodeNumber(wire, v)
	case String:
		return wire.EncodeString(v.text)
	case Object:
		return encodeParts(wire, v, t, t.Names, wire.EncodeMapLen)
	case Map:
		return encodeParts(wire, v, t, v.Keys(), wire.EncodeMapLen)
	}
	return encodeParts(wire, v, t, nil, wire.EncodeArrayLen)
}

func encodeNumber(wire *msgpack.Encoder, v Value) error {
	if i, err := strconv.ParseInt(v.text, 10, 64); err == nil {
		return wire.EncodeInt(i)
	}
	if v.IsInfinite() {
		f, _ := strconv.ParseFloat(v.text, 64)
		return wire.EncodeFloat64(f)
	}
	return wire.EncodeString(v.text)
}

func encodeParts(wire *msgpack.Encoder, v Value, t *Type, names []string, header func(int) error) error {
	if err := header(len(v.elems)); err != nil {
		return err
	}
	for i, part := range v.elems {
		if names != nil {
			if err := wire.EncodeString(names[i]); err != nil {
				return err
			}
		}
		if err := encode(wire, part, t.part(i)); err != nil {
			return err
		}
	}
	return nil
}

func encodeDynamic(wire *msgpack.Encoder, v Value, concrete *Type) error {
	notation, err := concrete.MarshalJSON()
	if err != nil {
		return err
	}
	if err := wire.EncodeArrayLen(2); err != nil {
		return err
	}
	if err := wire.EncodeBytes(notation); err != nil {
		return err
	}
	return encode(wire, v, concrete)
}
