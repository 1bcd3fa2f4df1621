package memo

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
)

// What is within these bounds is known by its contents, so that [] or a mark is the same each time that it is made.
const (
	fewElements = 8
	fewLevels   = 3
	fewBytes    = 64
)

// identity tells values apart in constant time. cty can do that only by comparing every element.
//
// Values that never change are equal if they are made of the same words of memory, so the key is those words,
// with the address standing for any sizeable part. That holds however a library lays its values out:
// equal keys always mean equal values. Two copies of one list get different keys, and are each worked on.
type identity struct {
	key        []byte
	longest    int  // the length of the longest slice or map
	incomplete bool // there is a part that the key does not cover
}

func identify(subjects []any) identity {
	id := identity{key: make([]byte, 0, 128)}
	for i := range subjects {
		id.add(reflect.ValueOf(&subjects[i]).Elem(), 0)
	}
	return id
}

func (id *identity) word(n uint64) { id.key = binary.AppendUvarint(id.key, n) }

func (id *identity) add(v reflect.Value, level int) {
	switch kind := v.Kind(); {
	case kind == reflect.Interface && v.IsNil():
		id.word(0)
	case kind == reflect.Interface:
		id.word(uint64(reflect.ValueOf(v.Elem().Type()).Pointer()))
		id.add(v.Elem(), level)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			id.add(v.Field(i), level)
		}
	case kind == reflect.Slice || kind == reflect.Map:
		id.addCollection(v, level)
	case kind == reflect.String:
		id.addString(v)
	case kind == reflect.Pointer:
		id.word(uint64(v.Pointer()))
	case kind == reflect.Bool && v.Bool():
		id.word(1)
	case kind == reflect.Bool:
		id.word(0)
	case v.CanInt():
		id.key = binary.AppendVarint(id.key, v.Int())
	case v.CanUint():
		id.word(v.Uint())
	default:
		id.incomplete = true
	}
}

func (id *identity) addString(v reflect.Value) {
	id.word(uint64(v.Len()))
	if v.Len() > fewBytes {
		id.word(uint64(v.Pointer()))
		return
	}
	id.key = append(id.key, v.String()...)
}

func (id *identity) addCollection(v reflect.Value, level int) {
	id.word(uint64(v.Len()))
	id.longest = max(id.longest, v.Len())
	switch {
	case v.Len() == 0:
	case v.Len() > fewElements || level == fewLevels:
		id.word(uint64(v.Pointer()))
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			id.add(v.Index(i), level+1)
		}
	default:
		before, pairs := id.key, make([][]byte, 0, v.Len())
		for pair := v.MapRange(); pair.Next(); {
			id.key = nil
			id.add(pair.Key(), level+1)
			id.add(pair.Value(), level+1)
			pairs = append(pairs, id.key)
		}
		slices.SortFunc(pairs, bytes.Compare)
		id.key = slices.Concat(before, slices.Concat(pairs...))
	}
}
