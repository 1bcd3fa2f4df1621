package behaviour

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// endpoint is a tuple wherever it is used.
type endpoint struct {
	Host string
	Port *uint16
}

func (e *endpoint) Describe(s *plumb.Schema) {
	plumb.Object(s, e).Tag(",tuple")
	plumb.String(s, &e.Host).IgnoreCase().MinLength(1)
}

type labelled struct {
	Label string
	Value plumb.Dynamic
}

type tuples struct {
	ID      string `tf:",computed"`
	Main    endpoint
	Spares  []endpoint            `tf:",optional,unordered"`
	ByZone  map[string][]labelled `tf:",optional,tuple"`
	Seen    endpoint              `tf:",computed"`
	Nothing *struct{}             `tf:",tuple"`
}

func TestCLITuples(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[tuples]{store: func(m *tuples) { m.Main.Host, m.Seen.Host = "A", "seen"; slices.Reverse(m.Spares) }}
		swap := func(e endpoint) []endpoint { return []endpoint{{Host: fmt.Sprint(*e.Port)}, e} }
		w.Serve(address, provider(api.resource(), plumb.DataSource(typeName, always(api))).With(plumb.Function("swap", swap)).Server)
		configuration := thing(`
			main    = ["a", <<80>>]
			spares  = provider::test::swap(["b", 1])
			by_zone = { north = [["x", true]] }
			nothing = []`) + `data "test_thing" "it" { id = test_thing.it.id }`
		step(t, w, configuration).Has("main", `["a", "?"]`)
		w.State().Get(it).Has("main", `["a", 80]`).Has("spares", `[["1", null], ["b", 1]]`).Has("nothing", "[]")
		w.State().Get("data."+it).Has("seen", `["seen", null]`).Has("by_zone", `{"north": [["x", true]]}`)
		api.drift("1", func(m *tuples) { m.Main.Port = nil })
		w.Apply().Says("1 changed")
		equal(t, "the port", *api.objects["1"].Main.Port, 80)
		w.Write(thing(`main = ["a", -1]`)).Validate().Fails("main[1]: must be a whole number", `main = ["a", -1]`)
	})
}

func TestTuplesAreUpgradedAndNamedByPosition(t *testing.T) {
	type old struct {
		ID    string
		First endpoint
	}
	api := &fake[tuples]{store: func(m *tuples) { m.Spares = []endpoint{} }}
	r := rigOf(t, api, plumb.Upgrade(0, func(_ ctx, o old) (tuples, error) { return tuples{ID: o.ID, Main: o.First}, nil }))
	r.upgrade(0, `{"id": "1", "first": ["a", 1]}`).ok().holds(`"main":["a",1]`)
	r.upgrade(1, `{"main": ["a"]}`).failsAt("main", "a tuple of 2 elements")
	r.upgrade(1, `{"main": ["a", []]}`).failsAt("main[1]")
	r.validate(inJSON(`{"main": [null, 1]}`)).failsAt("main[0]", "is required", "ElementKeyInt(0)")
	r.create(inJSON(`{"main": ["a", 1], "spares": [["b", null]]}`)).failsAt("spares", `[["b", null]]`)
	api.create = func(c ctx, want tuples) (tuples, error) {
		return want, plumb.FieldError(c, &want, &want.Main.Port, errors.New("taken"))
	}
	r.create(inJSON(`{"main": ["a", 1]}`)).failsAt("main[1]", "taken")

	refused(t, tagged[[]string](",tuple"), "tuple applies to a struct")
	refused(t, tagged[labelled](",tuple,block"), "that is no block")
	refused(t, tagged[route](",tuple"), ".F.ID: ", "treats a tuple as one value")
}
