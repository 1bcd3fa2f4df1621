package behaviour

import (
	"errors"
	"fmt"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

func TestCLIDecision1PlainErrorIgnoresTheReturnedValue(t *testing.T) {
	type model struct {
		ID       string `tf:",computed"`
		Name     string
		Password string `tf:",noread"`
	}
	const body = "name = %[1]q\npassword = %[1]q"
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.create = func(ctx, model) (model, error) { return model{ID: "someone else's"}, errRefused }
		w.Write(thing(body, "a")).TryApply().Fails(errRefused.Error())
		api.create = nil
		w.Apply().Says("1 added, 0 changed, 0 destroyed")

		api.update = func(_ ctx, _, want model) (model, error) { return want, errRefused }
		w.Write(thing(body, "b")).TryApply().Fails("Cannot update test_thing")
		w.State().Get(it).Has("name", `"a"`).Has("password", `"a"`)

		api.update = func(_ ctx, _, want model) (model, error) { return api.put(want), plumb.Partial(errRefused) }
		w.TryApply().Fails(errRefused.Error())
		equal(t, "tainted", w.State().Get(it).Has("name", `"b"`).Has("password", `"a"`).Tainted, false)
	})
}

func TestCLIDecision2CollectionsArePlannedInConfiguredOrder(t *testing.T) {
	type model struct {
		ID       string   `tf:",computed"`
		Routes   []route  `tf:",unordered"`
		Zones    []string `tf:",unordered,replace"`
		Revision string   `tf:",volatile"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Routes).Host).IgnoreCase() }
	const body = "routes = [{ host = %s }, { host = %s }]\nzones = %s"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { m.Revision = "r"; numberRoutes(m.Routes, 1) }
		w.Write(thing(body, `"a"`, `"b"`, `["x", "y"]`)).Apply()
		step(t, w, thing(body, `"B"`, `"a"`, `["y", "x"]`)).
			Does("update").Has("routes.*.host", `["B", "a"]`).Has("routes.*.id", `["b1", "a1"]`).Has("revision", `"r"`)
		step(t, w, thing(body, `<<"a">>`, `"b"`, `["y", "x"]`)).Has("routes.*.host", `["?", "b"]`)
		api.wrote(t, "create")
	})
}

func TestCLIDecision3ZeroIsNotNull(t *testing.T) {
	type model struct {
		ID      string `tf:",computed"`
		Retries *int
		Port    *int `tf:",optional,computed"`
		Enabled bool
		Routes  []route `tf:",optional,set"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.Bool(s, &m.Enabled).Default(true)
		// Terraform sorts a set by this name first, so defaults give the plan another order than the configuration.
		plumb.Int(s, &plumb.Each(s, &m.Routes).Weight).Tag("cost")
	}
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		var saw journal
		api.create = func(ctx ctx, want model) (model, error) {
			saw.add("retries nil %t, port nil %t, enabled set %t", want.Retries == nil, want.Port == nil, plumb.Configured(ctx, &want, &want.Enabled))
			for i := range want.Routes {
				if r := &want.Routes[i]; plumb.Configured(ctx, &want, &r.Weight) != (r.Host == "a" || r.Host == "c") {
					return want, fmt.Errorf("Configured is wrong about the weight of %s", r.Host)
				}
			}
			if want.Port == nil {
				want.Port = new(8080)
			}
			return api.post(want), nil
		}
		w.Converge(thing(""))
		w.State().Get(it).Has("port", "8080").Has("retries", "null")
		w.Write(thing(`retries = 0
			port    = 0
			enabled = true
			routes  = [{ host = "a", cost = 1 }, { host = "b" }, { host = "c", cost = 1 }, { host = "d" }]`)).Apply("-replace=" + it)
		equal(t, "what Create saw", saw.take(), []string{"retries nil true, port nil true, enabled set false", "retries nil false, port nil false, enabled set true"})

		type wrong struct {
			Enabled bool   `tf:",optional"`
			Zone    string `tf:",optional,computed"`
		}
		w.Serve(address, provider(new(fake[wrong]).resource()).Server)
		w.Validate().Fails("wrong.Enabled: the field is optional", "wrong.Zone: the server chooses", "make it a pointer")
	})
}

func TestCLIDecision4ReplacementIsDecidedOnPairedElements(t *testing.T) {
	type disk struct {
		Name string `tf:",key"`
		Kind string `tf:",replace"`
	}
	type model struct {
		ID       string `tf:",computed"`
		Disks    []disk `tf:",unordered"`
		Password string `tf:",noread,replace"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &plumb.Each(s, &m.Disks).Kind).IgnoreCase().Default("ssd")
	}
	const body = "disks = [%s]\npassword = %q"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.post(model{Disks: []disk{{"a", "ssd"}, {"b", "hdd"}}})
		w.Write(thing(body, `{ name = "a" }, { name = "b", kind = "hdd" }`, "p")).Import(it, "1").OK()
		w.Apply().Says("0 added, 1 changed, 0 destroyed")
		api.wrote(t)

		const update, replace = "0 to add, 1 to change", "must be replaced"
		for disks, want := range map[string]string{
			`{ name = "b", kind = "HDD" }, { name = "a", kind = "ssd" }`: update,
			`{ name = "c", kind = "tape" }, { name = "a" }`:              update,
			// Each index keeps its kind, and yet both disks change.
			`{ name = "b" }, { name = "a", kind = "hdd" }`:     replace,
			`{ name = "a" }, { name = "b", kind = <<"hdd">> }`: replace,
		} {
			w.Write(thing(body, disks, "p")).TryPlan().OK().Says(want)
		}
		w.Write(thing(body, `{ name = "a" }, { name = "b", kind = "hdd" }`, "q")).TryPlan().OK().Says(replace)
	})
}

func TestCLIReplacementWithoutAKeyIsTheSameAtApply(t *testing.T) {
	type disk struct {
		Size int
		Zone *string `tf:",optional,computed,replace"`
	}
	type model struct {
		ID    string `tf:",computed"`
		Disks []disk `tf:",unordered"`
	}
	each(t, nil, func(t *testing.T, w *workspace, _ *fake[model]) {
		w.Write(thing(`disks = [{ size = 1, zone = "a" }, { size = 2, zone = "b" }]`)).Apply()
		// Once it is known, the second element claims zone a, which the plan took the first to keep.
		step(t, w, thing(`disks = [{ size = 3, zone = "a" }, { size = <<1>> }]`)).Does("update")
		w.Write(thing(`disks = [{ size = 3, zone = "c" }, { size = 1 }]`)).TryPlan().OK().Says("must be replaced")
	})
}

func TestCLIDecision5ComputedChildrenOfUnpairedElementsAreUnknown(t *testing.T) {
	type model struct {
		ID    string  `tf:",computed"`
		Plain []route `tf:",unordered"`
		Keyed []route `tf:",unordered"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Keyed).Host).Key() }
	const body = "plain = %[1]s\nkeyed = %[1]s"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { numberRoutes(m.Plain, 1); numberRoutes(m.Keyed, 1) }
		w.Write(thing(body, `[{ host = "a" }, { host = "b" }]`)).Apply()
		step(t, w, thing(body, `[{ host = <<"b">> }, { host = "a" }, { host = "c" }]`)).
			Has("plain.*.id", `["?", "?", "?"]`).Has("keyed.*.id", `["?", "a1", "?"]`)
	})
}

func TestCLIDecision6NilPointerParentStaysNull(t *testing.T) {
	type limits struct{ Rate int }
	type model struct {
		ID      string `tf:",computed"`
		Pointer *limits
		Value   limits  `tf:",optional"`
		Single  *limits `tf:",block"`
		Group   limits  `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		for _, each := range []*limits{m.Pointer, &m.Value, m.Single, &m.Group} {
			plumb.Int(s, &each.Rate).Default(5)
		}
	}
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		step(t, w, thing("pointer = {}\nsingle {}")).Has("pointer.rate", "5").Has("single.rate", "5")
		step(t, w, thing("")).Has("pointer", "null").Has("single", "null").Has("value.rate", "5").Has("group.rate", "5")
		equal(t, "the object", api.objects["1"], model{ID: "1", Value: limits{5}, Group: limits{5}})

		w.Serve(address, provider(api.resource()).Server)
		w.Validate().Fails("model.Value.Rate: the field is required, but model.Value is filled from defaults")
	})
}

func TestCLIDecision7ProviderConfigurationCanBeUnknown(t *testing.T) {
	type settings struct{ Endpoint string }
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var saw journal
		api := &fake[named]{}
		handler := func(string) *fake[named] { return api }
		hook := plumb.Describe(func(s *plumb.Schema, m *named) {
			plumb.Object(s, m).ModifyFunc("", func(ctx ctx, _ *plumb.Plan[named]) error {
				client, ok := plumb.Client[string](ctx)
				saw.add("plan with %q %t", client, ok)
				return nil
			})
		})
		w.Serve(address, plumb.NewProvider(address,
			func(_ ctx, s settings) (string, error) { saw.add("configure %q", s.Endpoint); return s.Endpoint, nil },
			plumb.Resource("test_thing", handler, hook), plumb.DataSource("test_thing", handler)).Server)
		with := func(endpoint, more string) string {
			return config(fmt.Sprintf("provider \"test\" { endpoint = <<%q>> }\n%s\n%s", endpoint, thing(`name = "a"`), more))
		}
		w.Write(with("one", "")).Apply()
		equal(t, "what the provider saw", saw.take(), []string{`plan with "" false`, `configure "one"`, `plan with "one" true`})

		const cause = "argument endpoint is not known until apply"
		w.Write(with("two", "")).TryPlan().OK().Says("Resource not refreshed", cause).Omits("test_thing.it will")
		w.Write(with("two", `data "test_thing" "found" { id = "1" }`)).TryPlan().Fails("Cannot read test_thing", cause)
		w.Write(with("two", "resource \"test_thing\" \"old\" { name = \"a\" }\nimport {\nto = test_thing.old\nid = \"1\"\n}")).
			TryPlan().Fails("Cannot import test_thing", cause)
	})
}

type (
	withName struct{ Name string }
	withSize struct{ Size int }
	// both has no Describe method, since those of its embedded structs cancel each other.
	both struct {
		withName
		withSize
	}
	shadowing struct {
		ID string `tf:",computed"`
		both
		Foreign sdkObject `tf:",optional"`
	}
	sdkObject struct {
		First    struct{ Colour string }
		Internal chan int
	}
)

func (n *withName) Describe(s *plumb.Schema) {
	plumb.String(s, &n.Name).Default("inner").Advise("", func(string) error { return errors.New("name was checked") })
}
func (z *withSize) Describe(s *plumb.Schema)  { plumb.Int(s, &z.Size).Default(2) }
func (m *shadowing) Describe(s *plumb.Schema) { plumb.String(s, &m.Name).Default("outer") }

func TestCLIDecision8DescribeLosesNothing(t *testing.T) {
	fromOutside := func(s *plumb.Schema, m *shadowing) {
		// These three fields share one address.
		plumb.Object(s, &m.Foreign).Tag("sdk")
		plumb.Object(s, &m.Foreign.First).Tag(",optional")
		plumb.String(s, &m.Foreign.First.Colour).Default("red")
		plumb.Attr(s, &m.Foreign.Internal).Tag("-")
	}
	each(t, fromOutside, func(t *testing.T, w *workspace, _ *fake[shadowing]) {
		plan := w.Write(thing("")).Plan()
		plan.Get(it).Has("name", `"outer"`).Has("size", "2").Has("sdk", `{"first": {"colour": "red"}}`)

		type tree struct {
			Children []tree
			Size     int `tf:",optinal"`
			Copy     byValue
		}
		w.Serve(address, provider(new(fake[tree]).resource()).Server)
		w.Validate().Fails("tree.Children[]: behaviour.tree contains itself", `tree.Size: the tag has the unknown option "optinal"`, "has a value receiver")
	})
}

type byValue struct{ Name string }

func (v byValue) Describe(s *plumb.Schema) { plumb.String(s, &v.Name).Doc("Lost.") }

// immutable is a handler without Update.
type immutable[M any] struct{ plumb.ResourceHandler[M] }

func TestCLIDecision9UpdateIsOptionalAndPrivateStateReachesCreate(t *testing.T) {
	const planned = plumb.PrivateKey[string]("planned")
	hook := plumb.Describe(func(s *plumb.Schema, m *named) {
		plumb.String(s, &m.Name).ModifyFunc("", func(ctx ctx, p *plumb.Plan[string]) error {
			planned.Set(ctx, p.Planned().String())
			return nil
		})
	})
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var saw journal
		note := func(ctx ctx, call string) { v, _ := planned.Get(ctx); saw.add("%s %s", call, v) }
		api := &fake[named]{}
		api.create = func(ctx ctx, want named) (named, error) {
			note(ctx, "create")
			plumb.Warn(ctx, "Made by hand", "It may take a while.")
			return api.post(want), nil
		}
		api.read = func(ctx ctx, have named) (named, error) { note(ctx, "read"); return api.get(have.ID) }
		api.delete = func(ctx ctx, have named) error { note(ctx, "delete"); return api.remove(have.ID) }
		w.Serve(address, provider(plumb.Resource("test_thing", always(immutable[named]{api}), hook)).Server)

		w.Write(thing(`name = <<"a">>`)).Apply().Says("Warning: Made by hand")
		w.Write(thing(`name = "b"`)).Apply().Says("must be replaced")
		w.Write(thing("name = \"c\"\nlifecycle { create_before_destroy = true }")).Apply()
		equal(t, "the private state", saw.take(), []string{`create "a"`, `read "a"`, `delete "a"`, `create "b"`, `read "b"`, `create "c"`, `delete "b"`})
	})
}
