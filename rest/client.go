package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/wire"
)

// maxAnswer is the most bytes of one answer, after it is decompressed.
const maxAnswer = 64 << 20

// Client calls one API. It sends nothing to any other server, and may be used concurrently.
type Client struct {
	endpoint  *url.URL
	transport *signingTransport
	http      *http.Client
	secrets   *redact.Redactor
}

// NewClient makes a client, and sends no request. Give it the context of the provider's configure function.
func NewClient(ctx context.Context, config Config, options ...Option) (*Client, error) {
	endpoint, badEndpoint := config.endpointURL()
	name, value, badHeader := config.header()
	base, badTransport := config.transport()
	if err := errors.Join(badEndpoint, badHeader, badTransport); err != nil {
		return nil, err
	}
	c := &Client{endpoint: endpoint, transport: &signingTransport{base: base}, secrets: redact.New()}
	c.http = newHTTPClient(c.transport)
	// The user's header comes last, so that it wins.
	for _, option := range append(options[:len(options):len(options)], HeaderKey(name, value)) {
		if option.apply == nil {
			continue
		}
		if err := option.apply(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Request is one call of the API.
type Request struct {
	// Route is a method and a path below the endpoint, such as "PUT /teams/{id}/members/{user}".
	Route string
	// Params has the values of the route's placeholders. They are escaped.
	Params map[string]string
	Query  url.Values
	// Body is sent as JSON, unless it is nil.
	Body any
	// ContentType is application/json unless it is set.
	ContentType string
	// Idempotent says that the request may be sent again although it may have arrived. A GET always may.
	Idempotent bool
}

// Response is an answer with a status of 2xx.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	url       *url.URL // that was asked
	finalPath string   // that answered, after any redirects
}

// Do sends a request, and again while the server says that it is busy. A status other than 2xx is an [*Error].
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	route := wire.Route(request.Route)
	target, err := route.URL(c.endpoint, request.Params)
	if err != nil {
		return nil, err
	}
	call := exchange{
		method: route.Method(), url: withQuery(target, request.Query),
		contentType: cmp.Or(request.ContentType, "application/json"), idempotent: request.Idempotent,
	}
	if request.Body != nil {
		if call.body, err = json.Marshal(request.Body); err != nil {
			return nil, fmt.Errorf("%s: cannot write the body: %w", call, err)
		}
	}
	return c.sendWithRetries(ctx, call)
}

// Endpoint returns the URL of the API.
func (c *Client) Endpoint() *url.URL { return new(*c.endpoint) }

// RoundTrip makes the client an [http.RoundTripper], for an SDK or for a call that is not JSON. It adds
// the credentials and refuses any other server. It does not retry, and does not limit the answer.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := checkOrigin(c.endpoint, r.URL); err != nil {
		return nil, err
	}
	return c.transport.RoundTrip(r)
}

// follow gets an address that an answer names.
func (c *Client) follow(ctx context.Context, from *Response, reference string) (*Response, error) {
	target, err := from.url.Parse(reference)
	if err == nil {
		err = checkOrigin(c.endpoint, target)
	}
	if err != nil {
		return nil, c.masked(err)
	}
	return c.sendWithRetries(ctx, exchange{method: http.MethodGet, url: target})
}

// exchange is a request that is ready to be sent.
type exchange struct {
	method      string
	url         *url.URL
	body        []byte
	contentType string
	idempotent  bool
}

func (e exchange) String() string { return e.method + " " + e.url.EscapedPath() }

func (c *Client) send(ctx context.Context, call exchange) (*Response, error) {
	request, err := http.NewRequestWithContext(ctx, call.method, call.url.String(), bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, */*;q=0.5")
	if call.body != nil {
		request.Header.Set("Content-Type", call.contentType)
	}
	answer, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, errors.Unwrap(err)) // the outer error only repeats the URL
	}
	defer answer.Body.Close()
	tflog.Debug(ctx, "Called the API", map[string]any{"request": c.secrets.Hide(call.String()), "status": answer.StatusCode})
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswer+1))
	if answer.StatusCode >= http.StatusInternalServerError {
		// Some servers close the connection after a failure, unannounced. A create that met that could not be sent again.
		c.transport.base.CloseIdleConnections()
	}
	response := &Response{Status: answer.StatusCode, Header: answer.Header, Body: body, url: call.url, finalPath: answer.Request.URL.EscapedPath()}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: the answer broke off: %w", call, err)
	case len(body) > maxAnswer:
		return nil, fmt.Errorf("%s: the answer has more than %d MiB, which is the limit", call, maxAnswer>>20)
	case answer.StatusCode == http.StatusSeeOther && answer.Header.Get("Location") != "":
		return c.seeOther(ctx, response), nil
	case answer.StatusCode/100 != 2:
		return nil, c.newError(call, answer, body)
	}
	return response, nil
}

// seeOther fetches the result of a write that was answered with 303. The write has been made, so a failure
// here must neither repeat it nor lose its Location.
func (c *Client) seeOther(ctx context.Context, written *Response) *Response {
	written.Status, written.Body = http.StatusOK, nil
	if result, err := c.follow(ctx, written, written.Header.Get("Location")); err == nil {
		written.Status, written.Body = result.Status, result.Body
	}
	return written
}

// decode returns the JSON of an answer, or nil if it has no body.
func (c *Client) decode(r *Response) (any, error) {
	v, err := wire.Decode(r.Body)
	if err != nil {
		// Nothing of the body is quoted: it may hold a secret that is not known yet.
		return nil, c.masked(fmt.Errorf("the answer from %s is not JSON (its type is %q); check that endpoint names the API and not a web page", r.url.EscapedPath(), r.Header.Get("Content-Type")))
	}
	return v, nil
}
