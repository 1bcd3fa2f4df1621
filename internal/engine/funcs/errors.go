package funcs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

// A refusal is an error that quotes no secret, so it can be shown when an argument is one.
type refusal struct {
	argument int
	reason   string
}

// wholeCall stands for the argument in a refusal that blames none.
const wholeCall = -1

func (r refusal) Error() string { return r.reason }

func refuse(argument int, format string, a ...any) error {
	return refusal{argument, fmt.Sprintf(format, a...)}
}

// discreet makes a refusal of an error, without its reason if that could quote a secret.
func discreet(err error, secret bool) refusal {
	var (
		refused  = refusal{wholeCall, err.Error()}
		blamed   function.ArgError
		panicked function.PanicError
	)
	switch {
	case errors.As(err, &refused):
	case errors.As(err, &blamed):
		refused.argument = blamed.Index
	case errors.As(err, &panicked):
		refused.reason = fmt.Sprintf("there is no result for these arguments (%v)", panicked.Value)
	}
	if secret {
		refused.reason = "the reason is not shown, because it could reveal a sensitive or ephemeral argument; try the call with an ordinary value to see it"
	}
	return refused
}

// presentable makes an error fit for HCL to show: no stack trace, and no part of a secret.
func presentable(err error, args []cty.Value) error {
	if errors.As(err, new(budget.Fatal)) {
		return err
	}
	refused := discreet(err, !errors.As(err, new(refusal)) && slices.ContainsFunc(args, marks.ContainsSecret))
	if refused.argument == wholeCall {
		return refused
	}
	return function.NewArgError(refused.argument, refused)
}
