package rest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	requestTimeout = 5 * time.Minute
	maxRedirects   = 10
)

// signingTransport adds the credentials as a request leaves, so that no URL in an error has them.
type signingTransport struct {
	base    *http.Transport
	signers []func(*http.Request) error
}

func (t *signingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	signed := r.Clone(r.Context())
	for _, sign := range t.signers {
		if err := sign(signed); err != nil {
			return nil, err
		}
	}
	return t.base.RoundTrip(signed)
}

func newHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: checkRedirect, Timeout: requestTimeout}
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	last := earlier[len(earlier)-1]
	switch {
	case len(earlier) >= maxRedirects:
		return errors.New("the server redirects without end")
	case next.Method != last.Method && next.Response.StatusCode == http.StatusSeeOther:
		return cmp.Or(checkOrigin(earlier[0].URL, next.URL), http.ErrUseLastResponse) // see [Client.seeOther]
	case next.Method != last.Method:
		// The GET that net/http would send succeeds, and the write would seem to have been made.
		return fmt.Errorf("the server redirects to %s with status %d, which would drop the request's body; check endpoint", next.URL.Path, next.Response.StatusCode)
	}
	return checkOrigin(earlier[0].URL, next.URL)
}

// checkOrigin refuses an address on another server, which would get the credentials and the body.
func checkOrigin(home, target *url.URL) error {
	if origin(home) != origin(target) {
		return fmt.Errorf("the server points to %s, and requests go only to %s; if the API has moved, change endpoint", origin(target), origin(home))
	}
	return nil
}

func origin(u *url.URL) string {
	usualPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	host := strings.TrimSuffix(u.Host, ":"+cmp.Or(usualPort, "0"))
	return u.Scheme + "://" + strings.ToLower(host)
}

// withQuery returns a copy of u in which the parameters have these values.
func withQuery(u *url.URL, params url.Values) *url.URL {
	changed := *u
	if len(params) > 0 {
		query := u.Query()
		for name, values := range params {
			query[name] = values
		}
		changed.RawQuery = query.Encode()
	}
	return &changed
}
