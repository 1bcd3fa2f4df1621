package call

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ExplainUnwrapped adds a hint to an error that has the text of a sentinel, yet does not wrap it.
func ExplainUnwrapped(err, sentinel error, name string) error {
	// A wait that gives up quotes its last error on purpose.
	if err == nil || errors.Is(err, sentinel) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return err
	}
	hint := "this error has the text of plumb." + name + ", but does not wrap it"
	if text := err.Error(); !strings.Contains(text, sentinel.Error()) || strings.Contains(text, hint) {
		return err
	}
	return fmt.Errorf("%w\n\nFor the provider's authors: %s. If it is meant, format it with %%w rather than %%v", err, hint)
}

// ExplainLostNotFound is ExplainUnwrapped for ErrNotFound.
func ExplainLostNotFound(err error) error { return ExplainUnwrapped(err, ErrNotFound, "ErrNotFound") }
