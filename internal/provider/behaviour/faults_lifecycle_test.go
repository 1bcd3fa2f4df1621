package behaviour

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

func TestCLIFaultCreateThatFailsHalfwayIsTainted(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		api.create = func(ctx ctx, want named) (named, error) {
			got := api.post(want)
			if want.Name == "0" {
				return got, plumb.Partial(errRefused)
			}
			plumb.Checkpoint(ctx, got)
			panic("after the checkpoint")
		}
		w.Write(thing("count = 2\nname = count.index")).TryApply().Fails("Cannot create test_thing", errRefused.Error(), "after the checkpoint")
		state := w.State()
		equal(t, "tainted", []bool{state.Get(it + "[0]").Tainted, state.Get(it + "[1]").Tainted}, []bool{true, true})

		api.create = nil
		w.Apply().Says("2 added, 0 changed, 2 destroyed")
		equal(t, "the number of remote objects", len(api.objects), 2)
	})
}

func TestCLIFaultGoneMeansGone(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		w.Write(thing(`name = "a"`)).Apply()
		clear(api.objects)
		w.Apply().Says("1 added, 0 changed, 0 destroyed")

		clear(api.objects)
		w.Apply("-destroy", "-refresh=false")
		api.wrote(t, "create", "create", "delete")
		equal(t, "the number of objects in state", w.State().Len(), 0)
	})
}

func TestCLIFaultNotFoundJustAfterCreateIsWaitedOut(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		quickly, polls := plumb.Backoff(time.Millisecond, time.Millisecond), 0
		api.create = func(c ctx, want named) (named, error) {
			id := api.post(want).ID
			return plumb.Wait(c, func(ctx) (named, error) {
				switch polls++; polls {
				case 1:
					return named{}, plumb.ErrNotFound
				case 2:
					return named{}, plumb.ErrNotReady
				}
				return api.get(id)
			}, quickly)
		}
		api.delete = func(c ctx, have named) error {
			return plumb.WaitGone(c, func(ctx) (named, error) { polls++; return have, api.remove(have.ID) }, quickly)
		}
		w.Converge(thing(`name = "a"`))
		w.Destroy()
		equal(t, "the number of polls", polls, 5)
	})
}

func TestCLIFaultImportLeavesNoGaps(t *testing.T) {
	type group struct {
		Routes []route `tf:"route,block"`
	}
	type model struct {
		ID       string `tf:",computed"`
		Name     string
		Note     string   `tf:",optional"`
		Tags     []string `tf:",optional,set"`
		Zone     *string  `tf:",optional,computed"`
		Primary  *route
		Group    group          `tf:",block"`
		Timeouts plumb.Timeouts `tf:",block"`
	}
	configuration := thing("name = \"a\"\ngroup {\nroute { host = \"h\" }\n}")
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		api.post(model{Name: "a", Tags: []string{}, Zone: new("north"), Group: group{[]route{{"r", "h", 1}}}})
		w.Write(configuration).Import(it, "404").Fails("Cannot import non-existent remote object")
		w.Converge(configuration + "\nimport {\nto = test_thing.it\nid = \"1\"\n}").Says("1 imported, 0 added, 0 changed")
		w.State().Get(it).Has("zone", `"north"`).Has("tags", "null").Has("group.route.0.id", `"r"`)
	})
}

func TestCLIFaultEveryVersionHasAnUpgrader(t *testing.T) {
	type v0 struct {
		ID   string `tf:",computed"`
		Tags string
	}
	type v1 struct {
		ID   string `tf:",computed"`
		Tags []string
	}
	type v2 struct {
		ID     string   `tf:",computed"`
		Labels []string `tf:",set"`
	}
	typed := plumb.Upgrade(0, func(_ ctx, old v0) (v1, error) { return v1{old.ID, strings.Split(old.Tags, ",")}, nil })
	raw := plumb.Upgrade(1, func(_ ctx, old json.RawMessage) (v2, error) {
		var parsed v1
		err := json.Unmarshal(old, &parsed)
		return v2{parsed.ID, parsed.Tags}, err
	})
	clitest.Each(t, func(_ *testing.T, w *workspace) {
		first := provider(new(fake[v0]).resource()).Server
		w.Serve(address, first)
		w.Write(thing(`tags = "a,b"`)).Apply()

		echo := &fake[v2]{read: func(_ ctx, have v2) (v2, error) { return have, nil }}
		w.Serve(address, provider(echo.resource(raw)).Server)
		w.Write(thing(`labels = ["a", "b"]`)).TryPlan().Fails("there is an upgrade from version 1 but none from version 0")

		w.Serve(address, provider(echo.resource(raw, typed)).Server)
		w.Apply().Says("0 added, 0 changed")
		w.State().Get(it).Has("labels", `["a", "b"]`).Has("id", `"1"`)

		w.Serve(address, first)
		w.Write(thing(`tags = "a,b"`)).TryPlan().Fails("newer provider version")
	})
}
