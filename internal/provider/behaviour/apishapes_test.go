package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type policy struct {
	Receiver string
	Wait     int
	Routes   []policy `tf:",optional,depth=3"`
}

func (p *policy) Describe(s *plumb.Schema) {
	plumb.Int(s, &p.Wait).Default(30)
	plumb.List(s, &p.Routes).MaxLength(5)
}

type routed struct {
	ID   string `tf:",computed"`
	Root policy
}

func TestCLIRecursiveType(t *testing.T) {
	quirk[routed]{
		describe: func(*plumb.Schema, *routed) {},
		drift:    func(m *routed) { m.Root.Routes[0].Routes[0].Wait = 1 },
		initial:  stage{`root = { receiver = "a", routes = [{ receiver = "b", routes = [{ receiver = "c" }] }] }`, `{"Receiver":"c","Wait":30,"Routes":null}`},
		edited:   stage{`root = { receiver = "a", routes = [{ receiver = "b", routes = [{ receiver = "c", wait = 5 }] }] }`, `"c","Wait":5`},
		unknown:  stage{`root = { receiver = "a", routes = [{ receiver = "b", routes = <<[{ receiver = "d" }]>> }] }`, `"d","Wait":30`},
		removed:  stage{`root = { receiver = "a" }`, `{"Receiver":"a","Wait":30,"Routes":null}`},
	}.run(t)
}

func TestCLINothingDeeperThanDeclaredIsCutInSilence(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[routed]) {
		const levels = `root = { receiver = "a", routes = [{ receiver = "b", routes = [{ receiver = "c", routes = [%s] }] }] }`
		w.Write(thing(levels, `{ receiver = "d" }`)).Validate().Fails("root.routes[0].routes[0].routes: Cannot be set, since the provider supports only 3 levels")
		w.Converge(thing(levels, ""))
		api.drift("1", func(m *routed) { m.Root.Routes[0].Routes[0].Routes = []policy{{Receiver: "d"}} })
		step(t, w, thing(levels, "")).Does("update")
	})
}

type (
	statement struct {
		Match string `tf:",optional"`
		Not   *statement
		And   *conjunction
	}
	conjunction struct{ Statements []statement }
)

func (m *statement) Describe(s *plumb.Schema) {
	s.Variants(plumb.Attr(s, &m.Match), plumb.Attr(s, m.Not).Tag(",depth=2"), plumb.Attr(s, m.And))
	plumb.List(s, &m.And.Statements).Tag(",depth=2")
}

func TestTypesThatContainEachOther(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		Rule statement
	}
	r := rigOf(t, &fake[model]{})
	r.create(inJSON(`{"rule": {"and": {"statements": [{"match": "a"}]}}}`)).ok().holds(`{"statements":[{"and":null,"match":"a","not":null}]}`)
	r.validate(inJSON(`{"rule": {"not": {}}}`)).fails("exactly one of rule.not.match, rule.not.not, rule.not.and must be set")
	r.validate(inJSON(`{"rule": {"not": {"not": {}}}}`)).failsAt("rule.not.not", "only 2 levels")
}

type (
	edgeRule struct {
		ID     string  `tf:",computed"`
		Ref    *string `tf:",optional,computed"`
		Action string
	}
	ruleset struct {
		ID    string     `tf:",computed"`
		Rules []edgeRule `tf:",optional"`
	}
)

func (r *edgeRule) Describe(s *plumb.Schema) { plumb.String(s, r.Ref).OptionalKey() }

// nameRules gives a new rule an id that tells its first action.
func nameRules(m *ruleset) {
	for i := range m.Rules {
		rule := &m.Rules[i]
		rule.ID = cmp.Or(rule.ID, "was-"+rule.Action)
		rule.Ref = cmp.Or(rule.Ref, new(rule.ID))
	}
}

func TestCLIOptionalKey(t *testing.T) {
	rules := func(pairs ...string) string {
		var texts []string
		for rule := range slices.Chunk(pairs, 3) {
			texts = append(texts, fmt.Sprintf(`{"ID":%q,"Ref":%q,"Action":%q}`, rule[0], rule[1], rule[2]))
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
	quirk[ruleset]{
		describe: func(*plumb.Schema, *ruleset) {}, store: nameRules,
		drift:   func(m *ruleset) { m.Rules[0].Action = "other" },
		initial: stage{`rules = [{ ref = "r", action = "a" }, { action = "b" }, { action = "c" }]`, rules("was-a", "r", "a", "was-b", "was-b", "b", "was-c", "was-c", "c")},
		edited:  stage{`rules = [{ action = "c" }, { action = "d" }, { ref = "r", action = "e" }]`, rules("was-c", "was-c", "c", "was-d", "was-d", "d", "was-a", "r", "e")},
		unknown: stage{`rules = [{ ref = "r", action = <<"f">> }, { action = <<"d">> }]`, rules("was-a", "r", "f", "was-d", "was-d", "d")},
		removed: stage{`rules = [{ action = "d" }]`, rules("was-d", "was-d", "d")},
	}.run(t)
}

func TestOptionalKeysMayBeLeftOutButNotRepeated(t *testing.T) {
	r := rigOf(t, &fake[ruleset]{})
	r.validate(inJSON(`{"rules": [{"action": "a"}, {"action": "a"}]}`)).ok()
	r.validate(inJSON(`{"rules": [{"ref": "r", "action": "a"}, {"ref": "r", "action": "b"}]}`)).failsAt("rules[1]", "has the same key as rules[0]")
}

func TestCLINullElementsAreDropped(t *testing.T) {
	type model struct {
		ID    string            `tf:",computed"`
		Tags  map[string]string `tf:",optional"`
		Zones []string          `tf:",optional"`
		Ports []int             `tf:",optional,set"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.Map(s, &m.Tags).DropNulls()
			plumb.List(s, &m.Zones).DropNulls().MaxLength(2)
			plumb.List(s, &m.Ports).DropNulls()
		},
		drift:   func(m *model) { m.Tags["b"], m.Zones = "x", nil },
		initial: stage{`tags = { a = "1", b = null }; zones = [null, "x", null, "y"]; ports = [null, 1]`, `{"a":"1"},"Zones":["x","y"],"Ports":[1]`},
		edited:  stage{`tags = { a = null, b = "2" }; zones = ["y"]`, `{"b":"2"},"Zones":["y"]`},
		unknown: stage{`tags = { c = <<"1">>, b = <<null>> }; zones = [<<null>>, "x", "z"]`, `{"c":"1"},"Zones":["x","z"]`},
		removed: stage{`tags = { a = null }; zones = [null]`, `{},"Zones":[]`},
	}.run(t)
}

func TestCLINullObjectsAreDropped(t *testing.T) {
	type pool struct {
		ID   string `tf:",computed"`
		Size int
	}
	type model struct {
		ID    string          `tf:",computed"`
		Pools map[string]pool `tf:",optional"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.Map(s, &m.Pools).DropNulls()
			plumb.Int(s, &plumb.EachValue(s, &m.Pools).Size).Default(1)
		},
		store: func(m *model) {
			for name, p := range m.Pools {
				m.Pools[name] = pool{name, p.Size}
			}
		},
		// OpenTofu 1.11 crashes on a null object beside one that the plan completes.
		only:    []string{"terraform", "plumb"},
		drift:   func(m *model) { m.Pools["y"] = pool{"y", 3} },
		initial: stage{`pools = { x = {}, y = null }`, `{"x":{"ID":"x","Size":1}}`},
		edited:  stage{`pools = { x = null, y = { size = 2 } }`, `{"y":{"ID":"y","Size":2}}`},
		unknown: stage{`pools = { x = <<{ size = 4 }>>, y = <<null>> }`, `{"x":{"ID":"x","Size":4}}`},
		removed: stage{`pools = { x = null }`, `"Pools":{}`},
	}.run(t)
}

func TestCLINullObjectsOfAnObjectTypeAreDropped(t *testing.T) {
	type model struct {
		ID    string            `tf:",computed"`
		Pools map[string]onDisk `tf:",object"`
	}
	each(t, func(s *plumb.Schema, m *model) { plumb.Map(s, &m.Pools).DropNulls() }, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge(thing(`pools = { x = { path = "p" }, y = null }`))
		equal(t, "the pools", must(api.get("1")).Pools, map[string]onDisk{"x": {"p"}})
	})
}

type accountSettings struct {
	Theme string `tf:",optional"`
}

func (*accountSettings) Describe(s *plumb.Schema) { s.ImportBy() }

// theSettings is the one object of its kind.
type theSettings struct{ api *fake[versioned] }

func (h theSettings) Read(ctx, accountSettings) (accountSettings, error) {
	stored, err := h.api.get("1")
	return accountSettings{stored.Version}, err
}

func (h theSettings) Update(ctx ctx, _, want accountSettings) (accountSettings, error) {
	return h.Create(ctx, want)
}
func (h theSettings) Delete(ctx, accountSettings) error { return nil }

func (h theSettings) Create(_ ctx, want accountSettings) (accountSettings, error) {
	h.api.put(versioned{"1", want.Theme})
	return want, nil
}

func TestCLISingleton(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		h := theSettings{&fake[versioned]{}}
		h.api.post(versioned{Version: "dark"})
		w.Serve(address, provider(plumb.Resource(typeName, always(h)), plumb.DataSource(typeName, always(h))).Server)
		w.Write(thing(`theme = data.test_thing.now.theme`)+"\ndata \"test_thing\" \"now\" {}").Import(it, "anything").OK()
		w.Apply().Says("0 changed")
		for _, c := range []stage{{`theme = "light"`, "light"}, {`theme = <<"grey">>`, "grey"}, {``, ""}} {
			h.api.drift("1", func(m *versioned) { m.Version = "drifted" })
			w.Converge(thing("%s", c.body))
			equal(t, "the theme", must(h.api.get("1")).Version, c.holds)
		}
	})
}

type (
	image struct {
		ID       string `tf:",computed"`
		Name     string
		Arch     *string `tf:",optional,computed"`
		Size     *int    `tf:",optional,computed"`
		Password string  `tf:",optional,noread"`
		Force    bool    `tf:",local"`
		Timeouts plumb.Timeouts
	}
	images struct {
		Items []image `tf:",computed"`
	}
	finder[M any] func(M) M
)

func (f finder[M]) Read(_ ctx, query M) (M, error) { return f(query), nil }

func (m *image) Describe(s *plumb.Schema) {
	s.LookupBy(plumb.Attr(s, &m.Name))
	plumb.Attr(s, m.Size).Tag(",optional,computed")
	if !s.IsResource() {
		plumb.Attr(s, m.Arch).Tag(",optional,computed")
	}
}

func TestCLIDataSourcesThatShareAModel(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		one := finder[image](func(query image) image {
			return image{ID: "for-" + *cmp.Or(query.Arch, new("any")), Arch: new("amd64")}
		})
		many := finder[images](func(images) images { return images{[]image{{ID: "1", Name: "a", Password: "****"}}} })
		w.Serve(address, provider(new(fake[image]).resource(), plumb.DataSource(typeName, always(one)), plumb.DataSource("test_things", always(many))).Server)
		w.Converge(config(`
data "test_thing" "any" { name = "a" }
data "test_thing" "arm" {
  name = "a"
  arch = <<"arm">>
}
data "test_things" "all" {}`))
		state := w.State()
		state.Get("data.test_thing.any").Has("id", `"for-any"`).Has("arch", `"amd64"`)
		state.Get("data.test_thing.arm").Has("id", `"for-arm"`).Has("arch", `"arm"`)
		state.Get("data.test_things.all").Has("items", `[{"id": "1", "name": "a", "arch": null, "size": null}]`)
		// What is said of the resource too makes no argument.
		w.Write("data \"test_thing\" \"big\" {\nname = \"a\"\nsize = 1\n}").Validate().Fails("size")
	})
}
