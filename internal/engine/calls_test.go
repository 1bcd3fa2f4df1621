package engine_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

func (w *world) called(want string) {
	w.t.Helper()
	if got := strings.Join(w.calls, "; "); got != want {
		w.t.Errorf("calls:\n got %s\nwant %s", got, want)
	}
}

// Each call is followed by the private state and identity that it was given. plan#3 is the answer to the third call.
func TestCallsCarryPrivateStateAndIdentity(t *testing.T) {
	w := newWorld(t)
	w.onApply = func(_ client.ApplyRequest, a *client.Applied) client.Diagnostics {
		a.Identity.JSON = []byte("{}")
		return nil
	}
	w.apply(block(""))
	w.called("validate; validate; plan; --; validate; plan; apply plan#6")
	w.apply(block(""))
	w.called("validate; upgrade; read apply#7 {}; validate; plan read#3 {}; --")
	w.apply(block(`name = "x"`))
	w.called("validate; upgrade; read read#3 {}; validate; plan read#3 {}; --; validate; plan read#3 {}; apply plan#8 {}")
	w.apply(block(`zone = "z"`))
	w.called("validate; upgrade; read apply#9 {}; validate; plan read#3 {}; plan plan#5 {}; --; delete plan#6 {}; validate; plan; apply plan#10")
	w.apply("\n")
	w.called("upgrade; read apply#11 {}; plan read#2 {}; --; delete plan#3 {}")
	w.apply(block("") + "import {\nto = test_thing.a\nid = \"i\"\n}")
	w.called("validate; import; read import#2; validate; plan read#3; --")
}

func (w *world) writes() string {
	var calls []string
	for _, call := range w.calls {
		if words := strings.Fields(call); words[0] == "apply" || words[0] == "delete" {
			_, endpoint, _ := strings.Cut(call, "@")
			calls = append(calls, strings.TrimSpace(words[0]+" "+endpoint))
		}
	}
	return strings.Join(calls, "; ")
}

func TestProviderConfiguredFromAResource(t *testing.T) {
	source := func(name string) string {
		return block(`name = "`+name+"\"\nzone = \""+name+`"`) + `
provider "test" {
  alias    = "inner"
  endpoint = test_thing.a.id
}
resource "test_thing" "b" {
  provider = test.inner
  name     = "b-` + name + `"
}`
	}
	w := newWorld(t)
	check := func(want string) {
		t.Helper()
		if got := w.writes(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	w.apply(source("1"))
	contains(t, strings.Join(w.calls, ";"), "plan @unknown")
	check("apply; apply id-1")
	w.apply(source("2"))
	check("delete; apply; apply id-2")
	w.succeed(w.run(t.Context(), source("2"), plan.Destroy))
	check("delete id-2; delete")
	w.holds("")
}

const chain = `
resource "test_thing" "a" { name = "a" }
resource "test_thing" "b" { name = test_thing.a.id }`

func TestInterruptKeepsFinishedWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		w, stopped := newWorld(t), make(chan struct{})
		w.onStop = sync.OnceFunc(func() { close(stopped) })
		w.onApply = func(client.ApplyRequest, *client.Applied) client.Diagnostics {
			interrupt()
			<-stopped
			return nil
		}
		contains(t, describe(w.run(ctx, chain, plan.Normal)), "Operation cancelled")
		w.holds("id-a")
	})
}

func TestFailingRecorderHaltsTheApply(t *testing.T) {
	w := newWorld(t)
	w.parallelism, w.onRecord = 1, func() error { return errors.New("disk full") }
	contains(t, describe(w.try(block("count = 5"))), "Failed to save state", "disk full")
	if got := inventory(w.state); got != "id" || w.writes() != "apply" {
		t.Errorf("the state has %q after %s", got, w.writes())
	}
}

func TestParallelismIsReachedAndNotPassed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running, planning, applying atomic.Int64
		var mu sync.Mutex
		work := func(peak *atomic.Int64) {
			mu.Lock()
			peak.Store(max(peak.Load(), running.Add(1)))
			mu.Unlock()
			time.Sleep(time.Second)
			running.Add(-1)
		}
		w := newWorld(t)
		w.parallelism = 3
		w.onPlan = func(client.PlanRequest, *client.Planned) { work(&planning) }
		w.onApply = func(client.ApplyRequest, *client.Applied) client.Diagnostics {
			work(&applying)
			return nil
		}
		w.apply(block("count = 10") + `resource "test_thing" "b" { count = 10 }`)
		if planning.Load() != 3 || applying.Load() != 3 {
			t.Errorf("%d plans and %d applies at once, want 3", planning.Load(), applying.Load())
		}
	})
}

func TestFunctionOfAProviderThatDoesNotRestartBlamesTheStart(t *testing.T) {
	w := newWorld(t)
	e := w.engine(`
terraform {
  required_providers {
    test = { source = "hashicorp/test" }
  }
}
resource "terraform_data" "a" { input = provider::test::refuse("x", []) }
`)
	p, diags := e.Plan(t.Context(), w.state, engine.PlanOptions{})
	w.succeed(diags)
	w.unstartable = errors.New("the binary is gone")
	_, diags = e.Apply(t.Context(), p, nil, func(...state.Edit) error { return nil })
	contains(t, describe(diags), "did not start: the binary is gone")
}
