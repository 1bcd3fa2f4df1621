package learn

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/recording"
	"github.com/plumb-tf/plumb/rest"
)

const (
	passwordHeader = "X-Plumb-Recorder"
	// maxRecorded is the most bytes of one answer that a recording takes.
	maxRecorded = 8 << 20
)

// keptHeaders are those of an answer that package rest acts on.
var keptHeaders = []string{"Location", "Operation-Location", "Link"}

// recorder is a local server that passes requests on to the real one, and keeps them with their answers.
type recorder struct {
	client   *rest.Client
	provider *model.Provider
	// password keeps other programs on this machine from borrowing the client's credentials.
	password string

	mu        sync.Mutex
	exchanges []recording.Exchange
}

func newRecorder(client *rest.Client, provider *model.Provider) *recorder {
	return &recorder{client: client, provider: provider, password: rand.Text()}
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Header.Get(passwordHeader) != r.password {
		http.Error(w, "this server is for plumb learn", http.StatusForbidden)
		return
	}
	target, query := *request.URL, request.URL.Query()
	for _, credential := range r.provider.Credentials {
		if credential.In == "query" && query.Has(credential.Parameter) {
			query.Del(credential.Parameter)
			target.RawQuery = query.Encode()
		}
	}
	body, _ := io.ReadAll(request.Body)
	// The answer may name a new object, so the request goes on even if the provider has given up.
	e, err := r.pass(context.WithoutCancel(request.Context()), recording.Exchange{Method: request.Method, Target: target.RequestURI(), Body: body}, request.Header.Get("Content-Type"))
	if err != nil {
		http.Error(w, r.client.Hide(err.Error()), http.StatusInternalServerError)
		return
	}
	e.WriteAnswer(w)
}

// pass sends a request to the real server, and returns it with the answer.
func (r *recorder) pass(ctx context.Context, e recording.Exchange, contentType string) (recording.Exchange, error) {
	base := strings.TrimSuffix(r.client.Endpoint().String(), "/")
	request, err := http.NewRequestWithContext(ctx, e.Method, base+strings.TrimPrefix(e.Target, recording.BasePath), bytes.NewReader(e.Body))
	if err != nil {
		return e, err
	}
	request.Header.Set("Accept", "application/json, */*;q=0.5")
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	answer, err := r.client.RoundTrip(request)
	if err != nil {
		return e, err
	}
	defer answer.Body.Close()
	e.Status, e.Header = answer.StatusCode, map[string]string{}
	if e.Answer, err = io.ReadAll(io.LimitReader(answer.Body, maxRecorded)); err != nil {
		return e, err
	}
	for _, name := range keptHeaders {
		if value := strings.Join(answer.Header.Values(name), ", "); value != "" {
			e.Header[name] = localize(value, r.client.Endpoint())
		}
	}
	// A refusal to be hurried is no part of the lifecycle, and its test should not wait.
	if e.Status != http.StatusTooManyRequests && e.Status != http.StatusServiceUnavailable {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.exchanges = append(r.exchanges, e)
	}
	return e, nil
}

// localize makes the addresses in a header lead to whichever server gives the answer.
func localize(header string, endpoint *url.URL) string {
	path := strings.TrimSuffix(endpoint.EscapedPath(), "/") + "/"
	if rest, isRelative := strings.CutPrefix(header, path); isRelative {
		return recording.BasePath + "/" + rest
	}
	return strings.NewReplacer(endpoint.Scheme+"://"+endpoint.Host+path, recording.BasePath+"/", "<"+path, "<"+recording.BasePath+"/").Replace(header)
}

// readAgain repeats each read after the destroy, since a test asks whether the objects are gone.
func (r *recorder) readAgain(ctx context.Context) error {
	var targets []string
	for _, e := range r.exchanges {
		if e.IsRead() && !slices.Contains(targets, e.Target) {
			targets = append(targets, e.Target)
		}
	}
	for _, target := range targets {
		if _, err := r.pass(ctx, recording.Exchange{Method: http.MethodGet, Target: target}, ""); err != nil {
			return err
		}
	}
	return nil
}
