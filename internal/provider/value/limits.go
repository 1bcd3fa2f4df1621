package value

import (
	"errors"
	"fmt"
)

// Limits on one decoded object.
const (
	MaxDepth  = 200
	maxValues = 10_000_000
)

var (
	errTooDeep      = fmt.Errorf("the value is nested more than %d levels deep", MaxDepth)
	errTooLarge     = fmt.Errorf("the object holds more than %d values", maxValues)
	errDuplicateKey = errors.New("a key appears twice")
)

// budget counts the values of one object as they are decoded.
type budget struct{ spent int }

func (b *budget) spend(values int) error {
	b.spent += values
	if b.spent > maxValues {
		return errTooLarge
	}
	return nil
}

// digitsPerValue is the length of a text that takes as much memory as a Value.
const digitsPerValue = 32

// parseNumber charges for the digits that an exponent adds: six bytes can spell ten thousand.
func (b *budget) parseNumber(text string) (Value, error) {
	v, err := ParseNumber(text)
	if err != nil {
		return Value{}, err
	}
	return v, b.spend(max(0, len(v.text)-len(text)) / digitsPerValue)
}
