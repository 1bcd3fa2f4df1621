package value

import (
	"errors"
	"slices"
)

// unwrapped returns the type of the one element of a wrapped Object.
func (t *Type) unwrapped() *Type {
	elem := *t
	elem.Wrapper = Null
	return &elem
}

// wrapping returns the collection type that Terraform sees for a wrapped Object.
func (t *Type) wrapping() *Type { return &Type{Kind: t.Wrapper, Elem: t.unwrapped()} }

func (t *Type) wrap(v Value) Value {
	switch {
	case v.IsUnknown():
		return v
	case v.IsNull():
		return NewSequence(t.Wrapper, nil)
	}
	return NewSequence(t.Wrapper, []Value{v})
}

func unwrap(collection Value, err error) (Value, error) {
	if err == nil && collection.Len() > 1 {
		err = errors.New("there may be at most one such block; remove the others")
	}
	return collection.At(0), err
}

// isVacant reports whether v says no more than a block that is left out. Stored state has null for what is newer than it.
func isVacant(v, vacant Value) bool {
	return v.IsNull() || v.kind == vacant.kind && slices.EqualFunc(v.Elems(), vacant.Elems(), isVacant)
}

// isLeftOut reports whether these are the attributes of a group block that is not written.
func (t *Type) isLeftOut(parts []Value) bool {
	return t.Vacant.IsPresent() && slices.EqualFunc(parts, t.Vacant.Elems(), isVacant)
}
