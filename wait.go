package plumb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/plumb-tf/plumb/internal/provider/call"
)

// Timeouts, as a top-level field of a model, lets users limit each operation; the handler's context
// ends when the time is up. Tag it block for the usual timeouts { create = "10m" }. Give the
// fallbacks with [Builder.Default]; they never show in a plan. Zero means that none is configured.
type Timeouts struct {
	Create, Read, Update, Delete time.Duration
	// Default limits an operation that has neither a configured limit nor a fallback. It is an
	// attribute only if the fallbacks give it a value.
	Default time.Duration
}

// Describe documents the attributes.
func (t *Timeouts) Describe(s *Schema) {
	Object(s, t).Doc("How long each operation may take.")
	Int(s, &t.Create).Doc("Time allowed to create the object.")
	Int(s, &t.Read).Doc("Time allowed to read the object.")
	Int(s, &t.Update).Doc("Time allowed to update the object.")
	Int(s, &t.Delete).Doc("Time allowed to delete the object.")
	Int(s, &t.Default).Doc("Time allowed for an operation that has no limit of its own.")
}

// ErrNotReady, wrapped or as it is, tells [Wait] to ask again.
var ErrNotReady = errors.New("not ready")

const (
	defaultWaitLimit = 20 * time.Minute
	firstPause       = 100 * time.Millisecond
	longestPause     = 10 * time.Second
)

// WaitOption adjusts [Wait] and [WaitGone].
type WaitOption struct {
	apply func(*waiting)
}

type waiting struct {
	pauses     *backoff.ExponentialBackOff
	stopIfGone bool
}

// Backoff sets the first pause between attempts, and the longest. They are 100 ms and 10 s unless set.
func Backoff(first, longest time.Duration) WaitOption {
	return WaitOption{func(w *waiting) {
		w.pauses.InitialInterval = max(first, time.Millisecond)
		w.pauses.MaxInterval = max(longest, w.pauses.InitialInterval)
	}}
}

// StopIfGone makes [Wait] return [ErrNotFound] at once, for an object that cannot be yet to appear.
func StopIfGone() WaitOption { return WaitOption{func(w *waiting) { w.stopIfGone = true }} }

// Wait calls poll, with growing pauses, for as long as it returns [ErrNotReady] or [ErrNotFound].
// It gives up when ctx ends, or after 20 minutes if ctx has no deadline; that error wraps the
// context's and quotes poll's last. Either way it returns poll's last value. Each error that it
// waits out is logged at debug level.
func Wait[T any](ctx context.Context, poll func(context.Context) (T, error), options ...WaitOption) (T, error) {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultWaitLimit)
		defer cancel()
	}
	w := waiting{pauses: backoff.NewExponentialBackOff()}
	w.pauses.InitialInterval, w.pauses.MaxInterval = firstPause, longestPause
	for _, option := range options {
		if option.apply != nil {
			option.apply(&w)
		}
	}
	for {
		v, err := poll(ctx)
		if !errors.Is(err, ErrNotReady) && (w.stopIfGone || !errors.Is(err, ErrNotFound)) {
			return v, call.ExplainUnwrapped(call.ExplainLostNotFound(err), ErrNotReady, "ErrNotReady")
		}
		pause := w.pauses.NextBackOff()
		tflog.Debug(ctx, "Waiting to ask again", map[string]any{"error": err.Error(), "pause": pause.String()})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			// The last error is not wrapped: giving up on a 404 must not read as "gone".
			return v, fmt.Errorf("gave up waiting (%s): %w", err.Error(), ctx.Err())
		}
	}
}

// WaitGone calls poll, as [Wait] does, until it returns [ErrNotFound].
func WaitGone[T any](ctx context.Context, poll func(context.Context) (T, error), options ...WaitOption) error {
	_, err := Wait(ctx, func(ctx context.Context) (T, error) {
		v, err := poll(ctx)
		switch {
		case errors.Is(err, ErrNotFound):
			return v, nil
		case err == nil:
			return v, fmt.Errorf("%w: the object still exists", ErrNotReady)
		}
		return v, err
	}, options...)
	return err
}
