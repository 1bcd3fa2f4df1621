package behaviour

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/clitest"
)

func TestCLIFaultUnknownIsNeverZeroOrMissing(t *testing.T) {
	type rule struct {
		Name string
		Port int
	}
	type model struct {
		ID     string `tf:",computed"`
		Rule   *rule
		Rules  []rule          `tf:",optional"`
		ByName map[string]rule `tf:",optional"`
		Blocks []rule          `tf:"block,block"`
		Single *rule           `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		for _, r := range []*rule{m.Rule, plumb.Each(s, &m.Rules), plumb.EachValue(s, &m.ByName), plumb.Each(s, &m.Blocks), m.Single} {
			plumb.Object(s, r).Check("", func(r rule) error {
				if r.Name == "" || r.Port == 0 || r.Port == 13 {
					return fmt.Errorf("saw %v", r)
				}
				return nil
			})
		}
	}
	const body = `
		rule    = <<{ name = "a", port = %d }>>
		rules   = [<<{ name = "b", port = 2 }>>, { name = <<"c">>, port = 3 }]
		by_name = { d = <<{ name = "d", port = 4 }>> }
		dynamic "block" {
		  for_each = <<[5, 6]>>
		  content {
		    name = "e"
		    port = block.value
		  }
		}
		dynamic "single" {
		  for_each = <<[7]>>
		  content {
		    name = "f"
		    port = single.value
		  }
		}`
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge(thing(body, 1))
		equal(t, "the object", api.objects["1"], model{
			"1", &rule{"a", 1}, []rule{{"b", 2}, {"c", 3}}, map[string]rule{"d": {"d", 4}}, []rule{{"e", 5}, {"e", 6}}, &rule{"f", 7}})

		w.Write(thing(body, 13)).TryPlan().OK()
		w.TryApply().Fails("rule: saw {a 13}")
		api.wrote(t, "create")
	})
}

func TestCLIFaultNullElementIsRefusedWithItsPath(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Names  []string
		Ports  map[string]int
		Routes []*route
		Maybe  []*string
	}
	each(t, nil, func(_ *testing.T, w *workspace, _ *fake[model]) {
		w.Write(thing(`
			names  = ["a", null]
			ports  = { http = null }
			routes = [{ host = "a" }, null]
			maybe  = [null]`)).Validate().
			Fails("names[1]: must not be null", `ports["http"]: must not be null`, "routes[1]: must not be null").Omits("maybe[0]")
		w.Converge(thing("names = []\nports = {}\nroutes = []\nmaybe = [null, \"\"]"))
	})
}

func TestCLIFaultPanicIsADiagnosticAndTheProviderLivesOn(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		api.create = func(_ ctx, want named) (named, error) {
			if want.Name == "0" {
				panic("out of luck")
			}
			return api.post(want), nil
		}
		w.Write(thing("count = 3\nname = count.index")).TryApply("-parallelism=1").
			Fails("The provider panicked", "out of luck", "faults_values_test.go")
		equal(t, "the number of objects in state", w.State().Len(), 2)
	})
}

func TestCLIFaultNullAgainstEmptyKeepsTheConfiguredForm(t *testing.T) {
	type model struct {
		ID     string            `tf:",computed"`
		Text   string            `tf:",optional"`
		List   []string          `tf:",optional"`
		Set    []route           `tf:",optional,set"`
		Map    map[string]string `tf:",optional"`
		Strict *[]string
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { m.List, m.Set, m.Map = nil, []route{}, nil }
		w.Converge(thing("text = \"\"\nlist = []\nset = []\nmap = {}"))
		w.State().Get(it).Has("text", `""`).Has("list", "[]").Has("set", "[]").Has("map", "{}").Has("strict", "null")
		step(t, w, thing("")).Has("text", "null").Has("list", "null").Has("set", "null").Has("map", "null")
		api.wrote(t, "create")

		w.Converge(thing("strict = []"))
		api.wrote(t, "update")
		equal(t, "strict", api.objects["1"].Strict, &[]string{})
	})
}

func TestCLIFaultReorderedListIsAMultiset(t *testing.T) {
	type model struct {
		ID    string   `tf:",computed"`
		Names []string `tf:",unordered"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { slices.Sort(m.Names) }
		w.Converge(thing(`names = ["b", "a", "b"]`))
		w.State().Get(it).Has("names", `["b", "a", "b"]`)

		api.drift("1", func(m *model) { m.Names = []string{"a", "a", "b"} })
		step(t, w, thing(`names = ["b", "a", "b"]`)).Does("update")
		api.wrote(t, "create", "update")
	})
}

func TestCLIFaultRespellingPlansNothingAndDriftShows(t *testing.T) {
	type model struct {
		ID                         string `tf:",computed"`
		Host, Document, When, Text string
		Span, IP, Net, Domain      string
		Ratio                      float32
		At                         time.Time
		Raw                        json.RawMessage
		Tags                       []string `tf:",set"`
		Headers                    map[string]string
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &m.Host).IgnoreCase()
		plumb.String(s, &m.Document).JSON()
		plumb.String(s, &m.When).Time()
		plumb.String(s, &m.Span).Duration()
		plumb.String(s, &m.IP).IP()
		plumb.String(s, &m.Net).CIDR()
		plumb.String(s, &m.Domain).Canonical(func(name string) string { return strings.TrimSuffix(name, ".") })
		plumb.String(s, plumb.Each(s, &m.Tags)).IgnoreCase()
		plumb.String(s, plumb.EachKey(s, &m.Headers)).IgnoreCase()
	}
	configuration := thing(`
		host     = "Example.COM"
		document = "{ \"b\": 1.0, \"a\": [] }"
		when     = "2030-01-01T02:00:00+02:00"
		text     = "café"
		span     = "90m"
		ip       = "2001:DB8:0:0::1"
		net      = "2001:0db8::/32"
		domain   = "example.com"
		ratio    = 1/3
		at       = "2030-01-01T02:00:00+02:00"
		raw      = "{ \"a\": 1 }"
		tags     = ["Red", "green"]
		headers  = { x-token = "a" }`)
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) {
			*m = model{
				m.ID, "example.com", `{"a":[],"b":1}`, "2030-01-01T00:00:00Z", norm.NFD.String(m.Text), "1h30m0s", "2001:db8::1", "2001:db8::/32", "example.com.",
				m.Ratio, m.At.UTC(), json.RawMessage(`{"a":1}`), []string{"GREEN", "RED"}, map[string]string{"X-Token": "a"},
			}
		}
		w.Converge(configuration)
		w.State().Get(it).Has("host", `"Example.COM"`).Has("span", `"90m"`).Has("tags", `["Red", "green"]`).Has("headers", `{"x-token": "a"}`)
		w.Write(strings.Replace(configuration, "Example.COM", "EXAMPLE.com", 1)).Settled()

		api.drift("1", func(m *model) { m.Host = "example.org" })
		w.Write(configuration).TryPlan().OK().Says(`"example.org" -> "Example.COM"`, "1 to change")
	})
}

func TestCLIFaultDifferentAnswerBlamesTheAPI(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Routes []route
		Names  []string
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) {
			m.Routes[0].Weight = min(m.Routes[0].Weight, 10)
			slices.Sort(m.Names)
		}
		w.Write(thing("routes = [{ host = \"a\", weight = 50 }]\nnames = [\"b\", \"a\"]")).TryApply().Fails(
			"The API returned a different value", "routes[0].weight: the API stored something other", "sent: 50 received: 10", "tag the field unordered")
		w.State().Get(it).Has("id", `"1"`).Has("routes.0.weight", "10")
	})
}

func TestCLIFaultElementsKeepTheirOwnIDAndDefault(t *testing.T) {
	type model struct {
		ID     string  `tf:",computed"`
		List   []route `tf:",unordered"`
		Set    []route `tf:",set"`
		Keyed  []route `tf:",unordered"`
		Blocks []route `tf:"block,block,set"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Keyed).Host).Key() }
	const body = `
		list  = %[1]s
		set   = %[1]s
		keyed = %[1]s
		dynamic "block" {
		  for_each = %[1]s
		  content {
		    host   = block.value.host
		    weight = try(block.value.weight, null)
		  }
		}`
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		generation := 0
		api.store = func(m *model) {
			generation++
			for _, routes := range [][]route{m.List, m.Set, m.Keyed, m.Blocks} {
				numberRoutes(routes, generation)
			}
		}
		w.Converge(thing(body, `[{ host = "a", weight = 5 }, { host = "b" }, { host = "c", weight = 7 }]`))
		step(t, w, thing(body, `[{ host = "new" }, { host = "c", weight = 8 }, { host = "b" }]`)).
			Has("list.*.id", `["?", "?", "b1"]`).Has("list.*.weight", "[1, 8, 1]").Has("keyed.*.id", `["?", "c1", "b1"]`)
		w.State().Get(it).Has("set.*.id", `["b1", "c2", "new2"]`).Has("block.*.id", `["b1", "c2", "new2"]`).Has("block.*.weight", "[1, 8, 1]")
	})
}

func TestCLIFaultNestedDefaultsApplyAtAnyDepth(t *testing.T) {
	type leaf struct{ Level int }
	type middle struct {
		Name string `tf:",optional"`
		Leaf leaf   `tf:",optional"`
	}
	type model struct {
		ID      string   `tf:",computed"`
		Omitted middle   `tf:",optional"`
		Set     []middle `tf:",set"`
		Map     map[string]middle
		Group   middle `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		for _, each := range []*middle{&m.Omitted, plumb.Each(s, &m.Set), plumb.EachValue(s, &m.Map), &m.Group} {
			plumb.Int(s, &each.Leaf.Level).Default(3)
		}
	}
	const body = "set = [{ name = \"a\" }, { name = \"b\", leaf = { level = 0 } }]\nmap = { k = { leaf = {} } }\n"
	each(t, describe, func(t *testing.T, w *workspace, _ *fake[model]) {
		step(t, w, thing(body+"omitted = { leaf = { level = 9 } }")).
			Has("set.*.leaf.level", "[0, 3]").Has("map.k.leaf.level", "3").Has("group.leaf.level", "3")
		step(t, w, thing(body)).Does("update").Has("omitted", `{"name": null, "leaf": {"level": 3}}`)
	})
}

func TestCLIFaultNoNeedlessKnownAfterApply(t *testing.T) {
	type model struct {
		ID         string `tf:",computed"`
		Name, Note string
		Link       string
		URL        string
		Revision   int `tf:",volatile"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &m.Link).ChangesWith(plumb.Attr(s, &m.URL))
		plumb.String(s, &m.URL).ChangesWith(plumb.Attr(s, &m.Name))
	}
	const body = "name = %s\nnote = %q"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		revision := 0
		api.store = func(m *model) { revision++; m.Revision, m.URL, m.Link = revision, "/"+m.Name, "</"+m.Name }
		w.Converge(thing(body, `"a"`, "x"))
		step(t, w, thing(body, `"a"`, "y")).Has("id", `"1"`).Has("url", `"/a"`).Has("link", `"</a"`).Has("revision", `"?"`)
		step(t, w, thing(body, `"b"`, "y")).Has("id", `"1"`).Has("url", `"?"`).Has("link", `"?"`)
		step(t, w, thing(body, `<<"b">>`, "y")).Has("url", `"?"`)
		api.wrote(t, "create", "update", "update")
	})
}

func TestCLIFaultNoUnknownIsLeftAfterApply(t *testing.T) {
	type status struct {
		Phase string
		Since time.Time
	}
	type model struct {
		ID      string        `tf:",computed"`
		Status  status        `tf:",computed"`
		Maybe   *status       `tf:",computed"`
		History []status      `tf:",computed"`
		Extra   plumb.Dynamic `tf:",computed"`
		Zone    *string       `tf:",optional,computed"`
	}
	each(t, nil, func(t *testing.T, w *workspace, _ *fake[model]) {
		step(t, w, thing("")).Has("status", `"?"`).Has("zone", `"?"`)
		w.State().Get(it).Has("status", `{"phase": "", "since": null}`).Has("maybe", "null").Has("history", "[]").Has("zone", "null")
	})
}

func TestCLIFaultRemovedFieldIsSeenAsChanged(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Note   *string
		Routes []route `tf:",unordered"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Routes).Host).Key() }
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		var saw journal
		api.update = func(ctx ctx, have, want model) (model, error) {
			saw.add("had %s, wants %v", *have.Note, want.Note)
			saw.add("name %t, note %t", plumb.Changed(ctx, &want, &want.Name), plumb.Changed(ctx, &want, &want.Note))
			for i := range want.Routes {
				saw.add("%s %t", want.Routes[i].Host, plumb.Changed(ctx, &want, &want.Routes[i].Weight))
			}
			return api.put(want), nil
		}
		w.Write(thing(`name = "n"` + "\n" + `note = "old"` + "\n" + `routes = [{ host = "a" }, { host = "b", weight = 2 }]`)).Apply()
		w.Converge(thing(`name = "n"` + "\n" + `routes = [{ host = "b", weight = 2 }, { host = "a", weight = 2 }]`))
		equal(t, "what Update saw", saw.take(), []string{"had old, wants <nil>", "name false, note true", "b false", "a true"})
	})
}

func TestCLIFaultSecretIsNotEchoed(t *testing.T) {
	type model struct {
		ID         string `tf:",computed"`
		Password   string `tf:",noread,sensitive"`
		Key        string `tf:",writeonly"`
		KeyVersion int    `tf:",noread"`
		Token      string `tf:",computed,noread,sensitive"`
	}
	const body = "password = \"hunter22\"\nkey = %q\nkey_version = %d"
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		var sent journal
		api.store = func(m *model) { sent.add("%s %s", m.Password, m.Key); *m = model{ID: m.ID, Password: "***"} }
		api.create = func(_ ctx, want model) (model, error) {
			got := api.post(want)
			got.Token = "shown once"
			return got, nil
		}
		w.Converge(thing(body, "first key", 1)).Omits("hunter22")
		w.Write(thing(body, "second key", 1)).Settled()
		w.Converge(thing(body, "second key", 2))
		equal(t, "what was sent", sent.take(), []string{"hunter22 first key", "hunter22 second key"})
		w.State().Get(it).Has("password", `"hunter22"`).Has("key", "null").Has("key_version", "2").Has("token", `"shown once"`)
	})
}

var errRefused = errors.New("the API said no")

func TestCLIFaultBigSetsPlanAndApply(t *testing.T) {
	type model struct {
		ID   string  `tf:",computed"`
		Set  []route `tf:",set"`
		List []route `tf:",unordered"`
	}
	// The CLIs' own checks of a set are quadratic, which is what bounds it here.
	const body = `set = [for i in range(%[1]d, 100) : { host = "h${i}" }]` + "\n" + `list = [for i in range(%[1]d, 1000) : { host = "h${i}" }]`
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[model]{store: func(m *model) { numberRoutes(m.Set, 0); numberRoutes(m.List, 0) }}
		w.Serve(address, provider(api.resource()).Server)
		w.Write(thing(body, 0)).Apply()
		w.Converge(thing(body, 1)).Omits("(known after apply)")
		equal(t, "the last route", api.objects["1"].List[0], route{"h9990", "h999", 1})
	})
}
