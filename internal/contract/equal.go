// Package contract holds what Terraform demands of a provider, as pure functions: the value that
// it proposes, and its judgement of the plans and results that it gets back. All values are
// unmarked and conform to the schema.
package contract

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Same reports whether both values are wholly known and equal, which makes a plan a no-op.
func Same(a, b cty.Value) bool {
	if a.IsNull() && b.IsNull() {
		return true
	}
	return a.Type().Equals(b.Type()) && equal(a, b, false)
}

// identical reports whether the values are written alike: an unknown equals an unknown, whatever its refinements.
func identical(a, b cty.Value) bool {
	return a.Type().Equals(b.Type()) && equal(a, b, true)
}

// equal compares two values of one type.
func equal(a, b cty.Value, unknownsMatch bool) bool {
	switch ty := a.Type(); {
	case !a.IsKnown() || !b.IsKnown():
		return unknownsMatch && a.IsKnown() == b.IsKnown()
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case ty == cty.String:
		return a.AsString() == b.AsString()
	case ty == cty.Number:
		return reflect.DeepEqual(a, b) || a.RawEquals(b)
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if !equal(a.GetAttr(name), b.GetAttr(name), unknownsMatch) {
				return false
			}
		}
		return true
	case !a.CanIterateElements():
		return a.RawEquals(b)
	case a.LengthInt() != b.LengthInt():
		return false
	case ty.IsSetType():
		// cty sorts a set, slowly, each time that it is read. Equal insides spare most of that.
		alike := reflect.DeepEqual(a, b) || fingerprint(a) == fingerprint(b)
		return alike && (unknownsMatch || a.IsWhollyKnown())
	}
	for left, right := a.ElementIterator(), b.ElementIterator(); left.Next() && right.Next(); {
		leftKey, leftValue := left.Element()
		rightKey, rightValue := right.Element()
		if a.Type().IsMapType() && leftKey.AsString() != rightKey.AsString() || !equal(leftValue, rightValue, unknownsMatch) {
			return false
		}
	}
	return true
}

// fingerprint is equal for two values of one type exactly when they are identical.
func fingerprint(v cty.Value) string {
	return string(appendFingerprint(nil, v))
}

func appendFingerprint(out []byte, v cty.Value) []byte {
	switch ty := v.Type(); {
	case !v.IsKnown():
		return append(out, '?')
	case v.IsNull():
		return append(out, '~')
	case ty == cty.String:
		return appendText(append(out, 's'), v.AsString())
	case ty == cty.Number:
		return appendText(append(out, 'n'), numberText(v))
	case ty == cty.Bool && v.True():
		return append(out, 't')
	case !v.CanIterateElements():
		return append(out, 'f')
	case ty.IsSetType():
		var elements []string
		for _, element := range v.Elements() {
			elements = append(elements, fingerprint(element))
		}
		slices.Sort(elements)
		out = append(out, '[')
		for _, element := range elements {
			out = append(out, element...)
		}
		return append(out, ']')
	}
	out = append(out, '[')
	for key, element := range v.Elements() {
		if v.Type().IsMapType() {
			out = appendFingerprint(out, key)
		}
		out = appendFingerprint(out, element)
	}
	return append(out, ']')
}

func appendText(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// numberText is the form in which cty compares numbers: whole ones exactly, others by their shortest decimal.
func numberText(v cty.Value) string {
	number := v.AsBigFloat()
	if number.IsInt() {
		whole, _ := number.Int(nil)
		return whole.String()
	}
	return number.Text('g', -1)
}
