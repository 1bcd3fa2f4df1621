package value

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// DecodeMsgpack reads a value of type t in Terraform's msgpack form.
func DecodeMsgpack(data []byte, t *Type) (Value, error) {
	// Every string in the result is a slice of this one copy.
	d := &decoder{source: source{text: string(data)}}
	d.wire = msgpack.NewDecoder(&d.source)
	v, err := d.value(t, 0)
	if err == nil && d.left() > 0 {
		return Value{}, errors.New("more data follows the value")
	}
	return v, err
}

type decoder struct {
	source
	budget
	wire    *msgpack.Decoder
	claimed int // the sum of the lengths that collections have declared
}

func (d *decoder) value(t *Type, depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, errTooDeep
	}
	if d.left() == 0 {
		return Value{}, io.ErrUnexpectedEOF
	}
	code := d.text[d.at]
	switch {
	case code == msgpcode.Nil:
		d.at++
		return Value{}, nil
	case msgpcode.IsExt(code):
		return NewUnknown(), d.skipRefinements()
	case t.Kind == Dynamic || t.Boxed:
		return d.dynamic(t, depth)
	}
	switch t.Kind {
	case Bool:
		b, err := d.wire.DecodeBool()
		return NewBool(b), expected(Bool, err)
	case Number:
		return d.number(code)
	case String:
		return d.string()
	case Map:
		return d.entries(t, depth)
	case Object:
		if t.Wrapper != Null {
			return unwrap(d.sequence(t.wrapping(), depth))
		}
		return d.object(t, depth)
	}
	return d.sequence(t, depth)
}

func expected(kind Kind, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return io.ErrUnexpectedEOF
	}
	return fmt.Errorf("expected a value of type %s", kind)
}

// count admits a collection's claimed length before any memory is set aside for it.
func (d *decoder) count(kind Kind, read func() (int, error)) (int, error) {
	n, err := read()
	if err != nil {
		return 0, expected(kind, err)
	}
	// Each value takes a byte at least, so nested collections cannot all claim the same bytes.
	if n < 0 || n > d.left() || d.claimed+n > len(d.text) {
		return 0, io.ErrUnexpectedEOF
	}
	d.claimed += n
	return n, d.spend(n)
}

func (d *decoder) skipRefinements() error {
	_, n, err := d.wire.DecodeExtHeader()
	if err != nil {
		return io.ErrUnexpectedEOF
	}
	_, err = d.take(n)
	return err
}

// raw reads a str or a bin that stands for a value of this kind.
func (d *decoder) raw(kind Kind) (string, error) {
	if d.left() > 0 && msgpcode.IsFixedString(d.text[d.at]) {
		d.at++
		return d.take(int(d.text[d.at-1] & msgpcode.FixedStrMask))
	}
	n, err := d.wire.DecodeBytesLen()
	if err != nil {
		return "", expected(kind, err)
	}
	if n < 0 {
		return "", fmt.Errorf("expected a value of type %s, found null", kind)
	}
	return d.take(n)
}

func (d *decoder) string() (Value, error) {
	text, err := d.raw(String)
	if err != nil {
		return Value{}, err
	}
	return ParseString(text)
}

func (d *decoder) number(code byte) (Value, error) {
	switch {
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		text, err := d.raw(Number)
		if err != nil {
			return Value{}, err
		}
		return d.parseNumber(text)
	case code == msgpcode.Float || code == msgpcode.Double:
		f, err := d.wire.DecodeFloat64()
		if err != nil {
			return Value{}, expected(Number, err)
		}
		return wireFloat(f)
	case code == msgpcode.Uint64:
		u, err := d.wire.DecodeUint64()
		return NewUint(u), expected(Number, err)
	}
	i, err := d.wire.DecodeInt64()
	return NewInt(i), expected(Number, err)
}

func (d *decoder) sequence(t *Type, depth int) (Value, error) {
	n, err := d.count(t.Kind, d.wire.DecodeArrayLen)
	if err != nil {
		return Value{}, err
	}
	if t.Kind == Tuple && n != len(t.Parts) {
		return Value{}, fmt.Errorf("expected a tuple of %d elements, found %d", len(t.Parts), n)
	}
	v := NewSequence(t.sequenceKind(), make([]Value, n))
	for i := range n {
		v.body.elems[i], err = d.value(t.part(i), depth+1)
		if err != nil {
			return Value{}, Within(ElementStep(v, i), err)
		}
	}
	return v, nil
}

func (d *decoder) entries(t *Type, depth int) (Value, error) {
	n, err := d.count(Map, d.wire.DecodeMapLen)
	if err != nil {
		return Value{}, err
	}
	entries := make([]Entry, n)
	for i := range entries {
		key, err := d.string()
		if err != nil {
			return Value{}, err
		}
		entries[i].Key = key.text
		entries[i].Value, err = d.value(t.Elem, depth+1)
		if err != nil {
			return Value{}, Within(Step{In: Map, Name: key.text}, err)
		}
	}
	return uniqueMap(entries)
}

func uniqueMap(entries []Entry) (Value, error) {
	v, unique := NewMap(entries)
	if !unique {
		return Value{}, errDuplicateKey
	}
	return v, nil
}

// unread is the kind of an attribute that the message has not given yet.
const unread Kind = 255

func unreadParts(t *Type) []Value {
	parts := make([]Value, len(t.Names))
	for i := range parts {
		parts[i].kind = unread
	}
	return parts
}

func (d *decoder) object(t *Type, depth int) (Value, error) {
	n, err := d.count(Object, d.wire.DecodeMapLen)
	if err != nil {
		return Value{}, err
	}
	parts := unreadParts(t)
	for nth := range n {
		name, err := d.raw(String)
		if err != nil {
			return Value{}, err
		}
		i, declared := t.position(name, nth)
		switch {
		case !declared && t.named:
			// The names in a dynamic value are data, and may be secret.
			return Value{}, errors.New("the object has an attribute that its type lacks")
		case !declared:
			return Value{}, fmt.Errorf("the schema has no attribute %.64q", name)
		case parts[i].kind != unread:
			err = errDuplicateKey
		default:
			parts[i], err = d.value(t.Parts[i], depth+1)
		}
		if err != nil {
			return Value{}, Within(t.step(i), err)
		}
	}
	if i := slices.IndexFunc(parts, func(part Value) bool { return part.kind == unread }); i >= 0 {
		return Value{}, Within(t.step(i), errors.New("the attribute is missing"))
	}
	if t.isLeftOut(parts) {
		return Value{}, nil
	}
	return t.object(parts), nil
}

func (d *decoder) dynamic(declared *Type, depth int) (Value, error) {
	if n, err := d.wire.DecodeArrayLen(); err != nil || n != 2 {
		return Value{}, errors.New("expected a dynamic value: a type and a value")
	}
	text, err := d.raw(String)
	if err != nil {
		return Value{}, err
	}
	sent, err := unmarshalType(text, depth)
	if err != nil {
		return Value{}, err
	}
	v, err := d.value(sent, depth+1)
	if err != nil {
		return Value{}, err
	}
	return unbox(v, sent, declared)
}
