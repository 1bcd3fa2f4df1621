package rest_test

import (
	"compress/gzip"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/rest"
)

const token = "tok-8f3a91c2d7"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func newClient(t *testing.T, config rest.Config, options ...rest.Option) *rest.Client {
	t.Helper()
	client, err := rest.NewClient(t.Context(), config, options...)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func clientOf(t *testing.T, handler http.HandlerFunc) *rest.Client {
	return newClient(t, rest.Config{Endpoint: serve(t, handler), Header: "X-Token: " + token})
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), token) {
		t.Errorf("got the error %v; want one with %q and no credentials", err, text)
	}
}

func TestAuthentication(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); r.URL.Path == "/token" && id == "app" && secret == token && r.FormValue("scope") == "read" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "issued-4417", "token_type": "bearer"}`)
			return
		}
		fmt.Fprint(w, r.URL.Path, "|", r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Header.Get("Cookie"), r.URL.RawQuery)
	})
	for want, option := range map[string]rest.Option{
		"/me|Bearer t":           rest.Bearer("t"),
		"/me|Basic dTpw":         rest.Basic("u", "p"),
		"/me|k":                  rest.HeaderKey("X-Key", "k"),
		"/me|key=a%26b":          rest.QueryKey("key", "a&b"),
		"/me|session=s":          rest.CookieKey("session", "s"),
		"/me|Bearer issued-4417": rest.OAuth2("/token", "app", token, "read"),
		"/me|":                   rest.Bearer(""),
		"/api/v1/me|":            rest.BasePath("/api/v1"),
	} {
		got, err := newClient(t, rest.Config{Endpoint: endpoint}, option).Do(t.Context(), rest.Request{Route: "GET /me"})
		if err != nil || string(got.Body) != want {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
}

func TestWrongConfig(t *testing.T) {
	const endpoint = "https://api.example.com"
	for text, config := range map[string]rest.Config{
		"endpoint must be a URL":     {Endpoint: "api.example.com"},
		"give credentials in header": {Endpoint: "https://me:" + token + "@api.example.com"},
		`of the form "Name: value"`:  {Endpoint: endpoint, Header: "Bearer " + token},
		"header must be one line":    {Endpoint: endpoint, Header: "A: b\r\nC: " + token},
		"has no certificate in PEM":  {Endpoint: endpoint, CACertificate: "ca.pem"},
		"a certificate and its key":  {Endpoint: endpoint, ClientKey: token},
		"proxy must be a URL":        {Endpoint: endpoint, Proxy: token},
	} {
		_, err := rest.NewClient(t.Context(), config)
		wantError(t, err, text)
	}
	_, err := rest.NewClient(t.Context(), rest.Config{Endpoint: endpoint}, rest.OAuth2("", "app", token))
	wantError(t, err, "the URL that issues tokens")
}

func TestTLSAndProxy(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) })
	server := httptest.NewTLSServer(echo)
	t.Cleanup(server.Close)
	get := func(config rest.Config) (*rest.Response, error) {
		return newClient(t, config).Do(t.Context(), rest.Request{Route: "GET /me"})
	}
	_, err := get(rest.Config{Endpoint: server.URL})
	wantError(t, err, "certificate")

	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	behindProxy := serve(t, http.NotFound)
	for _, c := range []struct {
		config rest.Config
		want   string
	}{
		{rest.Config{Endpoint: server.URL, CACertificate: authority}, "/me"},
		{rest.Config{Endpoint: server.URL, InsecureSkipVerify: new(true)}, "/me"},
		{rest.Config{Endpoint: behindProxy, Proxy: serve(t, echo)}, behindProxy + "/me"},
	} {
		if got, err := get(c.config); err != nil || string(got.Body) != c.want {
			t.Errorf("got %+v, %v; want %s", got, err, c.want)
		}
	}
}

func TestRetries(t *testing.T) {
	const hangUp = 0
	for _, c := range []struct {
		request rest.Request
		status  int
		calls   int32
	}{
		{rest.Request{Route: "GET /a"}, 429, 2},
		{rest.Request{Route: "GET /a"}, 503, 2},
		{rest.Request{Route: "GET /a"}, hangUp, 2},
		{rest.Request{Route: "GET /a"}, 500, 1},
		{rest.Request{Route: "PATCH /a", Body: 1, Idempotent: true}, 503, 2},
		{rest.Request{Route: "POST /a", Body: 1}, 429, 2},
		{rest.Request{Route: "POST /a", Body: 1}, 503, 1},
		{rest.Request{Route: "POST /a", Body: 1}, 504, 1},
		{rest.Request{Route: "POST /a", Body: 1}, hangUp, 1},
	} {
		t.Run(fmt.Sprint(c.request.Route, c.status), func(t *testing.T) {
			t.Parallel()
			var calls atomic.Int32
			_, err := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				switch {
				case c.request.Body != nil && string(body) != "1":
					t.Errorf("the body is %q", body)
				case calls.Add(1) > 1:
				case c.status == hangUp:
					panic(http.ErrAbortHandler)
				default:
					w.Header().Set("Retry-After", "0")
					w.WriteHeader(c.status)
				}
			}).Do(t.Context(), c.request)
			if calls.Load() != c.calls || (err == nil) != (c.calls == 2) {
				t.Errorf("%d calls, %v; want %d", calls.Load(), err, c.calls)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for _, header := range []string{"3600", "99999999999999999999", "Fri, 31 Dec 2100 23:59:59 GMT"} {
		_, err := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		}).Do(t.Context(), rest.Request{Route: "GET /a"})
		wantError(t, err, "the server asks to wait")
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "200")
		w.WriteHeader(http.StatusTooManyRequests)
		go cancel()
	}).Do(ctx, rest.Request{Route: "GET /a"})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gives %v", err)
	}
}

func TestNothingGoesToAnotherServer(t *testing.T) {
	other := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other server got %s %s", r.Method, r.URL) })
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/linked":
			w.Header().Set("Link", "<"+other+`/2>; rel="next"`)
			fmt.Fprint(w, "[1]")
		case "/named":
			fmt.Fprintf(w, `{"items": [1], "next": %q}`, other)
		default:
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		}
	})
	const refusal = "requests go only to"
	_, err := client.Do(t.Context(), rest.Request{Route: "POST /moved", Body: "secret"})
	wantError(t, err, refusal)
	for _, route := range []string{"GET /moved", "GET /linked", "GET /named"} {
		_, err = client.List(t.Context(), rest.Op{Route: route, Paging: rest.Paging{Next: "next"}}, nil, nil)
		wantError(t, err, refusal)
	}
	_, err = client.RoundTrip(httptest.NewRequest(http.MethodGet, other, nil))
	wantError(t, err, refusal)
	issuer := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusTemporaryRedirect) })
	_, err = newClient(t, rest.Config{Endpoint: issuer}, rest.OAuth2("/token", "app", token)).Do(t.Context(), rest.Request{Route: "GET /me"})
	wantError(t, err, refusal)
}

func TestRedirectsOnTheSameServer(t *testing.T) {
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/old":
			http.Redirect(w, r, "/new", http.StatusMovedPermanently)
		case "/circle":
			http.Redirect(w, r, "/circle", http.StatusFound)
		default:
			fmt.Fprint(w, r.Header.Get("X-Token"))
		}
	})
	if got, err := client.Do(t.Context(), rest.Request{Route: "GET /old"}); err != nil || string(got.Body) != token {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := client.Do(t.Context(), rest.Request{Route: "DELETE /old"})
	wantError(t, err, "with status 301")
	_, err = client.Do(t.Context(), rest.Request{Route: "GET /circle"})
	wantError(t, err, "without end")
}

func TestAWriteThatIsAnsweredWith303IsSentOnce(t *testing.T) {
	for status, want := range map[int]string{http.StatusOK: "made", http.StatusTooManyRequests: "made", http.StatusForbidden: ""} {
		var writes, reads atomic.Int32
		got, err := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				writes.Add(1)
				http.Redirect(w, r, "/things/7", http.StatusSeeOther)
				return
			}
			if reads.Add(1) == 1 {
				w.WriteHeader(status)
			}
			fmt.Fprint(w, "made")
		}).Do(t.Context(), rest.Request{Route: "POST /things", Body: 1})
		if err != nil || writes.Load() != 1 || string(got.Body) != want || got.Header.Get("Location") != "/things/7" {
			t.Errorf("after %d: %d writes, %+v, %v", status, writes.Load(), got, err)
		}
	}
}

func TestAConnectionIsNotUsedAgainAfterAFailure(t *testing.T) {
	var failed atomic.Value
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if failed.CompareAndSwap(nil, r.RemoteAddr) {
			http.Error(w, "failed", http.StatusInternalServerError)
		} else if failed.Load() == r.RemoteAddr {
			panic(http.ErrAbortHandler)
		}
	})
	_, err := client.Do(t.Context(), rest.Request{Route: "POST /a", Body: 1})
	wantError(t, err, "500")
	if _, err := client.Do(t.Context(), rest.Request{Route: "POST /a", Body: 1}); err != nil {
		t.Error(err)
	}
}

func TestEchoedCredentialsAreMasked(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization")+r.Header.Get("Cookie")+r.URL.RawQuery, http.StatusUnauthorized)
	})
	const secret = token + "/+="
	for want, option := range map[string]rest.Option{
		"Basic bWU6(sensitive value)": rest.Basic("me", secret), "Bearer (sensitive value)": rest.Bearer(secret + "\n"),
		"key=(sensitive value)": rest.QueryKey("key", secret), "session=(sensitive value)": rest.CookieKey("session", secret),
	} {
		_, err := newClient(t, rest.Config{Endpoint: endpoint}, option).Do(t.Context(), rest.Request{Route: "GET /a"})
		wantError(t, err, ": "+want)
	}
}

func TestSizeLimitCountsDecompressedBytes(t *testing.T) {
	_, err := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer packer.Close()
		for range 65 {
			_, _ = packer.Write(make([]byte, 1<<20))
		}
	}).Do(t.Context(), rest.Request{Route: "GET /a"})
	wantError(t, err, "more than 64 MiB")
}

func TestErrorsCarryTheMessage(t *testing.T) {
	for body, want := range map[string]string{
		`{"message": "name is taken", "url": "x"}`:              ": name is taken",
		`{"errors": ["one", "two"]}`:                            ": one: two",
		`{"message": "Invalid", "errors": [{"field": "name"}]}`: `: Invalid: {"field":"name"}`,
		`{"name": ["is required"]}`:                             `: {"name": ["is required"]}`,
		"plain\n\x1b[2Jtext":                                    ": plain [2Jtext",
		`{"error": "bad key ` + token + `"}`:                    ": bad key (sensitive value)",
		"":                                                      "",
	} {
		endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, body)
		})
		_, err := newClient(t, rest.Config{Endpoint: endpoint, Header: "Authorization: token " + token}).Do(t.Context(), rest.Request{Route: "GET /a"})
		if want = "GET /a: 404 Not Found" + want; !errors.Is(err, plumb.ErrNotFound) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSeconds(t *testing.T) {
	for text, want := range map[string]string{"1h": "3600", "60m": "3600", "3600": "3600", "2d": "172800", "1.5s": "1.5", "0": "0", "": "", "odd": "odd"} {
		if got := rest.Seconds(text); got != want {
			t.Errorf("Seconds(%q) = %q, want %q", text, got, want)
		}
	}
}
