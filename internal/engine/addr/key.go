// Package addr holds the addresses of what a configuration declares. All but Target and Ref are
// comparable, so they serve as map keys.
package addr

import (
	"cmp"
	"errors"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// KeyKind says how an instance is told from its siblings.
type KeyKind uint8

// The kinds of key, in the order in which they sort.
const (
	Single   KeyKind = iota // neither count nor for_each
	Numbered                // count
	Named                   // for_each
)

// Key identifies one instance of a resource or module call.
type Key struct {
	Kind  KeyKind
	Index int
	Name  string
}

// NoKey is the key of the only instance.
var NoKey Key

// IntKey returns the key of a count instance.
func IntKey(i int) Key { return Key{Kind: Numbered, Index: i} }

// StringKey returns the key of a for_each instance.
func StringKey(name string) Key { return Key{Kind: Named, Name: name} }

// KeyOf converts a known string or whole number.
func KeyOf(v cty.Value) (Key, error) {
	if v.IsKnown() && !v.IsNull() && !v.IsMarked() {
		switch v.Type() {
		case cty.String:
			return StringKey(v.AsString()), nil
		case cty.Number:
			if i, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact {
				return IntKey(int(i)), nil
			}
		}
	}
	return NoKey, errors.New("an instance key is a string or a whole number")
}

// Value returns the key as count.index or each.key has it; null for NoKey.
func (k Key) Value() cty.Value {
	switch k.Kind {
	case Numbered:
		return cty.NumberIntVal(int64(k.Index))
	case Named:
		return cty.StringVal(k.Name)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// String returns the key with its brackets, or nothing for NoKey.
func (k Key) String() string {
	switch k.Kind {
	case Numbered:
		return "[" + strconv.Itoa(k.Index) + "]"
	case Named:
		return "[" + Quote(k.Name) + "]"
	}
	return ""
}

// Compare orders keys as Terraform lists them.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Index, other.Index), cmp.Compare(k.Name, other.Name))
}

// Quote returns text as an HCL string literal, in which no template sequence is live.
func Quote(text string) string {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '{' {
			return ctyvalue.Literal(cty.StringVal(text))
		}
	}
	return `"` + text + `"`
}
