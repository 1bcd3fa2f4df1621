package value

import (
	"fmt"
	"slices"
)

// Convert turns a scalar into one of another kind, where Terraform would.
func Convert(v Value, kind Kind) (Value, error) {
	switch {
	case kind == v.kind:
		return v, nil
	case kind == String && v.kind.IsScalar():
		return NewString(v.text), nil
	case kind == Number && v.kind == String:
		return ParseNumber(v.text)
	case kind == Bool && v.kind == String && slices.Contains([]string{"true", "false", "1", "0"}, v.text):
		return NewBool(v.text == "true" || v.text == "1"), nil
	}
	return Value{}, fmt.Errorf("expected a value of type %s, found a %s", kind, v.kind)
}
