package behaviour

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// quirk is one behaviour of an API, with the declaration for it and the configurations that it goes through.
type quirk[M any] struct {
	describe func(*plumb.Schema, *M)
	// store is what the API does to an object that it is sent, and answer to a copy of one that it returns.
	store, answer func(*M)
	// send stands between Update and the API, which otherwise stores want.
	send func(ctx ctx, stored, want M) M
	// drift changes what the user set in initial.
	drift func(*M)

	initial, edited, unknown, removed stage
	// importWrites says that the first apply after an import has to send something.
	importWrites bool
	// only names the CLIs that can run it, if not all can.
	only []string
}

// stage is a configuration, and a part of the JSON of the object that the API holds after it.
type stage struct{ body, holds string }

func deepCopy[M any](object M) (copied M) {
	if err := json.Unmarshal(must(json.Marshal(object)), &copied); err != nil {
		panic(err)
	}
	return copied
}

func (q quirk[M]) api() *fake[M] {
	api := &fake[M]{store: q.store}
	answer := func(object M, err error) (M, error) {
		object = deepCopy(object)
		if q.answer != nil {
			q.answer(&object)
		}
		return object, err
	}
	api.create = func(_ ctx, want M) (M, error) { return answer(api.post(want), nil) }
	api.read = func(_ ctx, have M) (M, error) { return answer(api.get(idOf(&have).String())) }
	api.update = func(ctx ctx, _, want M) (M, error) {
		if q.send != nil {
			want = q.send(ctx, deepCopy(must(api.get("1"))), want)
		}
		return answer(api.put(want), nil)
	}
	return api
}

func (q quirk[M]) run(t *testing.T) {
	q.runWith(t, "", func(api *fake[M]) *plumb.Provider { return provider(api.resource(plumb.Describe(q.describe))) })
}

// runWith takes one object through apply, import, drift, an edit, an unknown and a removal. After
// each the API must hold what is expected, and the plan must be empty. Nothing may replace the object.
func (q quirk[M]) runWith(t *testing.T, providerBlock string, declare func(*fake[M]) *plumb.Provider) {
	if q.only == nil {
		q.only = []string{"terraform", "tofu", "plumb"}
	}
	clitest.Only(t, q.only, func(t *testing.T, w *workspace) {
		api := q.api()
		w.Serve(address, declare(api).Server)
		reach := func(what string, s stage, calls ...string) {
			t.Helper()
			t.Log(what)
			w.Converge(providerBlock + thing("%s", strings.ReplaceAll(s.body, "; ", "\n"))).Omits("still has what was removed")
			api.wrote(t, calls...)
			if held := string(must(json.Marshal(must(api.get("1"))))); !strings.Contains(held, s.holds) {
				t.Fatalf("after the %s, the API holds %s, want %s in it", what, held, s.holds)
			}
		}
		reach("create", q.initial, "create")
		w.Run("state", "rm", it).OK()
		w.Import(it, "1").OK()
		if q.importWrites {
			reach("import", q.initial, "update")
		} else {
			reach("import", q.initial)
		}
		api.drift("1", q.drift)
		reach("drift", q.initial, "update")
		reach("edit", q.edited, "update")
		reach("unknown", q.unknown, "update")
		reach("removal", q.removed, "update")
	})
}
