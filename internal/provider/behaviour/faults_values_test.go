package behaviour

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/plumb-tf/plumb"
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
			"The API returned a different value", "routes[0].weight: the API stored something other", "sent: 50 received: 10")
		w.State().Get(it).Has("id", `"1"`).Has("routes.0.weight", "10")
	})
}
