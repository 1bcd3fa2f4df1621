package attrtree

import (
	"context"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Needs says what a check waits for.
type Needs uint8

const (
	// Values are wholly known, with defaults applied.
	Values Needs = iota
	// Shape is a known collection whose elements may be unknown.
	Shape
	// Presence is the configuration as written: any input may be null or unknown.
	Presence
)

// Check is a validator over one node or several.
type Check struct {
	Inputs    []*Node
	Needs     Needs
	Exclusive bool          // setting one input forbids another
	Advice    bool          // a failure is a warning
	Doc       func() string // a Markdown sentence; a function because names may change until Describe returns
	Run       func(inputs []value.Value) error
	// An author's check also comes in two steps, so that an input which many elements share is decoded once.
	Decode     func(i int, input value.Value) (decoded any, ok bool)
	RunDecoded func(decoded []any) error
	// Inspect takes the place of RunDecoded for a check that asks, through ctx, what is configured in its one input.
	Inspect func(ctx context.Context, decoded any) error
}

// Modifier is an author's plan modifier.
type Modifier struct {
	Description string
	Hook        any // a plan.Hook, which this package cannot name
}

// DestroyCheck judges a stored value when its resource is planned to be destroyed.
type DestroyCheck func(ctx context.Context, stored value.Value) error

// Replacement says when a change of a node replaces the resource.
type Replacement struct {
	IfConfigured bool
	OnSwitch     bool                                  // only when the field comes or goes
	If           func(prior, planned value.Value) bool // nil for always
}
