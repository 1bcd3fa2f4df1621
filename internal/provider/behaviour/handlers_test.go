package behaviour

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

func TestCLIPrivateFieldsLastAndNeverShow(t *testing.T) {
	type etag struct{ Serial int }
	type model struct {
		ID   string `tf:",computed"`
		Name string
		ETag etag `tf:"etag,private"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		var saw journal
		api.store = func(m *model) { m.ETag.Serial++ }
		api.read = func(_ ctx, have model) (model, error) { return model{ID: have.ID, Name: have.Name}, nil }
		api.update = func(ctx ctx, have, want model) (model, error) {
			byKey, _ := plumb.PrivateKey[etag]("etag").Get(ctx)
			saw.add("update %v %v", have.ETag, byKey)
			return api.put(want), nil
		}
		api.delete = func(_ ctx, have model) error { saw.add("delete %v", have.ETag); return nil }
		w.Write(thing(`name = "a"`)).Apply().Omits("etag")
		w.Converge(thing(`name = "b"`))
		w.Destroy()
		equal(t, "the private field", saw.take(), []string{"update {1} {1}", "delete {2}"})
	})
}

func TestCLITimeouts(t *testing.T) {
	type model struct {
		ID       string         `tf:",computed"`
		Timeouts plumb.Timeouts `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.Object(s, &m.Timeouts).Default(plumb.Timeouts{Create: time.Hour, Delete: 3 * time.Hour})
	}
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		var saw journal
		note := func(ctx ctx) { end, _ := ctx.Deadline(); saw.add("%s", time.Until(end).Round(time.Hour)) }
		api.create = func(c ctx, want model) (model, error) {
			note(c)
			made := api.post(want)
			if want.Timeouts.Create == 0 {
				return made, nil
			}
			got, err := plumb.Wait(c, func(ctx) (model, error) { return made, fmt.Errorf("%w: booting", plumb.ErrNotReady) })
			return got, plumb.Partial(err)
		}
		api.delete = func(ctx ctx, _ model) error { note(ctx); return nil }
		w.Write(thing(`timeouts { create = "-1s" }`)).Validate().Fails("timeouts.create: must be longer than zero")
		w.Write(thing(`timeouts { create = "50ms" }`)).TryApply().Fails("did not finish within 50ms", "booting", "raise timeouts.create")
		step(t, w, thing("")).Does("delete,create").Has("timeouts", "null")
		w.Converge(thing(`timeouts { delete = "2h" }`))
		w.Destroy()
		api.wrote(t, "create", "delete", "create", "delete")
		equal(t, "the limits", saw.take(), []string{"0s", "3h0m0s", "1h0m0s", "2h0m0s"})
	})
}

func TestCLIInterruptCancelsTheHandlerAndKeepsTheObject(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send one process an interrupt")
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		started := make(chan struct{})
		api.create = func(c ctx, want named) (named, error) {
			plumb.Checkpoint(c, api.post(want))
			close(started)
			return plumb.Wait(c, func(ctx) (named, error) { return named{}, plumb.ErrNotReady })
		}
		w.Write(thing(`name = "a"`)).Interrupt(started, "apply", "-no-color", "-auto-approve").Fails("context canceled")
		equal(t, "tainted", w.State().Get(it).Has("id", `"1"`).Tainted, true)
	})
}

func TestCLIFieldErrorPointsAtTheLine(t *testing.T) {
	type model struct {
		ID     string  `tf:",computed"`
		Routes []route `tf:"route,block"`
	}
	each(t, nil, func(_ *testing.T, w *workspace, api *fake[model]) {
		api.create = func(ctx ctx, want model) (model, error) {
			first := plumb.FieldError(ctx, &want, &want.Routes[0].Host, errors.New("is taken"))
			second := fmt.Errorf("POST: %w", plumb.FieldError(ctx, &want, &want.Routes[1].Host, errors.New("is unknown")))
			return api.post(want), plumb.Partial(errors.Join(first, second))
		}
		w.Write(thing("route { host = \"a\" }\nroute { host = \"b\" }")).TryApply().
			Fails("route[0].host: is taken", `3: route { host = "b" }`, "route[1].host: POST: is unknown")
	})
}

type lookedUp struct {
	ID       string `tf:",computed"`
	Name     string `tf:",replace"`
	Level    int
	Password string  `tf:",optional,noread"`
	Routes   []route `tf:"route,block,set"`
	Group    struct {
		Note string `tf:",optional"`
	} `tf:",block"`
	Timeouts plumb.Timeouts `tf:",block"`
}

func (l *lookedUp) Describe(s *plumb.Schema) { plumb.Int(s, &l.Level).Default(4).Between(1, 9) }

type reader[M any] func(ctx, M) (M, error)

func (r reader[M]) Read(ctx ctx, query M) (M, error) { return r(ctx, query) }

func TestCLIDataSources(t *testing.T) {
	type search struct {
		Prefix string
		Limit  int
		Names  []string `tf:",computed"`
	}
	clitest.Each(t, func(_ *testing.T, w *workspace) {
		api := &fake[lookedUp]{}
		byName := reader[lookedUp](func(_ ctx, query lookedUp) (lookedUp, error) {
			return api.get(map[string]string{"a": "1", "": query.ID}[strings.ToLower(query.Name)])
		})
		searcher := reader[search](func(_ ctx, query search) (search, error) {
			return search{Names: []string{fmt.Sprint(query.Prefix, query.Limit)}}, nil
		})
		w.Serve(address, provider(api.resource(), plumb.DataSource("test_thing", always(api)),
			plumb.DataSource("test_either", always(byName), plumb.Describe(func(s *plumb.Schema, m *lookedUp) {
				s.LookupBy(plumb.Attr(s, &m.ID), plumb.Attr(s, &m.Name))
			})),
			plumb.DataSource("test_search", always(searcher), plumb.Describe(func(s *plumb.Schema, m *search) { plumb.Int(s, &m.Limit).Default(10) })),
		).Server)

		w.Converge(thing("name = \"a\"\nroute { host = \"h\" }") + `
			data "test_thing" "found" {
			  id = test_thing.it.id
			  timeouts { read = "1m" }
			}
			data "test_either" "by_name" { name = upper(data.test_thing.found.name) }
			data "test_either" "by_id" { id = test_thing.it.id }
			data "test_search" "all" { prefix = "p" }`)
		state := w.State()
		state.Get("data.test_thing.found").Has("level", "4").Has("route.*.host", `["h"]`).Has("group.note", "null")
		state.Get("data.test_either.by_name").Has("id", `"1"`).Has("name", `"A"`)
		state.Get("data.test_either.by_id").Has("name", `"a"`)
		state.Get("data.test_search.all").Has("prefix", `"p"`).Has("limit", "10").Has("names", `["p10"]`)

		w.Write(`data "test_either" "neither" {}`).Validate().Fails("exactly one of id, name must be set")
		w.Write(`data "test_thing" "missing" { id = "404" }`).TryPlan().Fails(`nothing matches {id = "404"`)
	})
}

type scoped struct {
	Project int
	Name    string
	Note    string `tf:",optional"`
}

// parsing imports identifiers of the form name@project.
type parsing struct{ *fake[scoped] }

func (parsing) Import(_ ctx, id string) (s scoped, err error) {
	_, err = fmt.Sscanf(strings.Replace(id, "@", " ", 1), "%s %d", &s.Name, &s.Project)
	return s, err
}

func TestCLIImportByFieldsOrByTheHandler(t *testing.T) {
	clitest.Each(t, func(_ *testing.T, w *workspace) {
		api := &fake[scoped]{read: func(_ ctx, have scoped) (scoped, error) { have.Note = "read"; return have, nil }}
		byFields := plumb.Describe(func(s *plumb.Schema, m *scoped) { s.ImportBy(plumb.Attr(s, &m.Project), plumb.Attr(s, &m.Name)) })
		w.Serve(address, provider(api.resource(byFields), plumb.Resource("test_parsed", always(parsing{api}))).Server)
		const body = "project = 7\nname = \"a/b\"\nnote = \"read\"\n"
		w.Write(thing(body) + "\nresource \"test_parsed\" \"it\" {\n" + body + "}")
		w.Import(it, "seven/a").Fails("project: the identifier must have the form project/name")
		w.Import(it, "7/a/b").OK()
		w.Import("test_parsed.it", "a/b@7").OK()
		w.Settled()
	})
}

type arguments struct {
	Region string
	Token  string              `tf:",sensitive"`
	Retry  struct{ Times int } `tf:",block"`
}

func (c *arguments) Describe(s *plumb.Schema) {
	plumb.String(s, &c.Region).Default("north").OneOf("north", "south")
	plumb.Int(s, &c.Retry.Times).Default(3)
}

func TestCLIProviderArguments(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var saw journal
		w.Serve(address, plumb.NewProvider(address, func(ctx ctx, c arguments) (none, error) {
			saw.add("%v, region set %t, version known %t", c, plumb.Configured(ctx, &c, &c.Region), plumb.TerraformVersion(ctx) != "")
			if c.Token != "right" {
				return none{}, fmt.Errorf("401 for %q", c.Token)
			}
			return none{}, nil
		}, new(fake[named]).resource()).Server)
		with := func(arguments string) *workspace {
			return w.Write("provider \"test\" {\n" + arguments + "\n}\n" + thing(`name = "a"`))
		}
		with(`token = "right"`).TryPlan().OK()
		equal(t, "what configure saw", saw.take(), []string{"{north right {3}}, region set false, version known true"})
		with(`token = "wrong"`).TryPlan().Fails(`401 for "(sensitive value)"`)
		with("token = \"right\"\nregion = \"east\"").Validate().Fails("region: must be one of")
	})
}

func TestSetThatTheAPIAnswersWithRepeats(t *testing.T) {
	type model struct {
		ID   string   `tf:",computed"`
		Tags []string `tf:",set"`
	}
	api := &fake[model]{store: func(m *model) { m.Tags = []string{"A", "b", "a", "B"} }}
	rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) { plumb.String(s, plumb.Each(s, &m.Tags)).IgnoreCase() })).
		create(inJSON(`{"tags": ["a", "b"]}`)).ok().read().ok().holds(`"tags":["a","b"]`)
}

func TestHandlersCanBeCalledWithoutPlumb(t *testing.T) {
	c, want := t.Context(), named{Name: "a"}
	plumb.Warn(c, "Unseen", "")
	plumb.Checkpoint(c, want)
	_, configured := plumb.Client[none](c)
	equal(t, "the answers", []any{plumb.Configured(c, &want, &want.ID), plumb.Configured(c, &want, &want.Name), configured, plumb.TerraformVersion(c)}, []any{false, true, false, ""})
	equal(t, "the errors", []error{plumb.FieldError(c, &want, &want.ID, errRefused), plumb.Partial(nil)}, []error{errRefused, nil})

	// These have no right answer without Plumb's context.
	panics(t, "plumb.Changed was given a context that does not come from Plumb", func() { plumb.Changed(c, &want, &want.ID) })
	panics(t, "plumb.TestContext", func() { plumb.PrivateKey[int]("key").Set(c, 1) })
}

func TestContextOfAUnitTestComparesAndStores(t *testing.T) {
	have, want := dnsRecord{"1", "alias", "a"}, dnsRecord{"1", "ALIAS", ""}
	c := plumb.TestContext(t.Context(), have, want, plumb.Describe(func(s *plumb.Schema, m *dnsRecord) { plumb.String(s, &m.Kind).IgnoreCase() }))
	plumb.PrivateKey[int]("key").Set(c, 7)
	stored, _ := plumb.PrivateKey[int]("key").Get(c)
	equal(t, "the answers", []any{plumb.Changed(c, &want, &want.Kind), plumb.Changed(c, &want, &want.Target), plumb.Configured(c, &want, &want.Target), stored}, []any{false, true, false, 7})
	panics(t, "does not point to an attribute", func() { plumb.Changed(c, &want, &have.Kind) })
}

func TestPartialErrorWithoutAnObjectSaysWhatMayBeLost(t *testing.T) {
	api := &fake[named]{create: func(ctx, named) (named, error) { return named{}, plumb.Partial(errRefused) }}
	rigOf(t, api).create(inJSON(`{"name": "a"}`)).fails(errRefused.Error(), "import it or delete it", "plumb.Checkpoint").holds("null")
}

func TestTimeoutsCanBeAnAttribute(t *testing.T) {
	type model struct {
		ID              string `tf:",computed"`
		*plumb.Timeouts `tf:"timeouts"`
	}
	api := &fake[model]{store: func(m *model) { m.Timeouts = nil }}
	api.read = func(c ctx, have model) (model, error) { <-c.Done(); return have, c.Err() }
	rigOf(t, api).create(inJSON(`{"timeouts": {"read": "1ms"}}`)).ok().read().fails("within 1ms", "raise timeouts.read").holds(`"read":"1ms"`, `"create":null`)
}
