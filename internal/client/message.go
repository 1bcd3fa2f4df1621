package client

import (
	"fmt"
	"iter"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// message is a protobuf message of either protocol. The two name their fields alike, so code that
// goes by name serves both. An absent child reads as an empty message.
type message struct{ protoreflect.Message }

// fields is a message to be built. A value is a scalar, fields, []fields or map[string]string.
// Nil fields leave the child absent.
type fields map[protoreflect.Name]any

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	field := m.Descriptor().Fields().ByName(name)
	if field == nil {
		panic(fmt.Sprintf("%s has no field %s", m.Descriptor().FullName(), name))
	}
	return field
}

// has reports whether the message has such a field, and it is set.
func (m message) has(name protoreflect.Name) bool {
	field := m.Descriptor().Fields().ByName(name)
	return field != nil && m.Has(field)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }
func (m message) text(name protoreflect.Name) string            { return m.get(name).String() }
func (m message) bytes(name protoreflect.Name) []byte           { return m.get(name).Bytes() }
func (m message) flag(name protoreflect.Name) bool              { return m.get(name).Bool() }
func (m message) number(name protoreflect.Name) int64           { return m.get(name).Int() }
func (m message) child(name protoreflect.Name) message          { return message{m.get(name).Message()} }

// enum returns the name of an enumeration's value, or "" for one that the protocol lacks.
func (m message) enum(name protoreflect.Name) protoreflect.Name {
	if value := m.field(name).Enum().Values().ByNumber(m.get(name).Enum()); value != nil {
		return value.Name()
	}
	return ""
}

func (m message) list(name protoreflect.Name) iter.Seq[message] {
	return func(yield func(message) bool) {
		list := m.get(name).List()
		for i := range list.Len() {
			if !yield(message{list.Get(i).Message()}) {
				return
			}
		}
	}
}

func (m message) entries(name protoreflect.Name) iter.Seq2[string, message] {
	return func(yield func(string, message) bool) {
		m.get(name).Map().Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			return yield(key.String(), message{value.Message()})
		})
	}
}

func (m message) fill(values fields) {
	for name, value := range values {
		field := m.field(name)
		switch value := value.(type) {
		case fields:
			if value != nil {
				message{m.Mutable(field).Message()}.fill(value)
			}
		case []fields:
			for _, element := range value {
				message{m.Mutable(field).List().AppendMutable().Message()}.fill(element)
			}
		case map[string]string:
			for key, element := range value {
				m.Mutable(field).Map().Set(protoreflect.ValueOfString(key).MapKey(), protoreflect.ValueOfString(element))
			}
		default:
			m.Set(field, protoreflect.ValueOf(value))
		}
	}
}
