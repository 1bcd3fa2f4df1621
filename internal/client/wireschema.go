package client

import (
	"bytes"
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// wireSchema is the answers to GetProviderSchema and GetResourceIdentitySchemas, still encoded. To decode
// all of a large one takes longer than the rest of most commands.
type wireSchema struct{ schemas, identities wireFields }

// wireFields is the fields of an encoded message, each with its tag. An entry of a map is one field.
type wireFields [][]byte

func splitFields(encoded []byte) (split wireFields, err error) {
	for len(encoded) > 0 {
		_, _, n := protowire.ConsumeField(encoded)
		if n < 0 {
			return nil, protowire.ParseError(n)
		}
		split, encoded = append(split, encoded[:n]), encoded[n:]
	}
	return split, nil
}

// only returns the fields that have a number.
func (w wireFields) only(number protowire.Number) wireFields {
	return slices.DeleteFunc(slices.Clone(w), func(field []byte) bool { return numberOf(field) != number })
}

func numberOf(field []byte) protowire.Number {
	number, _, _ := protowire.ConsumeTag(field)
	return number
}

// contentOf returns the string or message in a field.
func contentOf(field []byte) []byte {
	_, _, n := protowire.ConsumeTag(field)
	content, _ := protowire.ConsumeBytes(field[n:])
	return content
}

// mapEntry returns the key and the encoded message in one field of a map.
func mapEntry(field []byte) (key string, value []byte, err error) {
	const keyNumber, valueNumber = 1, 2
	parts, err := splitFields(contentOf(field))
	for _, part := range parts {
		switch numberOf(part) {
		case keyNumber:
			key = string(contentOf(part))
		case valueNumber:
			value = contentOf(part)
		}
	}
	return key, value, err
}

func unmarshal(ty protoreflect.MessageType, encoded ...[]byte) (message, error) {
	m := ty.New()
	return message{m}, proto.Unmarshal(slices.Concat(encoded...), m.Interface())
}

func (w wireSchema) size() (size int) {
	for _, field := range w.schemas {
		size += len(field)
	}
	return size
}

// pack returns the same bytes for the same schema, although a provider sends its maps in any order.
func (w wireSchema) pack() []byte {
	sorted := func(fields wireFields) []byte {
		return slices.Concat(slices.SortedFunc(slices.Values(fields), bytes.Compare)...)
	}
	return append(protowire.AppendBytes(nil, sorted(w.identities)), sorted(w.schemas)...)
}

func unpackSchema(packed []byte) (wireSchema, error) {
	first, n := protowire.ConsumeBytes(packed)
	if n < 0 {
		return wireSchema{}, protowire.ParseError(n)
	}
	identities, identitiesErr := splitFields(first)
	schemas, err := splitFields(packed[n:])
	return wireSchema{schemas, identities}, errors.Join(identitiesErr, err)
}
