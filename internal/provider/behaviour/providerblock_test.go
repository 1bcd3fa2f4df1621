package behaviour

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type fromEnvironment struct {
	Endpoint string
	Token    string `tf:",optional,sensitive"`
	Password string `tf:",optional,sensitive"`
	Insecure *bool
	Zones    []string                      `tf:",optional"`
	Retry    struct{ Pause time.Duration } `tf:",optional"`
}

func (c *fromEnvironment) Describe(s *plumb.Schema) {
	plumb.String(s, &c.Endpoint).Env("PLUMB_T_ENDPOINT", "PLUMB_T_URL").Matches("^https:")
	s.AtMostOneOf(plumb.String(s, &c.Token).Env("PLUMB_T_TOKEN"), plumb.Attr(s, &c.Password))
	plumb.Bool(s, c.Insecure).Env("PLUMB_T_INSECURE")
	plumb.List(s, &c.Zones).Env("PLUMB_T_ZONES")
	plumb.Int(s, &c.Retry.Pause).Env("PLUMB_T_PAUSE").Default(time.Second)
}

func configuredFromEnvironment(saw *journal) *plumb.Provider {
	return plumb.NewProvider(address, func(_ ctx, c fromEnvironment) (none, error) {
		saw.add("%s %s %t %q %s", c.Endpoint, c.Token, c.Insecure != nil && *c.Insecure, c.Zones, c.Retry.Pause)
		if strings.HasPrefix(c.Token, "expired") {
			return none{}, fmt.Errorf("401 for %s", c.Token)
		}
		return none{}, nil
	}, new(fake[named]).resource())
}

func TestProviderArgumentsComeFromTheEnvironment(t *testing.T) {
	for _, c := range []struct{ variables, config, saw, fails string }{
		{"URL=https://b ENDPOINT=", `{}`, `https://b  false [] 1s`, ""},
		{"URL=https://b ENDPOINT=https://a TOKEN=t INSECURE=1 ZONES=x,y PAUSE=1m", `{}`, `https://a t true ["x" "y"] 1m0s`, ""},
		{"ENDPOINT=http://a TOKEN=t PAUSE=x", `{"endpoint": "https://c", "token": "u", "retry": {"pause": "2s"}}`, `https://c u false [] 2s`, ""},
		{"TOKEN=t", `{"endpoint": "https://c", "token": ""}`, `https://c t false [] 1s`, ""},
		{"TOKEN=t", `{"endpoint": "https://c", "password": "p"}`, `https://c  false [] 1s`, ""},
		{"", `{}`, "", "endpoint: is required. Give it a value, or set the environment variable PLUMB_T_ENDPOINT or PLUMB_T_URL."},
		{"URL=ftp://a", `{}`, "", "must match ^https:\n\nThe value comes from the environment variable PLUMB_T_URL."},
		{"URL=https://a INSECURE=hunter2", `{}`, "", "insecure: must be true or false.\n\nThe value comes from the environment variable PLUMB_T_INSECURE."},
		{"URL=https://a PAUSE=hunter2", `{}`, "", "retry.pause: must be a duration"},
		{"URL=https://a TOKEN=expired-hunter2", `{}`, "https://a expired-hunter2 false [] 1s", "401 for (sensitive value)"},
	} {
		t.Run(c.variables, func(t *testing.T) {
			for variable := range strings.FieldsSeq(c.variables) {
				name, text, _ := strings.Cut(variable, "=")
				t.Setenv("PLUMB_T_"+name, text)
			}
			var saw journal
			r := &rig{t: t, server: configuredFromEnvironment(&saw).Server()}
			r.outcome(nil, nil, must(r.server.ValidateProviderConfig(t.Context(), &tfprotov6.ValidateProviderConfigRequest{Config: inJSON("%s", c.config)})).Diagnostics).ok()
			configured := r.outcome(nil, nil, must(r.server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: inJSON("%s", c.config)})).Diagnostics)
			if c.fails == "" {
				configured.ok()
			} else {
				configured.fails(c.fails).hides("hunter2")
			}
			equal(t, "what configure saw", strings.Join(saw.take(), ""), c.saw)
		})
	}
}

func init() { os.Setenv("PLUMB_T_CLI_TOKEN", "t0ken") } // t.Setenv does not go with parallel tests

func TestCLIRequiredProviderArgumentComesFromTheEnvironment(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var saw journal
		w.Serve(address, plumb.NewProvider(address, func(_ ctx, c tokenOnly) (none, error) { saw.add("%s", c.Token); return none{}, nil }, new(fake[named]).resource()).Server)
		w.Converge(thing(`name = "a"`))
		equal(t, "the token", saw.take(), []string{"t0ken"})
	})
}

type tokenOnly struct {
	Token string `tf:",sensitive"`
}

func (c *tokenOnly) Describe(s *plumb.Schema) { plumb.String(s, &c.Token).Env("PLUMB_T_CLI_TOKEN") }

type defaults struct {
	Token       string            `tf:",optional"`
	Region      string            `tf:",optional,nowait"`
	DefaultTags map[string]string `tf:",optional"`
}

type withTags struct {
	ID      string `tf:",computed"`
	Region  string
	Tags    map[string]string `tf:",optional"`
	TagsAll map[string]string
}

func (m *withTags) Describe(s *plumb.Schema) {
	plumb.String(s, &m.Region).OneOf("north", "south")
	plumb.DefaultFrom(s, &m.Region, func(c *defaults) *string { return &c.Region })
	plumb.MergeFrom(s, &m.TagsAll, &m.Tags, func(c *defaults) *map[string]string { return &c.DefaultTags })
}

// withDefaults declares a provider whose API knows only one map of tags.
func withDefaults(api *fake[withTags]) *plumb.Provider {
	api.store = func(m *withTags) { m.Tags = nil }
	return plumb.NewProvider(address, func(ctx, defaults) (none, error) { return none{}, nil }, api.resource(), plumb.DataSource(typeName, always(api)))
}

func providerBlock(body string) string {
	return "provider \"test\" {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
}

func TestCLIFieldsDefaultToProviderArguments(t *testing.T) {
	quirk[withTags]{
		drift:   func(m *withTags) { m.TagsAll["env"], m.Region = "test", "south" },
		initial: stage{`tags = { team = "red" }`, `"north","Tags":null,"TagsAll":{"env":"prod","team":"red"}`},
		edited:  stage{`region = "south"; tags = { env = "own" }`, `"south","Tags":null,"TagsAll":{"env":"own"}`},
		unknown: stage{`region = <<null>>; tags = <<{ a = "b" }>>`, `"north","Tags":null,"TagsAll":{"a":"b","env":"prod"}`},
		removed: stage{``, `"TagsAll":{"env":"prod"}`},
	}.runWith(t, providerBlock(`region = "north"; default_tags = { env = "prod" }`), withDefaults)
}

func TestCLIChangedProviderDefaultsPlanAnUpdate(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[withTags]{}
		w.Serve(address, withDefaults(api).Server)
		with := func(arguments string) string {
			return config(providerBlock(arguments) + "resource \"test_thing\" \"it\" { tags = { team = \"red\" } }\n")
		}
		w.Write(with(``)).TryPlan().Fails("region: is required. Give it a value, or set the provider's region.")
		w.Write(with(`region = "west"`)).TryPlan().Fails("region: must be one of")
		w.Converge(with(`region = "north"; default_tags = { env = "prod" }`))
		step(t, w, with(`token = <<"t">>; region = "north"; default_tags = { env = "prod" }`)).Does("no-op")
		step(t, w, with(`region = "south"; default_tags = { tier = "1" }`)).Has("region", `"south"`).Has("tags_all", `{"team": "red", "tier": "1"}`)
		step(t, w, with(`region = <<"north">>`)).Has("region", `"?"`).Has("tags_all", `{"team": "red"}`)

		// There is a client all the same, so drift is seen, and data sources and imports work.
		api.post(withTags{Region: "north", TagsAll: map[string]string{"own": "x"}})
		plan := w.Write(with(`region = "north"; default_tags = { at = timestamp() }`) + `
data "test_thing" "other" { id = "2" }
resource "test_thing" "other" { tags = data.test_thing.other.tags }
import {
  to = test_thing.other
  id = "2"
}`).Plan()
		plan.Output.Omits("not refreshed")
		plan.Get("test_thing.other").Has("tags_all", `{"at": "?", "own": "x"}`)
		plan.Apply()
	})
}

func TestImportedEntryThatIsAlsoADefaultIsNoChange(t *testing.T) {
	api := &fake[withTags]{}
	r := newRig(t, withDefaults(api), inJSON(`{"region": "north", "default_tags": {"env": "prod"}}`))
	api.post(withTags{Region: "north", TagsAll: map[string]string{"env": "prod"}})
	r.imported().change(inJSON(`{"tags": {"env": "prod"}}`)).ok().holds(`"tags":{"env":"prod"}`)
	api.wrote(t)
}
