package rest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTriesWhenBusy   = 8
	maxTriesWhenBroken = 3
	longestRetryAfter  = 5 * time.Minute
)

func (c *Client) sendWithRetries(ctx context.Context, call exchange) (*Response, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 250*time.Millisecond, 2
	for tries := 1; ; tries++ {
		response, err := c.send(ctx, call)
		if err == nil {
			return response, nil
		}
		if tries >= allowedTries(call, err) {
			return nil, c.masked(err)
		}
		pause := max(pauses.NextBackOff(), retryAfter(err))
		if pause > longestRetryAfter {
			return nil, c.masked(fmt.Errorf("%w; the server asks to wait %s", err, pause.Round(time.Second)))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, c.masked(fmt.Errorf("%w; gave up waiting to try again: %w", err, ctx.Err()))
		}
	}
}

// allowedTries says how often a request that fails like this may be sent. One that is not idempotent
// is sent again only if it surely had no effect: a gateway answers 503 also after it has passed a request on.
func allowedTries(call exchange, err error) int {
	repeatable := call.idempotent || call.method == http.MethodGet || call.method == http.MethodHead
	if refusal, ok := errors.AsType[*Error](err); ok {
		switch refusal.Status {
		case http.StatusTooManyRequests:
			return maxTriesWhenBusy
		case http.StatusServiceUnavailable:
			if repeatable {
				return maxTriesWhenBusy
			}
		case http.StatusBadGateway, http.StatusGatewayTimeout:
			if repeatable {
				return maxTriesWhenBroken
			}
		}
		return 1
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	if repeatable && (isNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return maxTriesWhenBroken
	}
	return 1
}

// retryAfter reads a Retry-After header, which has seconds or a date.
func retryAfter(err error) time.Duration {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return 0
	}
	if seconds, err := strconv.ParseUint(refusal.retryAfter, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(refusal.retryAfter); err == nil {
		return time.Until(date)
	}
	return 0
}
