package behaviour

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// lagging makes the first reads after each write of an API answer as before it.
func lagging[M any](api *fake[M], reads int) *fake[M] {
	var mu sync.Mutex
	var stale int
	var before M
	var existed error
	lag := func(id string) {
		mu.Lock()
		defer mu.Unlock()
		stale = reads
		before, existed = api.get(id)
	}
	api.read = func(_ ctx, have M) (M, error) {
		mu.Lock()
		defer mu.Unlock()
		if stale--; stale >= 0 {
			return before, existed
		}
		return api.get(idOf(&have).String())
	}
	api.create = func(ctx ctx, want M) (M, error) {
		lag("")
		made := api.post(want)
		plumb.Checkpoint(ctx, made)
		return api.read(ctx, made)
	}
	api.update = func(ctx ctx, _, want M) (M, error) {
		lag(idOf(&want).String())
		return api.read(ctx, api.put(want))
	}
	return api
}

func consistentWithin[M any](limit time.Duration) plumb.Option {
	return plumb.Describe(func(s *plumb.Schema, _ *M) { s.EventuallyConsistent(limit) })
}

func TestCLIAPIServesStaleReads(t *testing.T) {
	quirk[versioned]{
		drift:   func(m *versioned) { m.Version = "0" },
		initial: stage{`version = "1"`, `"1"}`},
		edited:  stage{`version = "2"`, `"2"}`},
		unknown: stage{`version = <<"3">>`, `"3"}`},
		removed: stage{``, `"Version":""`},
	}.runWith(t, "", func(api *fake[versioned]) *plumb.Provider {
		return provider(lagging(api, 3).resource(consistentWithin[versioned](time.Minute)))
	})
}

func TestObjectThatNeverShowsIsSaved(t *testing.T) {
	r := rigOf(t, lagging(&fake[named]{}, 1000), consistentWithin[named](100*time.Millisecond))
	r.create(inJSON(`{"name": "a"}`)).fails("after 100ms the API still does not find it").holds(`"id":"1"`)
	r.stored(`{"id": "1", "name": "a"}`).change(inJSON(`{"name": "b"}`)).fails("the update did not take effect").holds(`"name":"a"`)

	interrupted, cancel := context.WithCancel(t.Context())
	api := &fake[named]{read: func(ctx, named) (named, error) { cancel(); return named{}, plumb.ErrNotFound }}
	r = rigOf(t, api, consistentWithin[named](time.Hour))
	r.ctx = interrupted
	r.create(inJSON(`{"name": "a"}`)).fails("was interrupted").holds(`"id":"1"`)
}

func TestWaitingKeepsWhatOnlyCreateShows(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Token  string `tf:",computed,noread"`
		Status string `tf:",computed"`
	}
	api := &fake[model]{}
	api.create = func(_ ctx, want model) (model, error) {
		want.Status = "ready"
		return model{api.post(want).ID, "once", "creating"}, nil
	}
	rigOf(t, api, consistentWithin[model](time.Minute)).create(inJSON(`{}`)).ok().holds(`"status":"ready","token":"once"`)
}

type child struct {
	ID     string `tf:",computed"`
	Parent string
	Name   string `tf:",optional"`
}

// exclusive is an API that refuses a write to a parent during another.
type exclusive struct {
	mu         sync.Mutex
	busy       map[string]bool
	overlapped bool
}

func (e *exclusive) write(parent string) error {
	e.mu.Lock()
	if e.busy[parent] {
		e.mu.Unlock()
		return errors.New("409 conflict")
	}
	e.busy[parent] = true
	e.overlapped = e.overlapped || len(e.busy) > 1
	e.mu.Unlock()
	time.Sleep(20 * time.Millisecond)
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.busy, parent)
	return nil
}

func (e *exclusive) resource(name string) plumb.Type[none] {
	api := &fake[child]{}
	api.create = func(_ ctx, want child) (child, error) { return api.post(want), e.write(want.Parent) }
	api.update = func(_ ctx, _, want child) (child, error) { return api.put(want), e.write(want.Parent) }
	api.delete = func(_ ctx, have child) error { return e.write(have.Parent) }
	return plumb.Resource(name, always(api), plumb.Describe(func(s *plumb.Schema, m *child) {
		plumb.String(s, &m.Parent).SerializeWrites("firewall")
	}))
}

func TestCLIAPITakesOneWriteAtATime(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &exclusive{busy: map[string]bool{}}
		w.Serve(address, provider(api.resource("test_rule"), api.resource("test_route")).Server)
		children := func(name string) string {
			const block = "resource %q \"it\" {\ncount = 5\nparent = %s\nname = %q\n}\n"
			return config(fmt.Sprintf(block, "test_rule", `count.index < 3 ? "a" : "b"`, name) + fmt.Sprintf(block, "test_route", `<<"a">>`, name))
		}
		w.Converge(children("first"))
		w.Converge(children("second"))
		w.Destroy()
		equal(t, "whether writes to different parents overlapped", api.overlapped, true)
	})
}

func TestWriteThatWaitsForALockCanBeInterrupted(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	api := &fake[named]{}
	api.create = func(_ ctx, want named) (named, error) { close(started); <-release; return api.post(want), nil }
	r := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *named) { plumb.Object(s, m).SerializeWrites("account") }))
	var first sync.WaitGroup
	first.Go(func() { r.create(inJSON(`{"name": "a"}`)) })
	<-started
	impatient := *r
	var cancel context.CancelFunc
	impatient.ctx, cancel = context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	impatient.create(inJSON(`{"name": "b"}`)).fails("nothing was sent", "the same account")
	close(release)
	first.Wait()
	api.wrote(t, "create")
}

func TestCLIChangeIsRefusedInPlaceOfAReplacement(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		Zone string `tf:",optional,replace"`
		Size int
	}
	each(t, func(s *plumb.Schema, m *model) {
		plumb.Int(s, &m.Size).RefuseChangeIf("it shrinks", func(prior, planned int) bool { return planned < prior })
	}, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge(thing(`size = 10`))
		step(t, w, thing(`size = <<20>>`)).Does("update")
		w.Write(thing(`size = <<5>>`)).TryApply().Fails("size: cannot change from 20 to 5, because it shrinks")
		w.Write(thing(`size = 5`)).TryPlan().Fails("taint the object")
		api.wrote(t, "create", "update")
		step(t, w, thing("size = 5\nzone = \"other\"")).Does("delete,create")
	})
}

func TestWaitingHidesNoFailureThatReadsCannotSee(t *testing.T) {
	type model struct {
		ID       string `tf:",computed"`
		Password string `tf:",noread"`
	}
	api := &fake[model]{}
	api.create = func(ctx ctx, _ model) (model, error) {
		plumb.Checkpoint(ctx, api.post(model{}))
		return model{}, fmt.Errorf("setting the password: %w", plumb.ErrNotFound)
	}
	rigOf(t, api, consistentWithin[model](time.Minute)).create(inJSON(`{"password": "p"}`)).fails("setting the password").holds(`"id":"1"`)
}

func TestLimitOfTheWaitReachesRead(t *testing.T) {
	api := &fake[named]{read: func(ctx ctx, have named) (named, error) { <-ctx.Done(); return have, ctx.Err() }}
	rigOf(t, api, consistentWithin[named](time.Millisecond)).create(inJSON(`{"name": "a"}`)).fails("after 1ms").holds(`"id":"1"`)
}
