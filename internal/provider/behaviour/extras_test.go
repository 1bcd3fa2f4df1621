package behaviour

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
)

type withLabels struct {
	ID     string            `tf:",computed"`
	Labels map[string]string `tf:",optional"`
}

func addRuntime(m *withLabels) {
	if m.Labels == nil {
		m.Labels = map[string]string{}
	}
	m.Labels["api/runtime"] = "go"
}

// patchLabels sends only what has changed, as to an API that has a call to tag and one to untag.
func patchLabels(ctx ctx, stored, want withLabels) withLabels {
	maps.Copy(stored.Labels, plumb.Added(ctx, &want, &want.Labels))
	for key := range plumb.Removed(ctx, &want, &want.Labels) {
		delete(stored.Labels, key)
	}
	return stored
}

func labelQuirk(describe func(*plumb.Schema, *withLabels), drift func(*withLabels)) quirk[withLabels] {
	return quirk[withLabels]{
		describe: describe, store: addRuntime, send: patchLabels, drift: drift,
		initial: stage{`labels = { team = "red" }`, `{"api/runtime":"go","team":"red"}`},
		edited:  stage{`labels = { team = "blue", tier = "1" }`, `{"api/runtime":"go","team":"blue","tier":"1"}`},
		unknown: stage{`labels = { tier = <<"2">> }`, `{"api/runtime":"go","tier":"2"}`},
		removed: stage{``, `{"api/runtime":"go"}`},
	}
}

func ignoreExtraLabels(s *plumb.Schema, m *withLabels) { plumb.Map(s, &m.Labels).IgnoreExtra() }

func TestCLIAPIAddsMapKeys(t *testing.T) {
	labelQuirk(ignoreExtraLabels, func(m *withLabels) { m.Labels["team"] = "green" }).run(t)
}

func TestCLIAPIAddsSomeMapKeys(t *testing.T) {
	labelQuirk(func(s *plumb.Schema, m *withLabels) {
		plumb.Map(s, &m.Labels).IgnoreExtraKeys("it starts with api/", func(key string) bool { return strings.HasPrefix(key, "api/") })
	}, func(m *withLabels) { m.Labels["intruder"] = "x" }).run(t)
}

func TestCLIAPIAddsSetElements(t *testing.T) {
	type model struct {
		ID     string   `tf:",computed"`
		Events []string `tf:",optional,set"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) { plumb.List(s, &m.Events).IgnoreExtra() },
		answer: func(m *model) {
			if slices.Contains(m.Events, "issues") {
				m.Events = append([]string{"issue_label", "issue_assign"}, m.Events...)
			}
			m.Events = append(m.Events, "ping")
		},
		store:   func(m *model) { slices.Sort(m.Events) },
		drift:   func(m *model) { m.Events = []string{"issues"} },
		initial: stage{`events = ["push", "issues"]`, `["issues","push"]`},
		edited:  stage{`events = ["issues"]`, `["issues"]`},
		unknown: stage{`events = ["fork", <<"push">>]`, `["fork","push"]`},
		removed: stage{``, `"Events":null`},
	}.run(t)
}

func TestCLIAPIAddsSomeListElements(t *testing.T) {
	type rule struct {
		ID   string `tf:",computed"`
		Name string
	}
	type model struct {
		ID    string `tf:",computed"`
		Rules []rule `tf:"rule,block"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) {
			plumb.Object(s, plumb.Each(s, &m.Rules)).IgnoreExtraIf("it is the default rule", func(r rule) bool { return r.Name == "default" })
		},
		store: func(m *model) {
			m.Rules = slices.Insert(m.Rules, 0, rule{Name: "default"})
			for i := range m.Rules {
				m.Rules[i].ID = "id-" + m.Rules[i].Name
			}
		},
		drift:   func(m *model) { m.Rules = append(m.Rules, rule{"id-x", "x"}) },
		initial: stage{`rule { name = "a" }`, `"default"},{"ID":"id-a","Name":"a"}]`},
		edited:  stage{`rule { name = "b" }; rule { name = "a" }`, `"b"},{"ID":"id-a","Name":"a"}]`},
		unknown: stage{`rule { name = <<"c">> }`, `"default"},{"ID":"id-c","Name":"c"}]`},
		removed: stage{``, `[{"ID":"id-default","Name":"default"}]`},
	}.run(t)
}

func TestCLIAPIAddsJSONKeys(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		Spec string `tf:",optional"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) { plumb.String(s, &m.Spec).JSON().IgnoreExtra() },
		answer: func(m *model) {
			m.Spec = strings.ReplaceAll(cmp.Or(m.Spec, `{"none":0}`), "{", `{ "added": [1], `)
		},
		drift:   func(m *model) { m.Spec = `{"panels":[{"title":"other"}],"zoom":1}` },
		initial: stage{`spec = jsonencode({ panels = [{ title = "a" }], zoom = 1 })`, `\"a\"}],\"zoom\":1}`},
		edited:  stage{`spec = jsonencode({ panels = [{ title = "a" }] })`, `\"a\"}]}`},
		unknown: stage{`spec = jsonencode({ zoom = <<2>> })`, `{\"zoom\":2}`},
		removed: stage{``, `"Spec":""`},
	}.run(t)
}

func TestCLIAPIAddsABlock(t *testing.T) {
	type logging struct {
		Level  string
		Bucket string `tf:",optional"`
	}
	type model struct {
		ID      string   `tf:",computed"`
		Logging *logging `tf:",block"`
	}
	quirk[model]{
		describe: func(s *plumb.Schema, m *model) { plumb.Object(s, m.Logging).IgnoreExtra() },
		answer: func(m *model) {
			m.Logging = cmp.Or(m.Logging, &logging{Level: "off"})
			m.Logging.Bucket = cmp.Or(m.Logging.Bucket, "shared")
		},
		drift:   func(m *model) { m.Logging.Level = "all" },
		initial: stage{`logging { level = "warn" }`, `{"Level":"warn","Bucket":""}`},
		edited:  stage{`logging {; level = "warn"; bucket = "own"; }`, `"Bucket":"own"`},
		unknown: stage{`logging { level = <<"info">> }`, `{"Level":"info","Bucket":""}`},
		removed: stage{``, `"Logging":null`},
	}.run(t)
}

func TestImportedAdditionsLeaveTheStateAndStayInTheObject(t *testing.T) {
	api := labelQuirk(nil, nil).api()
	api.post(withLabels{Labels: map[string]string{"team": "red", "owner": "ops"}})
	imported := rigOf(t, api, plumb.Describe(ignoreExtraLabels)).imported().holds(`"owner":"ops"`)
	imported.plan(inJSON(`{"labels": {"team": "blue"}}`)).warns(onlyRecorded, "labels: ")
	imported.change(inJSON(`{"labels": {"team": "blue"}}`)).ok().holds(`"labels":{"team":"blue"}`)
	equal(t, "the labels", must(api.get("1")).Labels, map[string]string{"api/runtime": "go", "owner": "ops", "team": "blue"})
}

func TestRemovalThatHasNoEffectIsNotTakenForAnAddition(t *testing.T) {
	q := labelQuirk(nil, nil)
	q.send = func(_ ctx, stored, want withLabels) withLabels {
		maps.Copy(stored.Labels, want.Labels)
		return stored
	}
	rigOf(t, q.api(), plumb.Describe(ignoreExtraLabels)).create(inJSON(`{"labels": {"a": "1", "b": "2"}}`)).ok().
		change(inJSON(`{"labels": {"a": "1"}}`)).warns(stillThere, "plumb.Removed")
}

func TestExtraKeysOfJSONAreTestedByTheirPath(t *testing.T) {
	type model struct {
		ID      string `tf:",computed"`
		Text    json.RawMessage
		Dynamic plumb.Dynamic
	}
	const grown = `{"items": [{"name": "a", "uid": 1}], "uid": 2}`
	api := &fake[model]{}
	isUID := func(path string) bool { return path == "items.uid" }
	made := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.Attr(s, &m.Text).IgnoreExtraKeys("", isUID)
		plumb.Attr(s, &m.Dynamic).IgnoreExtra()
	})).create(inJSON(`{"text": "{\"items\": [{\"name\": \"a\"}]}", "dynamic": {"type": ["object", {"items": ["list", ["map", "string"]]}], "value": {"items": [{"name": "a"}]}}}`)).ok()
	api.drift("1", func(m *model) { m.Text, m.Dynamic = json.RawMessage(grown), json.RawMessage(grown) })
	made.read().ok().holds(`"text":"{\"items\":[{\"name\":\"a\"}],\"uid\":2}"`, `"value":{"items":[{"name":"a"}]}`)
}

func TestAddedAndRemovedGoByPlumbsComparison(t *testing.T) {
	type member struct {
		ID   string `tf:",computed"`
		Name string `tf:",key"`
		Role string
	}
	type model struct {
		ID      string   `tf:",computed"`
		Members []member `tf:",unordered"`
		Zones   []string `tf:",set"`
	}
	describe := plumb.Describe(func(s *plumb.Schema, m *model) { plumb.String(s, plumb.Each(s, &m.Zones)).IgnoreCase() })
	have := model{"1", []member{{"1", "a", "read"}, {"2", "b", "read"}, {"3", "c", "read"}}, []string{"north", "south"}}
	want := model{"1", []member{{"", "d", "read"}, {"2", "b", "write"}, {"1", "a", "read"}}, []string{"east", "NORTH"}}
	c := plumb.TestContext(t.Context(), have, want, describe)
	equal(t, "the added members", plumb.Added(c, &want, &want.Members), want.Members[:2])
	equal(t, "the removed members", plumb.Removed(c, &want, &want.Members), have.Members[2:])
	equal(t, "the zones", [][]string{plumb.Added(c, &want, &want.Zones), plumb.Removed(c, &want, &want.Zones)}, [][]string{{"east"}, {"south"}})

	c = plumb.TestContext(t.Context(), model{}, want, describe)
	equal(t, "the zones of a new object", [][]string{plumb.Added(c, &want, &want.Zones), plumb.Removed(c, &want, &want.Zones)}, [][]string{want.Zones, nil})
	panics(t, "has no elements", func() { plumb.Added(c, &want, &want.ID) })
}

func TestCLIReplacingAnImportedAssociationLeavesTheAdditions(t *testing.T) {
	type model struct {
		ID    string   `tf:",computed"`
		Team  string   `tf:",replace"`
		Users []string `tf:",set"`
	}
	each(t, func(s *plumb.Schema, m *model) { plumb.List(s, &m.Users).IgnoreExtra() }, func(t *testing.T, w *workspace, api *fake[model]) {
		var removed journal
		api.delete = func(_ ctx, have model) error { removed.add("%s", have.Users); return nil }
		api.post(model{Team: "old", Users: []string{"ann", "boss"}})
		w.Write(thing("team = \"new\"\nusers = [\"ann\"]")).Import(it, "1").OK()
		w.Apply()
		equal(t, "what Delete removed", removed.take(), []string{"[ann]"})
	})
}

func TestKeysOfJSONCanBeWithheldOrDropped(t *testing.T) {
	api := &fake[versioned]{store: func(m *versioned) { m.Version = `{"auth": {"user": "ann", "password": "***"}}` }}
	made := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *versioned) {
		plumb.String(s, &m.Version).JSON().IgnoreExtra().NoReadKeys("it is a password", func(path string) bool { return strings.HasSuffix(path, "password") })
	})).create(inJSON(`{"version": %q}`, `{"auth": {"user": "ann", "password": "p"}, "password": "q", "empty": []}`)).ok()
	api.drift("1", func(m *versioned) { m.Version = `{"auth": {"user": "eve"}}` })
	made.read().holds(`{\"auth\":{\"password\":\"p\",\"user\":\"eve\"},\"empty\":[],\"password\":\"q\"}`)
}

// Work is counted in calls of a canonical form, which every comparison of a name makes.
func TestPairingElementsWithAdditionsGrowsLinearly(t *testing.T) {
	type element struct {
		Labels map[string]string
	}
	type model struct {
		ID       string    `tf:",computed"`
		Elements []element `tf:",set"`
	}
	work := func(n int) (calls int) {
		api := &fake[model]{store: func(m *model) {
			slices.Reverse(m.Elements)
			for _, e := range m.Elements {
				e.Labels["added"] = "x"
			}
		}}
		elements := make([]string, n)
		for i := range elements {
			elements[i] = fmt.Sprintf(`{"labels": {"all": "same", "name": "n%d"}}`, i)
		}
		rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *model) {
			labels := &plumb.Each(s, &m.Elements).Labels
			plumb.Map(s, labels).IgnoreExtra()
			plumb.String(s, plumb.EachValue(s, labels)).Canonical(func(text string) string { calls++; return text })
		})).create(inJSON(`{"elements": [%s]}`, strings.Join(elements, ","))).ok().read().ok()
		return calls
	}
	if small, large := work(100), work(1000); large > 12*small {
		t.Errorf("ten times the elements took %d steps in place of %d", large, small)
	}
}
