package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// profile has settings in which case counts, except in the keys and in the value of zone.
type profile struct{ Settings map[string]string }

func (p *profile) Describe(s *plumb.Schema) {
	plumb.String(s, plumb.EachKey(s, &p.Settings)).IgnoreCase()
	plumb.CanonicalByKey(s, &p.Settings, func(key, text string) string {
		if key == "zone" {
			return strings.ToLower(text)
		}
		return text
	})
}

type tuned struct {
	ID       string `tf:",computed"`
	Main     profile
	Profiles []profile `tf:",optional,unordered"`
}

func TestCLIKeyDecidesWhichValuesMeanTheSame(t *testing.T) {
	replaces := func(s *plumb.Schema, m *tuned) {
		plumb.String(s, plumb.EachValue(s, &m.Main.Settings)).RequiresReplace()
	}
	each(t, replaces, func(t *testing.T, w *workspace, api *fake[tuned]) {
		api.store = func(m *tuned) {
			for _, p := range append(m.Profiles, m.Main) {
				p.Settings["ZONE"] = strings.ToUpper(p.Settings["Zone"])
				delete(p.Settings, "Zone")
			}
			slices.Reverse(m.Profiles)
		}
		const body = `main = { settings = { Zone = %q, note = %q } }
			profiles = [for zone in ["a", "b", "c", "d"] : { settings = { Zone = zone } }]`
		w.Converge(thing(body, "utc", "a"))
		w.Write(thing(body, "Utc", "a")).Apply()
		api.wrote(t, "create")
		api.drift("1", func(m *tuned) { m.Main.Settings["note"] = "A" })
		w.Apply("-refresh-only")
		w.State().Get(it).Has("main.settings", `{"Zone": "Utc", "note": "A"}`)
		w.Plan().Get(it).Does("delete,create")
	})
}

func TestCanonicalByKeyNeedsAMapOfSingleValues(t *testing.T) {
	refused(t, declared(func(s *plumb.Schema, m *one[map[string]route]) {
		plumb.CanonicalByKey(s, &m.F, func(_ string, r route) route { return r })
	}), "applies to a map of strings")
	refused(t, declared(func(s *plumb.Schema, m *profile) { plumb.CanonicalByKey(s, &m.Settings, nil) }), "was given nil")
}

type account struct {
	ID   string `tf:",computed"`
	Name string
}

func (a *account) Describe(s *plumb.Schema) {
	s.LookupBy(plumb.String(s, &a.Name).MaxLength(8))
	if s.IsResource() {
		plumb.String(s, &a.Name).Matches(`^[a-z]`)
	}
}

func TestDataSourceSkipsWhatIsDeclaredOfTheResource(t *testing.T) {
	api := &fake[account]{}
	r := newRig(t, provider(api.resource(), plumb.DataSource(typeName, always(api))), inJSON("{}"))
	lookUp := func(name string) outcome {
		return r.outcome(nil, nil, must(r.server.ValidateDataResourceConfig(r.ctx, &tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: inJSON(`{"name": %q}`, name)})).Diagnostics)
	}
	r.validate(inJSON(`{"name": "_system"}`)).failsAt("name", "must match")
	lookUp("_system").ok()
	lookUp("_far_too_long").failsAt("name", "at most 8")
}

func TestImportedElementWithASecretKeepsItsPartner(t *testing.T) {
	type member struct {
		ID     string  `tf:",computed"`
		Role   *string `tf:",optional,computed"`
		Secret *string `tf:",noread"`
	}
	type team struct {
		ID      string   `tf:",computed"`
		Members []member `tf:",unordered"`
	}
	api := &fake[team]{}
	api.post(team{Members: []member{{ID: "a", Role: new("admin")}, {ID: "g", Role: new("guest")}}})
	r := rigOf(t, api)
	stub := must(r.server.ImportResourceState(r.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "1"})).ImportedResources[0]
	r.outcome(stub.State, stub.Private, nil).read().plan(inJSON(`{"members": [{}, {"role": "admin", "secret": "s"}]}`)).
		holds(`[{"id":"g","role":"guest","secret":null},{"id":"a","role":"admin","secret":"s"}]`)
}

func TestCLILongBinaryFractionIsNamedWithItsFix(t *testing.T) {
	type model struct {
		ID    string `tf:",computed"`
		Sizes []float64
		Extra plumb.Dynamic `tf:",optional"`
	}
	const fraction, warning = "123456789 / 1073741824", "is an exact binary fraction"
	clitest.Each(t, func(t *testing.T, w *workspace) {
		w.Serve(address, provider(new(fake[model]).resource()).Server)
		if w.CLI != "plumb" {
			// When their own resource can take such a number, a provider may be able to.
			w.Write(`resource "terraform_data" "own" { input = ` + fraction + ` }`).TryApply().Says("inconsistent final plan")
		}
		w.Write(thing("sizes = [0.5, %s]", fraction)).TryPlan().Says("sizes[1]: "+warning, `format("%.15g", x)`)
		w.Write(thing("sizes = []\nextra = { a = %s }", fraction)).TryPlan().Says("extra: " + warning)
		w.Converge(thing(`sizes = [tonumber(format("%%.15g", %s)), 1 / 1024, 1 / 3, pow(2, 0.5)]`, fraction)).Omits(warning)
		w.Write(thing("sizes = [pow(2, -40)]")).Apply()
		w.Settled().Omits(warning)
	})
}
