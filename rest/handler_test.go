package rest_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/plumbtest"
	"github.com/plumb-tf/plumb/rest"
)

type App struct {
	ID       int64    `tf:",computed"`
	Team     string   `tf:",replace" api:"-"`
	Name     string   `api:"displayName"`
	Note     string   `tf:",optional"`
	Owners   []string `tf:",optional,unordered" api:",read=people.login"`
	TTL      string   `tf:",optional"`
	Public   *bool    `tf:",optional,computed" api:",create=-"`
	Seed     string   `tf:",optional,noread" api:",update=-"`
	Secret   string   `tf:",computed,noread,sensitive"`
	Revision int      `tf:",volatile" api:",update=revision"`
}

func (a *App) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &a.Team), plumb.Attr(s, &a.ID))
	plumb.String(s, &a.TTL).Canonical(rest.Seconds)
}

type Apps struct {
	Team  string
	Name  string `tf:",optional" api:"?name"`
	Items []App  `tf:",computed" api:",items"`
}

var appAPI = rest.API{
	Create: rest.Op{Route: "POST /teams/{team}/apps"},
	Read:   rest.Op{Route: "GET /teams/{team}/apps/{id}", Unwrap: "data"},
	Update: rest.Op{Route: "PATCH /teams/{team}/apps/{id}"},
	Delete: rest.Op{Route: "DELETE /teams/{team}/apps/{id}"},
	Gone:   []rest.Gone{{Status: 400, Text: "no such app"}},
}

// appServer holds one app. It merges updates, and answers in other shapes than it takes.
type appServer struct {
	mu        sync.Mutex
	app       map[string]any
	revision  int
	failReads bool
}

func (s *appServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, _ := io.ReadAll(r.Body)
	body, _ := wire.Decode(text)
	fields, _ := body.(map[string]any)
	switch {
	case r.Method == http.MethodPost:
		s.app, s.revision = fields, 1
		s.app["public"] = false
		fmt.Fprint(w, `{"data": {"id": 9007199254740993, "secret": "shown-once"}}`)
	case s.app == nil:
		http.Error(w, "no such app", http.StatusBadRequest)
	case r.Method == http.MethodDelete:
		s.app = nil
	case r.Method == http.MethodPatch && wire.Text(fields["revision"]) != fmt.Sprint(s.revision):
		http.Error(w, "stale revision", http.StatusConflict)
	case r.Method == http.MethodPatch:
		maps.Copy(s.app, fields)
		s.revision++
	case s.failReads:
		http.Error(w, "out of order", http.StatusInternalServerError)
	case strings.HasSuffix(r.URL.Path, "/apps") && r.FormValue("name") == s.app["displayName"]:
		fmt.Fprint(w, wire.JSON([]any{s.answer()}))
	default:
		fmt.Fprint(w, wire.JSON(map[string]any{"data": s.answer()}))
	}
}

func (s *appServer) answer() map[string]any {
	answer := map[string]any{"id": "9007199254740993", "revision": s.revision, "displayName": s.app["displayName"], "note": s.app["note"], "public": s.app["public"]}
	if s.app["ttl"] == "1h" {
		answer["ttl"] = 3600
	}
	owners, _ := s.app["owners"].([]any)
	var people []any
	for _, owner := range owners {
		people = append([]any{map[string]any{"login": owner}}, people...)
	}
	answer["people"] = people
	return answer
}

func (s *appServer) edit(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

type config struct{ rest.Config }

func (c *config) Describe(s *plumb.Schema) { c.FromEnv(s, "ACME") }

func newProvider(types ...plumb.Type[*rest.Client]) *plumb.Provider {
	configure := func(ctx context.Context, c config) (*rest.Client, error) { return rest.NewClient(ctx, c.Config) }
	return plumb.NewProvider("example.com/acme/acme", configure, types...)
}

func appWorkspace(t *testing.T) (*plumbtest.Workspace, *appServer) {
	server := &appServer{}
	t.Setenv("ACME_ENDPOINT", serve(t, server.ServeHTTP))
	provider := newProvider(
		rest.Resource[App]("acme_app", appAPI),
		rest.DataSource[App]("acme_app", appAPI),
		rest.ListDataSource[Apps]("acme_apps", rest.Op{Route: "GET /teams/{team}/apps"}),
	)
	return plumbtest.New(t, plumbtest.Protocol6("acme", provider.Server)), server
}

func app(arguments ...string) string {
	return "resource \"acme_app\" \"a\" {\nteam = \"red\"\nname = \"web\"\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func TestLifecycle(t *testing.T) {
	w, server := appWorkspace(t)
	w.Apply(app(`note = "n"`, `owners = ["al", "bo"]`, `ttl = "1h"`, `public = true`, `seed = "s"`),
		plumbtest.Equal("acme_app.a.id", int64(9007199254740993)),
		plumbtest.Equal("acme_app.a.ttl", "1h"),
		plumbtest.Equal("acme_app.a.revision", 2))
	w.Import("acme_app.a", plumbtest.Ignore("seed", "secret"))

	w.Apply(app(`seed = "s"`), plumbtest.Updates("acme_app.a"), plumbtest.Null("acme_app.a.note"), plumbtest.Equal("acme_app.a.secret", "shown-once"))
	if got, want := wire.JSON(server.app), `{"displayName":"web","note":"","owners":[],"public":true,"revision":2,"seed":"s","ttl":""}`; got != want {
		t.Errorf("the server has %s, want %s", got, want)
	}
	w.Apply(app(`seed = "other"`), plumbtest.Error("the API cannot change seed"))

	server.edit(func() { server.app["note"] = "drift" })
	w.Plan(app(`seed = "s"`), plumbtest.Updates("acme_app.a"))
	server.edit(func() { server.app = nil })
	w.Apply(app(), plumbtest.Creates("acme_app.a"))
}

func TestDataSources(t *testing.T) {
	w, _ := appWorkspace(t)
	w.Apply(app(`note = "n"`)+`
		data "acme_app" "one" {
			team = "red"
			id   = acme_app.a.id
		}
		data "acme_apps" "all" {
			team = "red"
			name = data.acme_app.one.name
		}`,
		plumbtest.Equal("data.acme_app.one.public", false),
		plumbtest.Equal("data.acme_apps.all.items[*].note", []string{"n"}))
}

func TestObjectIsSavedOnceItHasAnID(t *testing.T) {
	w, server := appWorkspace(t)
	server.failReads = true
	w.Apply(app(), plumbtest.Error("out of order"))
	server.edit(func() { server.failReads = false })
	w.Plan(app(), plumbtest.Replaces("acme_app.a"))
}

func TestWrongTableIsAWrongDeclaration(t *testing.T) {
	type wrong struct {
		ID string `api:",sometimes"`
	}
	err := newProvider(rest.Resource[wrong]("acme_thing", rest.API{Create: rest.Op{Route: "/things"}, Read: rest.Op{Route: "GET /things/{name}"}})).Validate()
	for _, text := range []string{`"sometimes" is no option`, `"/things" is not a route`, `needs "name"`} {
		wantError(t, err, text)
	}
}
