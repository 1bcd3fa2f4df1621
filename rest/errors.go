package rest

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Error is an answer with a status other than 2xx. With 404 or 410, it is [plumb.ErrNotFound].
type Error struct {
	Status int
	// Message is what the API said, on one line and without the client's credentials.
	Message string

	request      string
	retryAfter   string
	listsNoError bool // the body is like {"errors": []}
}

func (e *Error) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, http.StatusText(e.Status)))
	return strings.TrimSuffix(e.request+": "+status+": "+e.Message, ": ")
}

// Is reports whether the target is [plumb.ErrNotFound] and the status means that.
func (e *Error) Is(target error) bool {
	return target == plumb.ErrNotFound && (e.Status == http.StatusNotFound || e.Status == http.StatusGone)
}

// messageKeys are where APIs put the text of an error.
var messageKeys = []string{"title", "message", "msg", "error", "error_description", "errors", "detail", "details"}

const (
	maxErrorBody = 64 << 10 // bytes that are searched for a message
	maxMessage   = 2000     // bytes that are shown
)

func (c *Client) newError(call exchange, answer *http.Response, body []byte) *Error {
	message := c.message(body)
	return &Error{
		Status: answer.StatusCode, Message: message, request: call.String(),
		retryAfter: answer.Header.Get("Retry-After"), listsNoError: message == "" && bytes.Contains(body, []byte("[]")),
	}
}

func (c *Client) message(body []byte) string {
	body = body[:min(len(body), maxErrorBody)]
	text := string(body)
	if v, err := wire.Decode(body); err == nil {
		if parts := messageParts(v); parts != nil {
			text = strings.Join(slices.Compact(parts), ": ")
		}
	}
	// Secrets are hidden first, since a part of one may not be recognised.
	text = c.secrets.Hide(text)
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > maxMessage {
		text = text[:maxMessage] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// messageParts returns nil for a value that has none of the usual keys.
func messageParts(v any) []string {
	object, _ := v.(map[string]any)
	var parts []string
	for _, key := range messageKeys {
		member, found := object[key]
		if found && parts == nil {
			parts = []string{}
		}
		elements, isList := member.([]any)
		if !isList {
			elements = []any{member}
		}
		for _, element := range elements {
			if !wire.IsEmpty(element) {
				parts = append(parts, wire.Text(element))
			}
		}
	}
	return parts
}

// maskedError is an error whose text has no credentials.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// Hide returns a text without the client's credentials, in any of their encodings.
func (c *Client) Hide(text string) string { return c.secrets.Hide(text) }

func (c *Client) masked(err error) error { return maskedError{c.secrets.Hide(err.Error()), err} }
