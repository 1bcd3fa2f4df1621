package check_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
)

type account struct {
	ID      string `tf:",computed,identity"`
	Name    string
	Secrets map[string]string `tf:",optional,writeonly"`
	Logins  []login           `tf:",optional"`
	Version *int              `tf:",noread"`
}

type login struct {
	User     string
	Password string `tf:",writeonly"`
}

// accounts is an API, and the handler of its objects.
type accounts struct {
	mu      sync.Mutex
	created int
	objects map[string]account
}

func (a *accounts) Create(ctx context.Context, want account) (account, error) {
	a.created++
	want.ID = "a-" + strconv.Itoa(a.created)
	return a.Update(ctx, want, want)
}

func (a *accounts) Read(_ context.Context, have account) (account, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if found, exists := a.objects[have.ID]; exists {
		return found, nil
	}
	return have, plumb.ErrNotFound
}

func (a *accounts) Update(_ context.Context, _, want account) (account, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.objects[want.ID] = want
	return want, nil
}

func (a *accounts) Delete(_ context.Context, have account) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.objects, have.ID)
	return nil
}

type ticket struct {
	Scopes []string `tf:",optional"`
	Token  string   `tf:",computed"`
}

type tickets struct{}

func (tickets) Open(ctx context.Context, want ticket) (ticket, error) {
	plumb.RenewAt(ctx, time.Now().Add(time.Hour))
	want.Token = time.Now().String()
	return want, nil
}

func (tickets) Renew(_ context.Context, have ticket) (ticket, error) { return have, nil }

func describePeers(first *peer, rest map[string][]float64, anything ...plumb.Dynamic) (string, error) {
	if first == nil {
		return "", plumb.ArgumentError(0, errors.New("a null value is of no use"))
	}
	return fmt.Sprint(first.Host, rest, len(anything)), nil
}

type peer struct {
	Host string
	Port *int
}

// The advice for Plumb says that it prevents these faults.
func TestProviderOnPlumbRaisesNoAlarm(t *testing.T) {
	api := &accounts{objects: map[string]account{}}
	handler := func(struct{}) *accounts { return api }
	moved := plumb.MoveFrom(plumb.Source{Type: "toy_it"}, func(_ context.Context, old struct{ ID string }) (account, error) { return account{ID: old.ID}, nil })
	provider := plumb.NewProvider("example.com/test/toy", func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil },
		plumb.Resource("toy_it", handler), plumb.Resource("toy_heir", handler, moved),
		plumb.Ephemeral("toy_ticket", func(struct{}) tickets { return tickets{} }),
	).With(
		plumb.Function("describe", describePeers).Param("first", "").Param("rest", "").Param("anything", ""),
		plumb.Function("zero", func() int { return 0 }),
	)
	dir := examples(t, `resource "toy_it" "a" { name = "a" }`)
	write(t, filepath.Join(dir, "ephemeral-resources", "toy_ticket", "ephemeral-resource.tf"), `ephemeral "toy_ticket" "a" {}`)
	report, err := check.Run(t.Context(), client.InProcess6(provider.Server), check.Options{Live: true, Examples: dir})
	if err != nil || len(api.objects) > 0 || len(report.Warnings) > 0 {
		t.Errorf("%v, %v; the API has %v", err, report.Warnings, api.objects)
	}
	for _, f := range report.Findings {
		t.Errorf("false alarm: %s\n%s\n%s", f, f.Detail, f.Steps[len(f.Steps)-1].Config)
	}
	for _, c := range report.Coverage {
		if c.Type != "toy_heir" && (c.Uncovered != "" || c.Reached < c.Paths) {
			t.Errorf("not covered: %#v", c)
		}
	}
}
