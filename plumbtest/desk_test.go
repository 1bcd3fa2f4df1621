package plumbtest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

// drawer is an API in memory for objects of any model, and their handler. It is correct until a hook is set.
type drawer[T any] struct {
	objects sync.Map
	key     func(T) string
	// stored is what the API makes of a request, and answered what Read makes of that.
	stored   func(T) T
	answered func(have, found T) T
	// remove takes the place of deleting.
	remove func(ctx context.Context, have T)
}

// use makes the drawer the one resource type of the provider desk.
func (d *drawer[T]) use(w *pt.Workspace, typeName string, options ...plumb.Option) {
	type config struct {
		Token string `tf:",optional"`
	}
	w.SetPatience(50 * time.Millisecond)
	w.Use(pt.Protocol6("desk", plumb.NewProvider("example.com/acme/desk",
		func(context.Context, config) (*drawer[T], error) { return d, nil },
		plumb.Resource(typeName, func(d *drawer[T]) *drawer[T] { return d }, options...)).Server))
}

func (d *drawer[T]) Create(_ context.Context, want T) (T, error) {
	if d.stored != nil {
		want = d.stored(want)
	}
	d.objects.Store(d.key(want), want)
	return want, nil
}

func (d *drawer[T]) Read(_ context.Context, have T) (T, error) {
	found, exists := d.objects.Load(d.key(have))
	switch {
	case !exists:
		return have, plumb.ErrNotFound
	case d.answered != nil:
		return d.answered(have, found.(T)), nil
	}
	return found.(T), nil
}

func (d *drawer[T]) Update(ctx context.Context, _, want T) (T, error) { return d.Create(ctx, want) }

func (d *drawer[T]) Delete(ctx context.Context, have T) error {
	if d.remove != nil {
		d.remove(ctx, have)
	} else {
		d.objects.Delete(d.key(have))
	}
	return nil
}

func (d *drawer[T]) forgetting() *drawer[T] {
	d.remove = func(context.Context, T) {}
	return d
}

// route has an id from the API, which respells and reorders it.
type route struct {
	ID          string `tf:",computed"`
	Name        string
	Zone        string   `tf:",optional,replace"`
	Policy      string   `tf:",optional"`
	Tags        []string `tf:",optional,unordered"`
	Hosts       []host   `tf:",optional,set"`
	Region      *string  `tf:",optional,computed"`
	Secret      string   `tf:",optional,sensitive,noread"`
	SkipDestroy *bool
	Timeout     int
}

type host struct {
	Name  string
	Token string `tf:",optional,sensitive,noread"`
}

func (r *route) Describe(s *plumb.Schema) {
	plumb.String(s, &r.Name).IgnoreCase()
	plumb.String(s, &r.Policy).JSON()
	plumb.String(s, plumb.Each(s, &r.Tags)).IgnoreCase()
	plumb.Int(s, &r.Timeout).Default(30)
}

func (h *host) Describe(s *plumb.Schema) { plumb.String(s, &h.Name).IgnoreCase() }

func newRoutes() *drawer[route] {
	var mu sync.Mutex
	made := 0
	return &drawer[route]{key: func(r route) string { return r.ID }, stored: func(r route) route {
		mu.Lock()
		defer mu.Unlock()
		if r.ID == "" {
			made++
			r.ID = fmt.Sprint("r-", made)
		}
		r.Name, r.Policy, r.Region, r.Secret = strings.ToLower(r.Name), strings.ReplaceAll(r.Policy, ":", " : "), new("eu"), ""
		r.Tags = slices.Sorted(strings.FieldsSeq(strings.ToLower(strings.Join(r.Tags, " "))))
		for i, h := range r.Hosts {
			r.Hosts[i] = host{Name: strings.ToLower(h.Name)}
		}
		return r
	}}
}

const web = "desk_route.web"

func webWith(arguments string) string {
	return "resource \"desk_route\" \"web\" {\n  name = \"Web\"\n" + arguments + "\n}\n"
}

// page has no id. Its book and name find it.
type page struct {
	Book  string `tf:",replace"`
	Name  string `tf:",replace"`
	Paper string `tf:",optional,replace"`
}

func (p *page) Describe(s *plumb.Schema) { s.ImportBy(plumb.Attr(s, &p.Book), plumb.Attr(s, &p.Name)) }

func newPages() *drawer[page] {
	return &drawer[page]{key: func(p page) string { return p.Book + "\n" + p.Name }}
}

func pageWith(arguments string) string {
	return "resource \"desk_page\" \"p\" {\n  book = \"a/\\\"b\"\n  name = \"c/d\"\n" + arguments + "\n}\n"
}
