package value

import (
	"errors"
	"fmt"
)

// Limits on one decoded object.
const (
	MaxDepth  = 200
	MaxValues = 10_000_000
)

var (
	errTooDeep      = fmt.Errorf("the value is nested more than %d levels deep", MaxDepth)
	errTooLarge     = fmt.Errorf("the object holds more than %d values", MaxValues)
	errDuplicateKey = errors.New("a key appears twice")
)
