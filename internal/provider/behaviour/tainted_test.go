package behaviour

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// handles is an API that knows an object only by a handle, which no attribute holds.
type handles[M any] struct {
	save func(ctx, *M, string)
	load func(ctx, M) string

	mu      sync.Mutex
	failing bool
	made    int
	exist   map[string]bool
}

func (h *handles[M]) Create(ctx ctx, want M) (M, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.made++
	handle := fmt.Sprint("h", h.made)
	h.exist[handle] = true
	h.save(ctx, &want, handle)
	plumb.Checkpoint(ctx, want)
	if h.failing {
		return want, errRefused
	}
	return want, nil
}

func (h *handles[M]) Read(ctx ctx, have M) (M, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.exist[h.load(ctx, have)] {
		return have, plumb.ErrNotFound
	}
	return have, nil
}

func (h *handles[M]) Delete(ctx ctx, have M) error {
	_, err := h.Read(ctx, have)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.exist, h.load(ctx, have))
	return err
}

func (h *handles[M]) fail(failing bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failing = failing
}

func (h *handles[M]) holds(t *testing.T, want ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	equal(t, "the objects", slices.Sorted(maps.Keys(h.exist)), want)
}

type (
	byField struct {
		Name   string
		Zones  []string `tf:",optional,set"`
		Handle string   `tf:",private"`
	}
	byIdentity struct {
		Name   string
		Zones  []string `tf:",optional,set"`
		Handle string   `tf:",identity,private"`
	}
	byKey struct {
		Name  string
		Zones []string `tf:",optional,set"`
	}
)

const lostHandle = "does not send the private state"

func replacingTaintedObjects[M any](t *testing.T, save func(ctx, *M, string), load func(ctx, M) string) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &handles[M]{save: save, load: load, exist: map[string]bool{}, failing: true}
		w.Serve(address, provider(plumb.Resource(typeName, always(api))).Server)
		w.Write(thing("name = \"a\"\nzones = [\"z\", \"a\", \"m\"]")).TryApply().Fails(errRefused.Error())
		api.fail(false)

		w.TryApply("-refresh=false").Fails(lostHandle, "still in the state")
		api.holds(t, "h1")
		w.Plan().Apply().Says("1 added", "1 destroyed")
		api.holds(t, "h2")

		w.Apply("-refresh=false", "-replace="+it)
		api.holds(t, "h3")

		w.Write(thing("name = \"b\"\nlifecycle { create_before_destroy = true }")).Run("taint", it).OK()
		w.Apply()
		api.holds(t, "h4")
	})
}

func TestCLIReplacingATaintedObjectDeletesItByAPrivateField(t *testing.T) {
	replacingTaintedObjects(t, func(_ ctx, m *byField, handle string) { m.Handle = handle }, func(_ ctx, m byField) string { return m.Handle })
}

func TestCLIReplacingATaintedObjectDeletesItByAPrivateIdentity(t *testing.T) {
	replacingTaintedObjects(t, func(_ ctx, m *byIdentity, handle string) { m.Handle = handle }, func(_ ctx, m byIdentity) string { return m.Handle })
}

func TestCLIReplacingATaintedObjectDeletesItByAPrivateKey(t *testing.T) {
	const key = plumb.PrivateKey[string]("handle")
	replacingTaintedObjects(t, func(ctx ctx, _ *byKey, handle string) { key.Set(ctx, handle) }, func(ctx ctx, _ byKey) string {
		handle, _ := key.Get(ctx)
		return handle
	})
}

func TestCLITaintedObjectsThatLookAlikeAreNeverConfused(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &handles[byField]{
			save:  func(_ ctx, m *byField, handle string) { m.Handle = handle },
			load:  func(_ ctx, m byField) string { return m.Handle },
			exist: map[string]bool{},
		}
		w.Serve(address, provider(plumb.Resource(typeName, always(api))).Server)
		for count := range 3 {
			w.Write(thing("count = %d\nname = \"same\"", count+1)).Apply()
		}
		w.Run("taint", it+"[1]").OK()
		w.Apply("-parallelism=1")
		api.holds(t, "h1", "h3", "h4")

		// Two tainted ones cannot be told apart.
		w.Run("taint", it+"[0]").OK()
		w.Run("taint", it+"[2]").OK()
		w.TryApply("-parallelism=1").Fails(lostHandle)
		w.Destroy()
		api.holds(t)
	})
}

func TestCLITaintedObjectWithoutPrivateStateNeedsNoRefresh(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[named]) {
		w.Write(thing(`name = "a"`)).Apply()
		w.Run("taint", it).OK()
		w.Apply("-refresh=false")
		api.wrote(t, "create", "delete", "create")
	})
}
