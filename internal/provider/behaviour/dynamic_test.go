package behaviour

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type setting struct {
	ID    string        `tf:",computed"`
	Value plumb.Dynamic `tf:",optional"`
}

type uniform struct {
	ID       string                   `tf:",computed"`
	List     []plumb.Dynamic          `tf:",optional"`
	Set      []plumb.Dynamic          `tf:",optional,set"`
	Map      map[string]plumb.Dynamic `tf:",optional"`
	Objects  []labelled               `tf:",optional,object,set"`
	Settings []setting                `tf:",optional"`
	Seen     []plumb.Dynamic          `tf:",volatile"`
}

func TestCLICollectionsOfDynamicValues(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[uniform]{store: func(m *uniform) {
			m.Seen = []plumb.Dynamic{map[string]any{"a": 1}, nil, map[string]any{"b": "x", "c": true}}
			slices.Reverse(m.Set)
		}}
		more := func(list []plumb.Dynamic) []plumb.Dynamic { return append(list, []int{}) }
		w.Serve(address, provider(api.resource(), plumb.DataSource(typeName, always(api))).With(plumb.Function("more", more)).Server)
		configuration := thing(`
			list     = provider::test::more([[1], [2, 3]])
			set      = [2, "a", <<2>>]
			map      = { a = toset([1, 2]), b = toset([3]) }
			objects  = [{ label = "a", value = { n = 1 } }, { label = "b", value = { n = 2 } }]
			settings = [{ value = <<true>> }, {}]`) + `data "test_thing" "it" { id = test_thing.it.id }`
		w.Converge(configuration)
		w.State().Get(it).Has("list", "[[1], [2, 3], []]").Has("set", `["2", "a"]`).Has("settings.*.value", "[true, null]")
		w.State().Get("data."+it).Has("map", `{"a": [1, 2], "b": [3]}`).Has("seen", `[{"a": "1"}, null, {"b": "x", "c": "true"}]`)
		equal(t, "an object", api.objects["1"].Objects[0], labelled{"a", map[string]any{"n": json.Number("1")}})

		// One element keeps the type that it was configured with, and the other comes from JSON.
		api.drift("1", func(m *uniform) { m.Map["b"] = []int{4, 5} })
		w.Apply().Says("1 changed")
		equal(t, "the element", api.objects["1"].Map["b"], plumb.Dynamic([]any{json.Number("3")}))

		api.store = func(m *uniform) { m.Seen = []plumb.Dynamic{1, []int{1}} }
		w.Write(thing("")).TryApply("-replace=" + it).Fails("seen: the elements must all have one type, and no type holds both a number and a list")
		w.State().Get(it).Has("id", `"2"`)
		w.Write(thing("settings = [{ value = 1 }, <<{ value = 2 }>>]")).TryPlan("-refresh=false").Fails("settings[*] where that is null, empty or unknown")
	})
}

func TestCollectionsOfDynamicValuesAreUpgraded(t *testing.T) {
	type old struct{ Values []plumb.Dynamic }
	r := rigOf(t, &fake[uniform]{}, plumb.Upgrade(0, func(_ ctx, o old) (uniform, error) { return uniform{List: append(o.Values, "b")}, nil }))
	r.upgrade(0, `{"values": [{"type": "number", "value": 1}]}`).ok().holds(`"list":[{"value":"1","type":"string"},{"value":"b","type":"string"}]`)
}

func TestDynamicValuesThatTerraformCannotPlanAreRefused(t *testing.T) {
	refused(t, tagged[[]labelled](",set"), "no dynamic value in a set of blocks or nested attributes")
	refused(t, tagged[[]labelled](",set,block"), "no dynamic value in a set of blocks or nested attributes")
	refused(t, declared[one[credentials]](), ".F.Scopes: these blocks are an attribute here")
	for tag, want := range map[string]string{",computed": "cannot be computed or defaulted", ",writeonly": "cannot be write-only"} {
		refused(t, declared(func(s *plumb.Schema, m *one[[]labelled]) { plumb.Attr(s, &plumb.Each(s, &m.F).Value).Tag(tag) }), ".F[].Value: ", want)
	}
}

func TestCLIWriteOnlyMapOfDynamicValues(t *testing.T) {
	type model struct {
		ID   string                   `tf:",computed"`
		Keys map[string]plumb.Dynamic `tf:",optional,writeonly"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge(thing(`keys = { a = "hunter2" }`)).Omits("hunter2")
		w.State().Get(it).Has("keys", "null")
		equal(t, "what was sent", api.objects["1"].Keys, map[string]plumb.Dynamic{"a": "hunter2"})
	})
}
