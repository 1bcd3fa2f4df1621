package value

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// unknownOnWire is an extension of type 0: an unknown with no refinements.
const unknownOnWire = "\xd4\x00\x00"

type encoder struct {
	out  bytes.Buffer
	wire *msgpack.Encoder
}

var encoders = sync.Pool{New: func() any {
	e := &encoder{}
	e.wire = msgpack.NewEncoder(&e.out)
	return e
}}

// EncodeMsgpack writes v, which must have type t, in Terraform's msgpack form.
func EncodeMsgpack(v Value, t *Type) ([]byte, error) {
	e, _ := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.out.Reset()
	if err := e.value(v, t); err != nil {
		return nil, err
	}
	return bytes.Clone(e.out.Bytes()), nil
}

func (e *encoder) value(v Value, t *Type) error {
	if t.Wrapper != Null {
		return e.value(t.wrap(v), t.wrapping())
	}
	if t.Boxed && v.IsPresent() {
		return e.dynamic(v, looseType(v, func(int) *Type { return t.Elem }))
	}
	if t.Kind == Dynamic {
		if concrete := v.concreteType(); concrete.Kind != Dynamic {
			return e.dynamic(v, concrete)
		}
	}
	switch v.kind {
	case Null:
		if t.Vacant.IsPresent() {
			return e.value(t.Vacant, t)
		}
		return e.wire.EncodeNil()
	case Unknown:
		e.out.WriteString(unknownOnWire)
		return nil
	case Bool:
		return e.wire.EncodeBool(v.text == "true")
	case Number:
		return e.number(v)
	case String:
		return e.string(v.text)
	case Object:
		if !t.Positional {
			return e.parts(v, t, t.Names, e.wire.EncodeMapLen)
		}
	case Map:
		return e.parts(v, t, v.Keys(), e.wire.EncodeMapLen)
	}
	return e.parts(v, t, nil, e.wire.EncodeArrayLen)
}

// string writes a short string itself. Most of a message is such, and the library takes twice as long.
func (e *encoder) string(s string) error {
	if len(s) > int(msgpcode.FixedStrMask) {
		return e.wire.EncodeString(s)
	}
	e.out.WriteByte(msgpcode.FixedStrLow | byte(len(s)))
	e.out.WriteString(s)
	return nil
}

func (e *encoder) number(v Value) error {
	if i, err := strconv.ParseInt(v.text, 10, 64); err == nil {
		return e.wire.EncodeInt(i)
	}
	if v.IsInfinite() {
		f, _ := strconv.ParseFloat(v.text, 64)
		return e.wire.EncodeFloat64(f)
	}
	return e.string(v.text)
}

func (e *encoder) parts(v Value, t *Type, names []string, header func(int) error) error {
	if err := header(v.Len()); err != nil {
		return err
	}
	for i, part := range v.Elems() {
		if names != nil {
			if err := e.string(names[i]); err != nil {
				return err
			}
		}
		if err := e.value(part, t.part(i)); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) dynamic(v Value, concrete *Type) error {
	notation, err := concrete.MarshalJSON()
	if err != nil {
		return err
	}
	if err := e.wire.EncodeArrayLen(2); err != nil {
		return err
	}
	if err := e.wire.EncodeBytes(notation); err != nil {
		return err
	}
	return e.value(v, concrete)
}
