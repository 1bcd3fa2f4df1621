package behaviour

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

const (
	address = "example.com/plumb/test"
	it      = "test_thing.it"
)

var errRefused = errors.New("the API said no")

type (
	workspace = clitest.Workspace
	ctx       = context.Context
)

// fake is an API, and the handler of its objects. M has a string field ID, which becomes "1", "2" and so on.
type fake[M any] struct {
	// store is what the API does to an object that it is sent.
	store func(*M)
	// These stand in for a method if they are set. They can call post, get and put.
	create func(ctx, M) (M, error)
	read   func(ctx, M) (M, error)
	update func(ctx, M, M) (M, error)
	delete func(ctx, M) error

	mu      sync.Mutex
	objects map[string]M
	created int
	writes  []string
}

func idOf[M any](object *M) reflect.Value { return reflect.ValueOf(object).Elem().FieldByName("ID") }

func (f *fake[M]) post(object M) M {
	f.mu.Lock()
	f.created++
	idOf(&object).SetString(fmt.Sprint(f.created))
	f.mu.Unlock()
	return f.put(object)
}

func (f *fake[M]) put(object M) M {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.store != nil {
		f.store(&object)
	}
	if f.objects == nil {
		f.objects = map[string]M{}
	}
	f.objects[idOf(&object).String()] = object
	return object
}

func (f *fake[M]) get(id string) (M, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	object, found := f.objects[id]
	if !found {
		return object, fmt.Errorf("GET %s: %w", id, plumb.ErrNotFound)
	}
	return object, nil
}

func (f *fake[M]) remove(id string) error {
	_, err := f.get(id)
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.objects, id)
	return err
}

// drift edits an object behind Terraform's back.
func (f *fake[M]) drift(id string, edit func(*M)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	object := f.objects[id]
	edit(&object)
	f.objects[id] = object
}

func (f *fake[M]) log(call string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.writes = append(f.writes, call)
}

// wrote requires exactly these calls of Create, Update and Delete since it was last asked.
func (f *fake[M]) wrote(t *testing.T, want ...string) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.writes, want) {
		t.Errorf("the handler's calls were %q, want %q", f.writes, want)
	}
	f.writes = nil
}

func (f *fake[M]) Create(ctx ctx, want M) (M, error) {
	f.log("create")
	if f.create != nil {
		return f.create(ctx, want)
	}
	return f.post(want), nil
}

func (f *fake[M]) Read(ctx ctx, have M) (M, error) {
	if f.read != nil {
		return f.read(ctx, have)
	}
	return f.get(idOf(&have).String())
}

func (f *fake[M]) Update(ctx ctx, have, want M) (M, error) {
	f.log("update")
	if f.update != nil {
		return f.update(ctx, have, want)
	}
	return f.put(want), nil
}

func (f *fake[M]) Delete(ctx ctx, have M) error {
	f.log("delete")
	if f.delete != nil {
		return f.delete(ctx, have)
	}
	return f.remove(idOf(&have).String())
}

// none is the model of an empty provider block, and the client of a provider that needs none.
type none = struct{}

func provider(types ...plumb.Type[none]) *plumb.Provider {
	return plumb.NewProvider(address, func(ctx, none) (none, error) { return none{}, nil }, types...)
}

func always[H any](handler H) func(none) H { return func(none) H { return handler } }

// resource declares test_thing.
func (f *fake[M]) resource(options ...plumb.Option) plumb.Type[none] {
	return plumb.Resource("test_thing", always(f), options...)
}

// each runs test under each CLI, with a provider whose test_thing has the model M.
func each[M any](t *testing.T, describe func(*plumb.Schema, *M), test func(*testing.T, *workspace, *fake[M])) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[M]{}
		var options []plumb.Option
		if describe != nil {
			options = append(options, plumb.Describe(describe))
		}
		w.Serve(address, provider(api.resource(options...)).Server)
		test(t, w, api)
	})
}

// thing returns the configuration of test_thing.it.
func thing(body string, args ...any) string {
	return config("resource \"test_thing\" \"it\" {\n" + fmt.Sprintf(body, args...) + "\n}")
}

// config turns each <<expression>> into one that is unknown until this configuration is applied.
func config(text string) string {
	if !strings.Contains(text, "<<") {
		return text
	}
	return strings.NewReplacer("<<", "[", ">>", "][terraform_data.gate.output]").Replace(text) + gate(text)
}

// gate returns a resource whose output is 0, but is unknown in the first plan of each configuration.
func gate(text string) string {
	return fmt.Sprintf("\nresource \"terraform_data\" \"gate\" {\n input = 0\n triggers_replace = \"%x\"\n}\n", sha256.Sum256([]byte(text)))
}

// step plans and applies a configuration, after which a plan must be empty. It returns what was planned for it.
func step(t *testing.T, w *workspace, configuration string) *clitest.Object {
	t.Helper()
	plan := w.Write(configuration).Plan()
	plan.Apply()
	w.Settled()
	return plan.Get(it)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

// journal collects what an author's function saw, from the provider's goroutines.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

// take returns the distinct lines in the order in which they first came, and forgets them.
func (j *journal) take() (distinct []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, line := range j.lines {
		if !slices.Contains(distinct, line) {
			distinct = append(distinct, line)
		}
	}
	j.lines = nil
	return distinct
}

type named struct {
	ID   string `tf:",computed"`
	Name string
}

// route is an element to which the API gives an id. See numberRoutes.
type route struct {
	ID     string `tf:",computed"`
	Host   string
	Weight int
}

func (r *route) Describe(s *plumb.Schema) { plumb.Int(s, &r.Weight).Default(1) }

// numberRoutes gives each new route an id that tells its host and when it came, and reverses them.
func numberRoutes(routes []route, generation int) {
	for i := range routes {
		if routes[i].ID == "" {
			routes[i].ID = fmt.Sprint(routes[i].Host, generation)
		}
	}
	slices.Reverse(routes)
}
