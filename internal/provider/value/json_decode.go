package value

import (
	"errors"
	"fmt"
)

// DecodeJSON reads a value of type t as Terraform stores it. The writer may have had another
// schema, so a missing attribute is null, a removed one is skipped, and scalars convert.
func DecodeJSON(data []byte, t *Type) (Value, error) {
	s, err := newScanner(data)
	if err != nil {
		return Value{}, err
	}
	d := jsonDecoder{scanner: s}
	return d.value(t, 0)
}

// ParseUntypedJSON reads any JSON text as a dynamic value. Of two members with one name, the last counts.
func ParseUntypedJSON(data []byte) (Value, error) { return DecodeJSON(data, untyped) }

// The types of JSON that speaks for itself.
var (
	untyped     = &Type{Kind: Unknown}
	untypedList = &Type{Kind: List, Elem: untyped}
	untypedMap  = &Type{Kind: Map, Elem: untyped}
)

var errNotWrapped = errors.New(`expected a dynamic value: an object of "type" and "value"`)

type jsonDecoder struct {
	scanner
	budget
}

func (d *jsonDecoder) value(t *Type, depth int) (Value, error) {
	switch first := d.peek(); {
	case depth > MaxDepth:
		return Value{}, errTooDeep
	case first == 'n':
		d.literal()
		return Value{}, nil
	case t.Kind == Dynamic || t.Boxed:
		return d.dynamic(t, depth)
	case first == '[' && t == untyped:
		return d.sequence(untypedList, depth)
	case first == '[' && t.Wrapper != Null:
		return unwrap(d.sequence(t.wrapping(), depth))
	case first == '[':
		return d.sequence(t, depth)
	case first == '{' && t == untyped:
		return d.entries(untypedMap, depth)
	case first == '{' && t.Kind == Object:
		return d.object(t, depth)
	case first == '{':
		return d.entries(t, depth)
	}
	v, err := d.scalar(t)
	if err != nil || t == untyped {
		return v, err
	}
	return Convert(v, t.Kind)
}

func (d *jsonDecoder) scalar(t *Type) (Value, error) {
	if d.peek() == '"' {
		text, err := d.string()
		if err == nil && t.Kind == Number {
			return d.parseNumber(text)
		}
		return NewString(text), err
	}
	switch text := d.literal(); {
	case text == "true" || text == "false":
		return NewBool(text == "true"), nil
	case t.Kind == String:
		// The version 1.10 is not 1.1.
		return NewString(text), nil
	default:
		return d.parseNumber(text)
	}
}

func (d *jsonDecoder) sequence(t *Type, depth int) (Value, error) {
	if t.Kind != List && t.Kind != Set && t.Kind != Tuple {
		return Value{}, fmt.Errorf("expected a value of type %s, found an array", t.Kind)
	}
	var elems []Value
	for d.at++; d.more(); {
		if t.Kind == Tuple && len(elems) == len(t.Parts) {
			return Value{}, fmt.Errorf("expected a tuple of %d elements, found more", len(t.Parts))
		}
		elem, err := d.member(t.part(len(elems)), depth)
		if err != nil {
			return Value{}, Within(ElementStep(Value{kind: t.Kind}, len(elems)), err)
		}
		elems = append(elems, elem)
	}
	if len(elems) < len(t.Parts) {
		return Value{}, fmt.Errorf("expected a tuple of %d elements, found %d", len(t.Parts), len(elems))
	}
	return NewSequence(t.sequenceKind(), elems), nil
}

func (d *jsonDecoder) member(t *Type, depth int) (Value, error) {
	if err := d.spend(1); err != nil {
		return Value{}, err
	}
	return d.value(t, depth+1)
}

func (d *jsonDecoder) object(t *Type, depth int) (Value, error) {
	if err := d.spend(len(t.Names)); err != nil {
		return Value{}, err
	}
	parts := unreadParts(t)
	d.at++
	for nth := 0; d.more(); nth++ {
		name, err := d.string()
		if err != nil {
			return Value{}, err
		}
		i, declared := t.position(name, nth)
		switch {
		case !declared:
			d.skip()
		case parts[i].kind != unread:
			err = errDuplicateKey
		default:
			parts[i], err = d.value(t.Parts[i], depth+1)
		}
		if err != nil {
			return Value{}, Within(t.step(i), err)
		}
	}
	for i := range parts {
		if parts[i].kind == unread {
			parts[i].kind = Null
		}
	}
	if t.isLeftOut(parts) {
		return Value{}, nil
	}
	return t.object(parts), nil
}

func (d *jsonDecoder) entries(t *Type, depth int) (Value, error) {
	if t.Kind != Map {
		return Value{}, fmt.Errorf("expected a value of type %s, found an object", t.Kind)
	}
	var entries []Entry
	positions := map[string]int{}
	for d.at++; d.more(); {
		name, err := d.string()
		if err != nil {
			return Value{}, err
		}
		entry := Entry{Key: normalize(name)}
		entry.Value, err = d.member(t.Elem, depth)
		if err != nil {
			return Value{}, Within(Step{In: Map, Name: entry.Key}, err)
		}
		if i, repeated := positions[name]; repeated {
			entries[i] = entry
			continue
		}
		if t == untypedMap {
			positions[name] = len(entries)
		}
		entries = append(entries, entry)
	}
	return uniqueMap(entries)
}

// dynamic reads the wrapper twice, since Terraform writes the value before its type.
func (d *jsonDecoder) dynamic(declared *Type, depth int) (Value, error) {
	if d.peek() != '{' {
		return Value{}, errNotWrapped
	}
	var notation, content string
	for d.at++; d.more(); {
		switch name, _ := d.string(); {
		case name == "type" && notation == "":
			notation = d.skip()
		case name == "value" && content == "":
			content = d.skip()
		default:
			return Value{}, errNotWrapped
		}
	}
	if notation == "" || content == "" {
		return Value{}, errNotWrapped
	}
	sent, err := unmarshalType(notation, depth)
	if err != nil {
		return Value{}, err
	}
	outer := d.scanner
	d.scanner = scanner{text: content, isUTF8: outer.isUTF8}
	v, err := d.value(sent, depth+1)
	d.scanner = outer
	if err != nil {
		return Value{}, err
	}
	return unbox(v, sent, declared)
}
